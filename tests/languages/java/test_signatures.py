"""Declared members, as Java spells them."""

import pytest

from evenhand.languages.java.language import LANGUAGE
from evenhand.rubric.signature import parse_signature


@pytest.mark.parametrize(
    ("declared", "spelt"),
    [
        ("private|protected static final int MAX", "private static final int MAX"),
        ("public Card(List<Card> cards, int[] more)", "public Card(List<Card> cards, int[] more)"),
        ("package Card? getNext()", "Card getNext()"),
    ],
)
def test_a_signature_is_spelt_as_java(declared, spelt):
    signature = parse_signature(declared)
    assert LANGUAGE.spell(signature) == (signature.name, spelt)
