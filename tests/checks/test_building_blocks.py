"""The names with which a suite gets round a student's faults and free wording, and how `run` and `runs` differ."""

import re

import pytest

import evenhand
from commands import write
from evenhand.checks import eventually
from evenhand.result import Status
from grading import courses
from rubrics import small_rubric

INTERFACE = """
[classes.Node]
members = ["int value", { is = "Node? next", names = ["below"] }]

[classes.Stack]
members = [{ is = "Node? head", names = ["top"] }, "Stack()", "void push(int value)", "void tangle()"]

[classes.Die]
members = ["Die(int pips)"]

[classes.Coin]
members = ["Coin(int cents)"]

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

class Die:
    def __init__(self, pips):
        self.pips = pips

    def __str__(self):
        return f" {6 // self.pips} "

class Coin:
    def __init__(self, cents):
        Coin.cents = cents  # wrongly shared

    def __str__(self):
        return f"{self.cents}c"
"""
DICE = "import random\nprint('Rolled', random.random(), 'Bye now', sep='\\n')\n"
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

def test_in_order(work):
    rolled = run(work.Dice)
    rest = expect_in_order(rolled, ["Rolled", ["Goodbye", "Bye", "Bye now"]])
    assert rest == rolled.lines[1]

def test_out_of_order(work):
    expect_in_order(run(work.Dice), ["Bye", "Rolled"])

def test_texts(work):
    assert texts_of(work.Die, [1, 2, 2]) == {1: "6", 2: "3"}
    assert texts_of(work.Die, [0, 3]) == {3: "2"}
    assert texts_of(work.Coin, [1, 5]) == {1: "1c", 5: "5c"}

def test_no_text(work):
    texts_of(work.Die, [0])

def test_works(work):
    assert works(work.Stack().push, 1)
    assert not works(work.Stack().tangle)
    assert not works(lambda: str(work.Die(1)) == "")

def test_goodbye(work):
    """The dice say goodbye."""
    assert "Goodbye" in run(work.Dice).text

@depends_on(test_goodbye)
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
    folder = tmp_path_factory.mktemp("course")
    rubric = small_rubric("All", INTERFACE, *((name, "One", 1) for name in re.findall(r"def test_(\w+)", SUITE)))
    suite = "from evenhand.checks import *\n" + re.sub(r"def test_(\w+)", r'@criterion("\1")\n\g<0>', SUITE)
    write(folder / "rubric/all", {"rubric.toml": rubric, "test_all.py": suite})
    result = evenhand.grade(write(folder / "work", {"stack.py": STACK, "dice.py": DICE}), "all", course=folder)
    return {criterion.id: criterion.checks[0] for criterion in result.criteria}


def test_a_linked_list_is_read_by_its_declared_names(checks):
    assert checks["chain"].status is Status.PASSED, checks["chain"].message
    assert checks["circle"].message == "The Node objects are linked in a circle."


def test_a_check_is_blocked_by_the_one_that_it_depends_on(checks):
    assert checks["after_a_pass"].status is Status.PASSED
    causes = {"after_a_failure": "circle", "after_a_blocked_one": "circle", "after_an_assert": "dice say goodbye"}
    for name, cause in causes.items():
        assert checks[name].status is Status.BLOCKED
        assert cause in checks[name].message


@pytest.mark.parametrize("name", ["runs", "in_order", "texts", "works"])
def test_the_suites_own_assertions_hold(checks, name):
    assert checks[name].status is Status.PASSED, checks[name].message


def test_a_passage_out_of_order_is_named_with_the_one_before_it(checks):
    assert checks["out_of_order"].message == "The program did not print “Rolled” after “Bye”."


def test_a_class_with_no_text_at_all_fails_with_its_own_exception(checks):
    assert "ZeroDivisionError" in checks["no_text"].message


def test_eventually_stops_at_the_first_success_or_the_last_try():
    answers = iter([False, True, "unasked"])
    assert eventually(lambda: next(answers), tries=100)
    assert next(answers) == "unasked"
    answers = iter([False, False, True])
    assert not eventually(lambda: next(answers), tries=2)


def test_a_blocked_check_gets_no_share_of_the_credit_of_the_one_it_waits_on(tmp_path):
    suite = """
from evenhand.checks import criterion, depends_on, fail

@criterion("c0")
def test_half(work): fail("Half right.", credit=0.5)
@criterion("c1")
@depends_on(test_half)
def test_next(work): work.one()
"""
    course = {"rubric.toml": courses.rubric("python", 'functions = ["int one()"]', "", ""), "test_a.py": suite}
    _, checks = courses.grade(tmp_path, course, {"a.py": "def one(): return 1"})
    assert (checks["half"].score, checks["next"].score) == (5, 0)
