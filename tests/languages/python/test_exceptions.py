"""What an exception is said to mean."""

import pytest

from evenhand.languages.base import Thrown
from languages.python.programs import PYTHON, build


@pytest.mark.parametrize(("name", "words"), [("next", "but it has `_next`"), ("nxt", "Check the spelling")])
def test_an_attribute_that_is_not_there(name, words):
    program = build("class Card:\n    def __init__(self): self._next = None")
    thrown = Thrown(["AttributeError"], f"'Card' object has no attribute '{name}'", f"return self.{name}")
    assert words in PYTHON.diagnose(thrown, program).hint
