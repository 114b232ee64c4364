import pytest

from evenhand.checks import either

from .cards import Cards, expect_to_link
from .decks import Decks
from .routes import best_route
from .transcript import Texts


@pytest.fixture(scope="session")
def cards(work):
    return Cards(work, either(lambda: best_route(work)[1], list))  # Card is graded even where there is no Deck


@pytest.fixture(scope="session")
def route(work, cards):
    route, in_a_deck = best_route(work)
    if len(in_a_deck) == 1:  # if no card can be linked to another, that is the thing to say
        expect_to_link(work.Card(*cards.samples[0]), work.Card(*cards.samples[1]))
    return route


@pytest.fixture(scope="session")
def decks(work, cards, route):
    return Decks(work, cards, route)


@pytest.fixture(scope="session")
def texts(work, cards, decks):
    return Texts(work, cards, decks.read(work.Deck()))
