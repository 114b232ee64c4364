import pytest

from languages.java.programs import Agent


@pytest.fixture(scope="session")
def _agents():
    agents = []
    yield agents
    for agent in agents:
        agent.process.close()


@pytest.fixture
def load(_agents):
    """Load a program. One agent serves until a test ends it, which saves a JVM's start for each."""

    def loaded(program):
        if not _agents or not _agents[-1].process.alive:
            _agents.append(Agent())
        return _agents[-1].load(program)

    return loaded


@pytest.fixture
def own_agent():
    """An agent for a test that spoils it."""
    agent = Agent()
    with agent.process:
        yield agent
