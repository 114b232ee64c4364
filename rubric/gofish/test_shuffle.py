"""The swap that the task suggests is biased, so no check asks for all orders to be equally likely."""

import time

import pytest

from evenhand.checks import REPEATS, criterion, fail, hint

SEED_HINT = "A generator that is given the same seed gives the same numbers every time."


def happens(event, tries=12):
    """The tries are spread over a second: a generator that is seeded from the clock repeats itself for a while."""
    return any(event() or time.sleep(1.2 / tries) for _ in range(tries))


def keeps_its_cards(deck, held, decks):
    """A card that one shuffle loses stays lost, so a fault that shows one time in five shows after many."""
    orders = []
    for times in 1, 1, 1, REPEATS - 3:
        for _ in range(times):
            deck.shuffle()
        orders.append(found := decks.read(deck))
        if sorted(found) != sorted(held):
            in_order = sorted(found, key=[*held, *found].index)
            fail("After shuffling, the deck holds other cards (here put in order).", expected=held, actual=in_order)
    decks.expect(deck, found, "shuffling")
    # Even five cards stay as they are less than one time in ten, so 12 times in a row is below 1e-12.
    if all(order == held for order in orders) and not happens(lambda: deck.shuffle() or decks.read(deck) != held):
        fail("shuffle leaves the cards as they were.", expected="another order", actual=" ".join(held))


@pytest.fixture(scope="session")
def sound_shuffle(decks):
    keeps_its_cards(*decks.full(), decks)


@criterion("deck.shuffle")
def test_same_cards(work, request):
    """A shuffle changes the order and keeps the cards."""
    request.getfixturevalue("sound_shuffle")  # asked for here, so that a fault is this check's own


@criterion("deck.shuffle")
def test_part_dealt(decks):
    """A deck that is partly dealt can be shuffled too."""
    with hint("A deck does not always hold 52 cards."):
        deck, held = decks.holding(5)
        keeps_its_cards(deck, held, decks)
    # The card that was last is still last one time in five, so 12 rounds all miss a stale end once in 200 million.
    for _ in range(12):
        deck.shuffle()
        decks.expect_to_grow(deck, decks.read(deck), "shuffling")


def moves_of_a_shuffle(deck, decks):
    before = decks.read(deck)
    deck.shuffle()
    return [before.index(name) if name in before else None for name in decks.read(deck)]


@criterion("deck.shuffle")
def test_varies(work, decks, sound_shuffle):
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
@pytest.mark.parametrize("end", ["first", "last"])
def test_ends_move(decks, sound_shuffle, end):
    """Over many shuffles, the first card and the last card both move."""
    deck, held = decks.full()
    place = 0 if end == "first" else len(held) - 1
    # An honest shuffle leaves a card in place less than half the time: 64 times in a row is below 1e-19.
    if not happens(lambda: moves_of_a_shuffle(deck, decks)[place] != place, REPEATS):
        fail(f"The {end} card never moves.", expected="any card there", actual=f"always {held[place]}")
