"""`depends_on`, `linked`, `eventually`, `in_order`, and the difference between `run` and `runs`."""

import re

import pytest

import evenhand
from evenhand.checks import eventually, in_order, like
from evenhand.result import Status

INTERFACE = """
[classes.Node]
members = ["int value", { is = "Node? next", names = ["below"] }]

[classes.Stack]
members = [{ is = "Node? head", names = ["top"] }, "Stack()", "void push(int value)", "void tangle()"]

[classes.Dice]
kind = "program"
"""
STACK = """
class Node:
    def __init__(self, value, below):
        self.value = value
        self.below = below

class Stack:
    def __init__(self):
        self.top = None

    def push(self, value):
        self.top = Node(value, self.top)

    def tangle(self):
        self.top.below.below = self.top
"""
SUITE = '''
def filled(work):
    stack = work.Stack()
    for value in 1, 2, 3:
        stack.push(value)
    return stack

def test_chain(work):
    stack = filled(work)
    assert [node["value"] for node in linked(fields(stack)["head"])] == [3, 2, 1]
    assert linked(fields(work.Stack())["head"]) == []

def test_circle(work):
    stack = filled(work)
    stack.tangle()
    linked(fields(stack)["head"])

@depends_on(test_chain)
def test_after_a_pass(work): pass

@depends_on(test_circle)
def test_after_a_failure(work): pass

@depends_on(test_after_a_failure)
def test_after_a_blocked_one(work): pass

def test_lines(work):
    """The dice say goodbye."""
    assert run(work.Dice).lines == in_order("Goodbye", "Rolled")

@depends_on(test_lines)
def test_after_an_assert(work): pass

def test_runs(work):
    assert run(work.Dice).text != run(work.Dice).text
    texts = [visit.text for visit in runs(work.Dice, most=2)]
    assert len(set(texts)) == 2
    assert [visit.text for visit in runs(work.Dice, most=2)] == texts
'''


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    """The one check of each criterion, by its name."""
    course, work = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("work")
    names = re.findall(r"def test_(\w+)", SUITE)
    rubric = f'schema = 1\ntitle = "All"\npoints = {len(names)}\n{INTERFACE}'
    rubric += f'[[section]]\nid = "all"\ntitle = "All"\npoints = {len(names)}\n'
    rubric += "".join(f'[[section.criterion]]\nid = "{name}"\ntitle = "One"\npoints = 1\n' for name in names)
    suite = "from evenhand.checks import *\n" + re.sub(r"def test_(\w+)", r'@criterion("\1")\n\g<0>', SUITE)
    (course / "rubric/all").mkdir(parents=True)
    (course / "rubric/all/rubric.toml").write_text(rubric, "utf-8")
    (course / "rubric/all/test_all.py").write_text(suite, "utf-8")
    (work / "stack.py").write_text(STACK, "utf-8")
    (work / "dice.py").write_text("import random\nprint('Rolled', random.random(), 'Goodbye', sep='\\n')\n", "utf-8")
    return {criterion.id: criterion.checks[0] for criterion in evenhand.grade(work, "all", course=course).criteria}


def test_a_linked_list_is_read_by_its_declared_names(checks):
    assert checks["chain"].status is Status.PASSED, checks["chain"].message
    assert checks["circle"].message == "The Node objects are linked in a circle."


def test_a_check_is_blocked_by_the_one_that_it_depends_on(checks):
    assert checks["after_a_pass"].status is Status.PASSED
    causes = {"after_a_failure": "circle", "after_a_blocked_one": "circle", "after_an_assert": "dice say goodbye"}
    for name, cause in causes.items():
        assert checks[name].status is Status.BLOCKED
        assert cause in checks[name].message


def test_each_run_is_new_while_runs_are_shared(checks):
    assert checks["runs"].status is Status.PASSED, checks["runs"].message


def test_lines_in_order(checks):
    assert checks["lines"].expected == "these lines, in this order:\nGoodbye\nRolled"
    lines = ["Welcome", "Ada: $50.00", "Bye now"]
    assert lines == in_order("Ada: $50.00", like("Goodbye", r"(?i).*bye.*"))
    assert lines != in_order("Bye now", "Welcome")
    assert lines != in_order("Welcome", "Welcome")
    assert in_order("W") != "Welcome"


def test_eventually_stops_at_the_first_success_or_the_last_try():
    answers = iter([False, True, "unasked"])
    assert eventually(lambda: next(answers), tries=100)
    assert next(answers) == "unasked"
    answers = iter([False, False, True])
    assert not eventually(lambda: next(answers), tries=2)
