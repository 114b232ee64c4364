import pytest

from languages.python.programs import Agent, build


@pytest.fixture
def start():
    """Build some sources and load them in a new agent."""
    agents = []

    def started(sources, declared=(), supplied=None, folder=None):
        agents.append(Agent(build(sources, declared, supplied), folder))
        return agents[-1]

    yield started
    for agent in agents:
        agent.process.close()
