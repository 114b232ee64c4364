import re
from contextlib import suppress

import pytest

from evenhand.checks import Fault, without_addresses

from .cards import Cards, expect_to_link
from .decks import Decks
from .routes import best_route


@pytest.fixture(scope="session")
def cards(work):
    in_a_deck = []
    with suppress(Fault):  # Card is graded even where there is no Deck
        _, in_a_deck = best_route(work)
    return Cards(work, in_a_deck)


@pytest.fixture(scope="session")
def route(work, cards):
    route, in_a_deck = best_route(work)
    if len(in_a_deck) == 1:  # if no card can be linked to another, that is the thing to say
        expect_to_link(*map(cards.make, cards.samples[:2]))
    return route


@pytest.fixture(scope="session")
def decks(work, cards, route):
    return Decks(work, cards, route)


@pytest.fixture(scope="session")
def texts(work, cards, decks):
    """What the student's own toString gives for each card of their deck. A fault in it is charged there alone."""
    return {name: without_addresses(str(cards.make(name))).strip() for name in decks.read(work.Deck())}


@pytest.fixture(scope="session")
def a_card(texts):
    """Finds cards in text. "Th" is one, but not in "There"."""
    longest_first = sorted(filter(None, set(texts.values())), key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![a-z])")
