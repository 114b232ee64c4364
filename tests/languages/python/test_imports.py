"""What is said, and what is free, where an import cannot work as it does at home."""

import pytest

from languages.python.programs import build, members_of


def caveats_of(sources, supplied=None):
    return [(each.file, each.line, each.message) for each in build(sources, supplied=supplied).caveats]


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("import numpy as np\nimport numpy.linalg", 1, "`numpy` is not available"),
        ("try:\n    from colorama import Fore\nexcept ImportError:\n    Fore = None", 2, "`colorama` is not available"),
        ("def draw():\n    import turtle", 2, "no screen"),
    ],
)
def test_an_absent_library_is_a_caveat(code, line, words):
    [(file, at, message)] = caveats_of(code)
    assert (file, at, words in message) == ("card.py", line, True)


@pytest.mark.parametrize(
    "line", ["import os.path", "from m02.card import Card", "from m02 import card", "import cards"]
)
def test_standard_and_own_modules_are_no_caveat(line):
    assert caveats_of({"card.py": "class Card: pass", "game.py": line}) == []


def test_a_supplied_file_that_was_changed_is_a_caveat():
    supplied = {"dice.py": "SIDES = 6\n"}
    assert caveats_of({"dice.py": "# mine\nSIDES = 6"}, supplied) == []
    [(file, line, message)] = caveats_of({"dice.py": "SIDES = 6\nROLLS = 2"}, supplied)
    assert (file, line, "the course's was used" in message) == ("dice.py", 2, True)


@pytest.mark.parametrize(
    ("line", "decorator", "annotation"),
    [
        ("from typing import override", "@override", "int"),
        ("from typing_extensions import override, Self, TypeIs", "@override", "Self"),
        ("import typing_extensions as te", "@te.deprecated('old')", "te.Self"),
        ("from overrides import overrides", "@overrides(check_signature=False)", "int"),
        ("from numpy.typing import NDArray", "", "NDArray[int]"),
        ("import pandas as pd", "", "'pd.Series'"),
    ],
)
def test_what_only_informs_a_type_checker_is_free(start, line, decorator, annotation):
    agent = start(f"{line}\nclass Card:\n    {decorator}\n    def one(self) -> {annotation}: return 1")
    assert (agent.problems, agent.program.caveats) == ([], [])
    assert agent.call(agent.new("Card", fresh=True), "one") == 1


def test_importing_a_class_as_a_module_is_the_cause_of_what_follows(start):
    game = "import Deck\nimport Hand\nprint(Deck(), Hand())"
    agent = start({"deck.py": "class Deck: pass\nclass Hand: pass", "game.py": game})
    assert [each.line for each in agent.program.problems] == [1, 2]
    assert "`from deck import Hand`" in agent.program.problems[1].explanation
    assert (agent.ask("main", "game")["error"]["cause"], agent.program.caveats) == ("game.py:1", [])


def test_a_function_from_another_file_is_a_member():
    sources = {"tools.py": "from helper import double as twice", "helper.py": "def double(n): return 2 * n"}
    twice = members_of(sources, "tools")["twice"]
    assert (twice.kind, twice.static, twice.file, len(twice.parameters)) == ("method", True, "helper.py", 1)


def test_members_made_by_assignment_or_by_a_decorator():
    members = members_of("""
        @total_ordering
        class Card:
            def __lt__(self, other): pass
            worth = lambda self, bonus=0: self.rank + bonus
            parse = staticmethod(lambda text: text)
    """)
    assert [(each.name, each.optional) for each in members["worth"].parameters] == [("bonus", True)]
    assert (members["parse"].static, len(members["parse"].parameters)) == (True, 1)
    assert (members["__ge__"].implicit, members["__lt__"].implicit) == (True, False)
