import re
from itertools import product

from evenhand.checks import answers, criterion, fail, fields, hint, like


def asked(work, pack, method):
    """Each card's answer, with its properties. All are made first, so that data wrongly shared between them shows."""
    cards = [card for _, card in answers(work.Card, pack)]
    for (_, answer), properties in zip(answers(method, cards), pack, strict=True):
        yield answer, *properties


@criterion("card.getters")
def test_every_card(work):
    """Every combination of colour, shape and number makes a card."""
    combinations = product(work.Colour, work.Shape, range(1, 5))
    with hint("The numbers run from 1 to 4, both included."):
        cards = [card for _, card in answers(work.Card, combinations)]
    if not fields(cards[-1]).fields:
        fail("The constructor stores nothing.")


@criterion("card.getters")
def test_colour(work, pack):
    """getColour returns the card's colour."""
    for answer, colour, _, _ in asked(work, pack, work.Card.getColour):
        assert answer == colour


@criterion("card.getters")
def test_shape(work, pack):
    """getShape returns the card's shape."""
    for answer, _, shape, _ in asked(work, pack, work.Card.getShape):
        assert answer == shape


@criterion("card.getters")
def test_number(work, pack):
    """getNumber returns the card's number."""
    for answer, _, _, number in asked(work, pack, work.Card.getNumber):
        assert answer == number


@criterion("card.to_string")
def test_format(work, pack):
    """A card prints as its number, colour and shape."""
    for answer, colour, shape, number in asked(work, pack, work.Card.toString):
        text = f"{number}, {colour}, {shape}"
        assert answer == like(text, re.escape(text), re.IGNORECASE)
