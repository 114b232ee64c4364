"""Like is matched with like."""

import pytest


@pytest.mark.java
def test_a_constant_is_not_taken_for_a_field(grade):
    declared = '[classes.Box]\nmembers = ["Box()", { is = "private int size", free = ["name"] }]'
    box = "class Box { static final int SIZE_LIMIT = 9; static final int SIZE = 8; private int held = 2; }"
    assert grade(declared, 'outline(work.Box, "size").name == "held"', {"Box.java": box}).score == 1


def test_a_constant_and_a_method_of_one_name_stay_apart(grade):
    declared = '[classes.Box]\nmembers = ["Box()", "static final int CAPACITY", "int capacity()"]'
    box = "class Box:\n    CAPACITY = 9\n    def capacity(self):\n        return 2\n"
    assert grade(declared, "(work.Box.CAPACITY, work.Box().capacity()) == (9, 2)", {"box.py": box}).score == 1


def test_a_declared_parameter_may_go_by_keyword_only(grade):
    declared = '[classes.Sums]\nmembers = ["static int minus(int first, int takenAway)"]'
    source = "def minus(first, *, taken_away):\n    return first - taken_away\n"
    result = grade(declared, "work.Sums.minus(5, takenAway=2) == 3", {"sums.py": source})
    assert (result.score, result.classes[0].members[0].state) == (1, "found")


def test_an_enums_names_may_be_computed(grade):
    colour = "from enum import Enum\nColour = Enum('Colour', [name.upper() for name in ('red', 'blue')])"
    declared = '[classes.Colour]\nkind = "enum"\nvalues = ["RED", "BLUE"]'
    result = grade(declared, "work.Colour.RED != work.Colour.BLUE", {"colour.py": colour})
    assert (result.score, result.classes[0].members[0].state) == (1, "found")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("total", "class Box:\n    @property\n    def total(self):\n        return 2"),
        ("getIsOpen", "class Box:\n    @property\n    def is_open(self):\n        return 2"),
        ("getTotal", "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass Box:\n    total: int = 2"),
    ],
)
def test_a_read_only_attribute_answers_a_question(grade, name, source):
    result = grade(f'[classes.Box]\nmembers = ["int {name}()"]', f"work.Box().{name}() == 2", {"box.py": source})
    assert (result.score, result.notes) == (1, [])


def test_an_error_is_graded_for_the_exception_of_its_name(grade):
    files = {"errors.py": "class EmptyError(Exception): pass"}
    assert grade("[classes.EmptyException]", 'outline(work.EmptyException).name == "EmptyError"', files).score == 1
