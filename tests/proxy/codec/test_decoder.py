"""Values at the edges of their declared types."""

import pytest

from grading.courses import grade, rubric

TOP = """
functions = ["double grow(int n)", "Pair<String, Integer> best()", "Way pick(Supplier<Way> source)"]
[classes.Way]
kind = "enum"
values = ["LEFT_TO_RIGHT", "RIGHT_TO_LEFT", "FOLDED", "UNFOLDED"]
"""
POINTS = "checks = { huge = 2, pair = 2, supplied = 2, same_words = 2, lacking = 2 }"
SUITE = """
from pytest import approx
from evenhand.checks import criterion

@criterion("c0")
def test_huge(work): assert work.grow(400) == approx(1.5)
@criterion("c0")
def test_pair(work): assert work.best() == ("a", 1)
@criterion("c0")
def test_supplied(work): assert work.pick(lambda: work.Way.FOLDED) == "FOLDED"
@criterion("c0")
def test_same_words(work): assert work.Way.RIGHT_TO_LEFT == "RIGHT_TO_LEFT"
@criterion("c0")
def test_lacking(work): assert work.Way.UNFOLDED
"""
CODE = """
from enum import Enum
class Way(Enum):
    LEFT_TO_RIGHT = 1
    RIGHT_TO_LEFT = 2
    FOLDED = 3
def grow(n): return 10**n
def best(): return "a", 1
def pick(source): return source()
"""


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    course = {"rubric.toml": rubric("python", TOP, POINTS), "test_a.py": SUITE}
    return grade(tmp_path_factory.mktemp("values"), course, {"a.py": CODE})[1]


def test_a_number_too_large_for_a_double_is_a_wrong_answer(checks):
    assert checks["huge"].status == "wrong_answer"


def test_a_tuple_may_hold_two_types(checks):
    assert checks["pair"].passed


def test_a_checks_function_may_give_an_enums_value(checks):
    assert checks["supplied"].passed


def test_one_declared_value_is_never_taken_for_another(checks):
    assert (checks["same_words"].status, checks["lacking"].status) == ("passed", "missing")
