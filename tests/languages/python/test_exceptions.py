"""What an exception is said to mean."""

import pytest

from evenhand.languages.base import Thrown
from languages.python.programs import PYTHON, build


@pytest.mark.parametrize(("name", "words"), [("next", "but it has `_next`"), ("nxt", "Check the spelling")])
def test_an_attribute_that_is_not_there(name, words):
    program = build("class Card:\n    def __init__(self): self._next = None")
    thrown = Thrown(["AttributeError"], f"'Card' object has no attribute '{name}'", f"return self.{name}")
    assert words in PYTHON.diagnose(thrown, program).hint


@pytest.mark.parametrize(("body", "is_skipped"), [("pass", True), ("self._value; super().__init__()", False)])
def test_a_superclass_whose_constructor_never_ran(body, is_skipped):
    card = "class Card:\n    def __init__(self): self._value = 1\n"
    program = build(f"{card}class Uno(Card):\n    def __init__(self): {body}")
    thrown = Thrown(["AttributeError"], "'Uno' object has no attribute '_value'", "return self._value")
    assert ("super().__init__" in PYTHON.diagnose(thrown, program).hint) is is_skipped
