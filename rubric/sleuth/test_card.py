import re
from itertools import product

from evenhand.checks import criterion, fail, fields, hint, like


def made(work, pack):
    """All the cards at once, so that data wrongly shared between them shows."""
    return [(work.Card(*properties), *properties) for properties in pack]


@criterion("card.getters")
def test_every_card(work):
    """Every combination of colour, shape and number makes a card."""
    for colour, shape, number in product(work.Colour, work.Shape, range(1, 5)):
        with hint("The numbers run from 1 to 4, both included."):
            card = work.Card(colour, shape, number)
    if not fields(card).fields:
        fail("The constructor stores nothing.")


@criterion("card.getters")
def test_colour(work, pack):
    """getColour returns the card's colour."""
    for card, colour, _, _ in made(work, pack):
        assert card.getColour() == colour


@criterion("card.getters")
def test_shape(work, pack):
    """getShape returns the card's shape."""
    for card, _, shape, _ in made(work, pack):
        assert card.getShape() == shape


@criterion("card.getters")
def test_number(work, pack):
    """getNumber returns the card's number."""
    for card, _, _, number in made(work, pack):
        assert card.getNumber() == number


@criterion("card.to_string")
def test_format(work, pack):
    """A card prints as its number, colour and shape."""
    for card, colour, shape, number in made(work, pack):
        text = f"{number}, {colour}, {shape}"
        assert card.toString() == like(text, re.escape(text), re.IGNORECASE)
