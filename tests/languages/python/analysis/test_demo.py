"""A module is imported without its demo code, and in other ways for a second try."""

import pytest

from languages.python.programs import build, class_named, numbered

COUNTER = "count = 0\ndef bump(by=1):\n    global count\n    count += by\n    return count\n"
SET_UPS = [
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
]
WILD_DEMOS = [
    "print(input())",
    "exit(3)",
    "import os\nos._exit(1)",
    "print(1 / 0)",
    "while True:\n    try:\n        int(input())\n        break\n    except:\n        print('again')",
    "class Trial:\n    print(input())",
]


def test_the_first_form_keeps_what_functions_need(start):
    agent = start(files := numbered(SET_UPS))
    assert agent.problems == []
    assert {file: agent.call(file, "answer", fresh=True) for file in files} == dict.fromkeys(files, 7)
    for file in files:
        assert ("answer", "method") in [(own.name, own.kind) for own in class_named(agent.program, file).members], file


def test_only_the_whole_form_runs_demo_code(start):
    demos = ["print(bump())", "bump()", "first = bump()", "assert bump() == 1", "n = 0\nfor _ in 'a':\n    n += bump()"]
    files = numbered(COUNTER + demo for demo in demos)
    first, whole = start(files), start(files, variant=0)
    assert whole.printed == ""
    counts = {file: (first.call(file, "bump"), whole.call(file, "bump")) for file in files}
    assert counts == dict.fromkeys(files, (1, 2))


def test_in_one_variant_demo_code_spoils_no_name(start):
    files = numbered(f"{COUNTER}{demo}\nprint('done')" for demo in ["bump = bump(5)", "count = 9", "FIRST = bump()"])
    agent = start(files, variant=1)
    assert {file: agent.call(file, "bump") for file in files} == dict.fromkeys(files, 1)


def test_a_series_of_like_statements_is_never_cut():
    code = "names = []\ndef add(name): names.append(name)\nnames.append('Al')\nadd('Bo')\nadd('Cy')"
    assert [variant.lines["card.py"] for variant in build(code).variants] == [set(), {3}, {4, 5}]


@pytest.mark.parametrize("rest", ["", "if __name__ == '__main__':\n    print(bump())", "'''A remark.'''"])
def test_there_is_no_variant_where_python_would_run_no_more(rest):
    assert build(COUNTER + rest).variants == []


def test_demo_code_takes_no_definition_from_the_whole_form(start):
    files = numbered(f"{COUNTER}{demo}\nprint(bump())\ndef later(): return input() * bump()" for demo in WILD_DEMOS)
    agent = start(files, variant=0)
    assert (agent.problems, agent.printed) == ([], "")
    assert {file: agent.call(file, "later", fresh=True, input="ho\n") for file in files} == dict.fromkeys(files, "hoho")


def test_a_menu_at_the_top_level_is_no_problem(start):
    assert start("def one(): return 1\nchoice = input()\nif choice == 'a':\n    count = 1").problems == []


def test_set_up_that_turns_out_to_read_input_is_no_problem(start):
    assert (
        start("class App:\n    def run(self): input()\napp = App()\ndef again(): app.run()\napp.run()").problems == []
    )


def test_a_script_may_do_its_work_in_an_assignment():
    assert build("from sys import stdout\n_ = stdout.write('42')").classes[0].runnable


def test_a_name_that_waits_for_input_is_blamed_only_when_it_is_used(start):
    agent = start("name = input()\ndef greet(): return name\ndef one(): return 1\nprint(greet())")
    assert (agent.problems, agent.call("card", "one")) == ([], 1)
    assert "waits for input" in agent.error("card", "greet")["message"]
    assert agent.main("card", fresh=True, input="Al\n") == "Al\n"


def test_demo_code_does_not_hide_a_function_that_the_module_calls(start):
    code = "from math import *\ndef total(): return floor(sum([1, 2]))\n"
    guard = "if __name__ == '__main__':\n    "
    files = numbered(code + demo for demo in (guard + "sum = total()", guard + "floor = 1", "sum = 0"))
    agent = start(files)
    assert {file: agent.call(file, "total") for file in files} == dict.fromkeys(files, 3)
