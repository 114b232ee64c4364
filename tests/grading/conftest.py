import textwrap

import pytest

import evenhand
from rubrics import small_rubric

DECLARED = """\
[limits]
cpu_seconds = 0.5

[classes.Counter]
members = ["Counter()", "void add(int amount)", "int total()"]
"""
RUBRIC = small_rubric("Counter", DECLARED, ("adds", "Adding", 3), ("fresh", "A new counter", 1))
SUITE = '''\
from evenhand.checks import criterion


@criterion("adds")
def test_adds(work):
    """Amounts add up."""
    counter = work.Counter()
    counter.add(2)
    assert counter.total() == 2


@criterion("fresh")
def test_fresh(work):
    """A new counter is at 0."""
    assert work.Counter().total() == 0
'''
SOLUTION = """\
class Counter:
    def __init__(self):
        self._total = 0

    def add(self, amount):
        self._total += amount

    def total(self):
        return self._total
"""


@pytest.fixture
def grade_counter(tmp_path):
    """Grades in a course of one small assignment. Each keyword is a file's text, and what to replace in it."""

    def grade(*, rubric=("", ""), suite=("", ""), solution=("", "")):
        files = {
            "course/rubric/counter/rubric.toml": (RUBRIC, rubric),
            "course/rubric/counter/test_counter.py": (SUITE, suite),
            "work/counter.py": (SOLUTION, solution),
        }
        for name, (text, (old, new)) in files.items():
            assert old in text
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text.replace(old, new, 1)), "utf-8")
        return evenhand.grade(tmp_path / "work", "counter", course=tmp_path / "course")

    return grade
