"""The order in which a Python function takes the declared arguments is learnt from its parameters' names."""

import pytest

from grading.courses import grade, rubric

SUITE = """
from evenhand.checks import criterion

@criterion("c0")
def test_order(work):
    assert work.joined("a", "b") == "ab"
"""


@pytest.mark.parametrize(
    ("declared", "own", "body"),
    [
        (("base", "exponent"), "a, b", "a + b"),
        (("numbers", "target"), "lst, n", "lst + n"),
        (("items", "target"), "lst, item", "lst + item"),
        (("text", "suffix"), "stem, more_text", "stem + more_text"),
        (("n", "k"), "x, n", "x + n"),
        (("text", "suffix"), "the_suffix, the_text", "the_text + the_suffix"),
        (("base", "exponent"), "e, b", "b + e"),
        (("colour", "number"), "count, color", "color + count"),
    ],
)
def test_a_chance_likeness_swaps_no_arguments_and_a_real_one_does(tmp_path, declared, own, body):
    function = 'functions = ["String joined(String {}, String {})"]'.format(*declared)
    course = {"rubric.toml": rubric("python", function, ""), "test_a.py": SUITE}
    result, _ = grade(tmp_path, course, {"a.py": f"def joined({own}):\n    return {body}"})
    assert result.score == 10
