"""The rubric's signatures, as Python."""

import pytest

from evenhand.rubric.signature import parse_signature
from languages.python.programs import PYTHON


@pytest.mark.parametrize(
    ("declared", "name", "whole"),
    [
        ("public int howManyColour(Colour c)", "how_many_colour", "how_many_colour(self, c: Colour) -> int"),
        ("public Player(List<Card> myHand)", "__init__", "__init__(self, my_hand: list[Card])"),
        ("public String toString()", "__str__", "__str__(self) -> str"),
        ("boolean equals(Object other)", "__eq__", "__eq__(self, other: object) -> bool"),
        ("static void parseURL(char[] from)", "parse_url", "parse_url(from_: list[str])"),
        ("private|protected Card? topCard", "_top_card", "_top_card: Card | None"),
        ("public static final int MAX_SIZE", "MAX_SIZE", "MAX_SIZE: int"),
    ],
)
def test_spelling(declared, name, whole):
    assert PYTHON.spell(parse_signature(declared)) == (name, whole)
