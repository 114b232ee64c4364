"""An item of another type is told apart from a whole result of another type."""

from grading.courses import grade, rubric

SUITE = """
from evenhand.checks import criterion

@criterion("c0")
def test_items(work):
    assert work.counts() == {"a": 1}
"""


def test_a_wrong_item_is_not_blamed_on_the_collection(tmp_path):
    course = {"rubric.toml": rubric("python", 'functions = ["Map<String, Integer> counts()"]', ""), "test_a.py": SUITE}
    result, _ = grade(tmp_path, course, {"a.py": "def counts():\n    return {'a': 'one'}"})
    assert result.checks[0].message == "counts gave a collection with the wrong kind of item in it."
