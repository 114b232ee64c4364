"""The swap that the task suggests is biased, so no check asks for all orders to be equally likely."""

import time
from itertools import pairwise

import pytest

from evenhand.checks import REPEATS, criterion, fail, hint

SEED_HINT = "A generator that is given the same seed gives the same numbers every time."


def shuffles(deck, held, decks):
    """The order after each of many shuffles. A fault that shows one time in five shows here."""
    orders = [held]
    for _ in range(REPEATS):
        deck.shuffle()
        orders.append(decks.read(deck))
        if sorted(orders[-1]) != sorted(held):
            in_order = sorted(orders[-1], key=[*held, *orders[-1]].index)
            fail("After a shuffle the deck holds other cards (here put in order).", expected=held, actual=in_order)
    decks.expect(deck, orders[-1], "shuffling")
    # Even five cards stay as they are less than half the time, so 64 times in a row has a chance below 1e-19.
    if all(order == held for order in orders):
        fail("shuffle leaves the cards as they were.", expected="another order", actual=" ".join(held))
    return orders


@pytest.fixture(scope="session")
def orders(decks):
    return shuffles(*decks.full(), decks)


@criterion("deck.shuffle")
def test_same_cards(work, request):
    """A shuffle changes the order and keeps the cards."""
    request.getfixturevalue("orders")  # asked for here, so that a fault is this check's own


@criterion("deck.shuffle")
def test_part_dealt(decks):
    """A deck that is partly dealt can be shuffled too."""
    with hint("A deck does not always hold 52 cards."):
        shuffles(*decks.holding(5), decks)


def happens(event):
    """Try 12 times, with pauses, since a generator that is seeded from the clock repeats itself for a moment."""
    return any(event() or time.sleep(0.1) for _ in range(12))


def moves_of_a_shuffle(deck, decks):
    before = decks.read(deck)
    deck.shuffle()
    return [before.index(name) if name in before else None for name in decks.read(deck)]


@criterion("deck.shuffle")
def test_varies(work, decks, orders):
    """Shuffles differ from one call to the next, and from one deck to another."""
    # Two honest shuffles agree less than once in a thousand, so 12 pairs in a row do with a chance below 1e-36.
    deck = work.Deck()
    first = moves_of_a_shuffle(deck, decks)
    with hint(SEED_HINT):
        if not happens(lambda: moves_of_a_shuffle(deck, decks) != first):
            fail("Every shuffle moves the cards in the same way.", expected="another way each time", actual="the same")
        if not happens(lambda: moves_of_a_shuffle(work.Deck(), decks) != first):
            fail("Every new deck is shuffled into the same order.", expected="another order", actual="the same")


@criterion("deck.shuffle")
@pytest.mark.parametrize(("end", "index"), [("first", 0), ("last", -1)], ids=["first", "last"])
def test_ends_move(work, decks, orders, end, index):
    """Over many shuffles, the first card and the last card both move."""
    # An honest shuffle leaves a card in place less than half the time: 64 times in a row is below 1e-19.
    if all(before[index] == after[index] for before, after in pairwise(orders)):
        place = index % len(orders[0])
        if not happens(lambda: moves_of_a_shuffle(work.Deck(), decks)[index] != place):
            fail(f"The {end} card never moves.", expected="any card there", actual=f"always {orders[0][index]}")
