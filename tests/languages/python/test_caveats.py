"""What is said where an import cannot work as it does at home."""

import pytest

from languages.python.programs import build


def caveats_of(sources, supplied=None):
    return [(caveat.file, caveat.line, caveat.message) for caveat in build(sources, supplied=supplied).caveats]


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
