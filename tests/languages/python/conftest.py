import pytest

from languages.python.programs import Agent, build


def _agents():
    agents = []

    def started(sources, declared=(), supplied=None, folder=None, variant=None):
        program = build(sources, declared, supplied)
        if variant is not None:
            program.switch_to(program.variants[variant])
        agents.append(Agent(program, folder))
        return agents[-1]

    yield started
    for agent in agents:
        agent.process.close()


@pytest.fixture
def start():
    """Build some sources and load them in a new agent. `variant` is the index of one to load in their place."""
    yield from _agents()


@pytest.fixture(scope="module")
def start_shared():
    """The same, for an agent that several tests use."""
    yield from _agents()
