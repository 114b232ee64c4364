"""Code for a newer Python is told from a mistake."""

import sys

import pytest

from evenhand.errors import GraderError
from languages.python.programs import build


@pytest.mark.parametrize(
    ("version", "code"),
    [
        ((3, 12), "class Card[T]:\n    pass"),
        ((3, 12), "type Hand = list[int]"),
        ((3, 12), 'def show(card):\n    return f"{card["suit"]}"'),
        ((3, 12), "from itertools import batched"),
        ((3, 13), "import copy\ndef twin(card): return copy.replace(card)"),
        ((3, 14), "import annotationlib"),
        ((3, 14), "def f():\n    try: pass\n    except KeyError, os.error: pass"),
        ((3, 14), "class Card:\n    def f(self): return t'{self}', 'it'"),
        ((3, 15), "lazy import json\nif json:\n    lazy from math import floor"),
        ((3, 15), "def f(hands): return [*hand for hand in hands]"),
        ((3, 15), "ALL = {**table for table in ({}, {})}"),
        ((3, 15), "def f(x):\n    match x:\n        case +1: pass"),
        ((3, 15), "SUITS = frozendict({1: 's'})"),
    ],
)
def test_code_for_a_newer_python_is_not_the_students_fault(version, code):
    if sys.version_info >= version:
        assert build(code).problems == []
    else:
        with pytest.raises(GraderError, match=rf"needs Python 3\.{version[1]}"):
            build(code)


def test_an_ordinary_error_beside_an_f_string_is_not_taken_for_newer_code():
    assert build('x = 1\n    def show(self):\n        return f"{self}"').problems[0].line == 2


def test_a_windows_path_in_an_f_string_is_a_mistake_in_every_version():
    assert [problem.line for problem in build('def path(n):\n    return f"C:\\Users\\card{n}.txt"').problems] == [2]


def test_a_variable_is_not_taken_for_the_module_of_its_name():
    assert build("import copy\ndef f(text):\n    copy = text.lower()\n    return copy.replace('a', '')").problems == []
