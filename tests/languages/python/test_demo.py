"""A module is imported without its demo code, and whole for a second try."""

import pytest

from languages.python.programs import Agent, build

COUNTER = "count = 0\ndef bump(by=1):\n    global count\n    count += by\n    return count\n"


@pytest.fixture
def start_whole():
    """Load the first variant, or another."""
    agents = []

    def started(sources, index=0):
        program = build(sources)
        program.switch_to(program.variants[index])
        agents.append(Agent(program))
        return agents[-1]

    yield started
    for agent in agents:
        agent.process.close()


@pytest.mark.parametrize(
    "code",
    [
        "seen = {0: 1}\ndef answer(n=1):\n    seen[n] = 7\n    return seen[n]\nprint(answer(5))",
        "table = {}\ndef play_cards():\n    table[1] = 7\nplay_cards()\ndef answer(): return table[1]",
        "def demo():\n    global seven\n    print('ready')\n    seven = 7\ndemo()\ndef answer(): return seven",
        "class Box:\n    size = 7\nbox = Box()\nprint(box)\ndef answer(): return box.size",
        "def load():\n    if False: exit()\n    return 7\nseven = load()\ndef answer(): return seven",
        "answer = lambda: 7\nprint(answer())",
        "from functools import partial\nanswer = partial(max, 3, 7)",
        "def constant(n):\n    def get(): return n\n    return get\nanswer = constant(7)",
        "def seven(): return 7\nanswer = seven",
        "import sys\nsys.setrecursionlimit(7000)\ndef answer(): return sys.getrecursionlimit() // 1000",
        "import io\nwith io.StringIO('7') as file:\n    text = file.read()\ndef answer(): return int(text)",
    ],
)
def test_the_first_form_keeps_what_functions_need(start, code):
    agent = start(code)
    assert (agent.call("card", "answer", fresh=True), agent.problems) == (7, [])
    assert "answer" in [each.name for each in agent.program.classes[0].members if each.kind == "method"]


@pytest.mark.parametrize("demo", ["print(bump())", "bump()", "first = bump()", "assert bump() == 1"])
def test_only_the_whole_form_runs_demo_code(start, start_whole, demo):
    assert start(COUNTER + demo).call("card", "bump") == 1
    agent = start_whole(COUNTER + demo)
    assert (agent.printed, agent.call("card", "bump")) == ("", 2)


@pytest.mark.parametrize(
    "demo",
    ["bump = bump(5)", "count = 9", "FIRST = bump()"],
)
def test_in_one_variant_demo_code_spoils_no_name(start_whole, demo):
    assert start_whole(f"{COUNTER}{demo}\nprint('done')", 1).call("card", "bump") == 1


@pytest.mark.parametrize("rest", ["", "if __name__ == '__main__':\n    print(bump())", "'''A remark.'''"])
def test_there_is_no_whole_form_where_python_would_run_no_more(rest):
    assert build(COUNTER + rest).variants == []


@pytest.mark.parametrize(
    "demo",
    [
        "print(input())",
        "exit(3)",
        "import os\nos._exit(1)",
        "print(1 / 0)",
        "while True:\n    try:\n        int(input())\n        break\n    except:\n        print('again')",
        "class Trial:\n    print(input())",
    ],
)
def test_demo_code_takes_no_definition_from_the_whole_form(start_whole, demo):
    agent = start_whole(f"{COUNTER}{demo}\nprint(bump())\ndef later(): return input() * bump()")
    assert (agent.problems, agent.printed) == ([], "")
    assert agent.call("card", "later", fresh=True, input="ho\n") == "hoho"


def test_a_name_that_waits_for_input_is_blamed_only_when_it_is_used(start):
    agent = start("name = input()\ndef greet(): return name\ndef one(): return 1\nprint(greet())")
    assert (agent.problems, agent.call("card", "one")) == ([], 1)
    assert "waits for input" in agent.error("card", "greet")["message"]
    assert agent.main("card", fresh=True, input="Al\n") == "Al\n"
