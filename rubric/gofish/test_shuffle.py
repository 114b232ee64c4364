"""The swap that the task suggests is biased, so no check asks for all orders to be equally likely."""

from itertools import pairwise

import pytest

from evenhand.checks import REPEATS, answers, criterion, depends_on, eventually, fail, hint


def keeps_its_cards(cards, decks, deck, held):
    """A card that one shuffle loses stays lost, so a fault that shows one time in five shows after many."""
    orders = []
    for times in 1, 1, 1, REPEATS - 3:
        list(answers(deck.shuffle, [()] * times))  # unlike `repeat`, with a time limit for each
        orders.append(decks.read(deck))
        cards.expect_same(orders[-1], held, "After shuffling, the deck holds other cards.")
    decks.expect(deck, orders[-1], "shuffling")

    def changes():
        deck.shuffle()
        return decks.read(deck) != held

    # Even five cards stay as they are less than one time in ten, so 12 times in a row is below 1e-12.
    if all(order == held for order in orders) and not eventually(changes):
        fail("shuffle leaves the cards as they were.", expected="another order", actual=" ".join(cards.named(held)))


def moves(decks, deck):
    """Shuffle, and give for each index the one that its card came from."""
    before = decks.read(deck)
    deck.shuffle()
    return {index: before.index(face) for index, face in enumerate(decks.read(deck)) if face in before}


@criterion("deck.shuffle")
def test_same_cards(cards, decks):
    """A shuffle changes the order and keeps the cards."""
    keeps_its_cards(cards, decks, *decks.full())


@criterion("deck.shuffle")
def test_part_dealt(cards, decks):
    """A deck that is partly dealt can be shuffled too."""
    with hint("A deck does not always hold 52 cards."):
        deck, held = decks.holding(5)
        keeps_its_cards(cards, decks, deck, held)
    # The card that was last is still last one time in five, so 12 rounds all miss a stale end once in 200 million.
    for _ in range(12):
        deck.shuffle()
        decks.expect_to_grow(deck, decks.read(deck), "shuffle")


@criterion("deck.shuffle")
@depends_on(test_same_cards)
def test_mixes(work, decks):
    """One shuffle mixes the deck, which a single swap or a cut does not."""
    deck = work.Deck()

    def mixes():
        together = [abs(upper - lower) == 1 for upper, lower in pairwise(moves(decks, deck).values())]
        return sum(together) <= len(together) * 40 / 51

    # A swap parts at most 4 pairs of neighbours and a cut 1, so they always fail. A fair shuffle leaves 2 pairs on
    # average, so over 40 less than one time in 20 (Markov's inequality), and 12 times in a row below 1e-15.
    if not eventually(mixes, tries=12):
        with hint("Every card needs its chance to move. Is the swap inside your loop?"):
            fail("shuffle hardly mixes the deck: over 40 of the 51 pairs of neighbours stayed together, 12 times.")


@criterion("deck.shuffle")
@depends_on(test_same_cards)
def test_varies(work, decks):
    """Shuffles differ from one call to the next, and from one deck to another."""
    deck = work.Deck()
    first = moves(decks, deck)
    # Two honest shuffles agree less than once in a thousand, so 12 pairs in a row do with a chance below 1e-36.
    with hint("A generator that is given the same seed gives the same numbers every time."):
        if not eventually(lambda: moves(decks, deck) != first):
            fail("Every shuffle moves the cards in the same way.", expected="another way each time", actual="the same")
        if not eventually(lambda: moves(decks, work.Deck()) != first):
            fail("Every new deck is shuffled into the same order.", expected="another order", actual="the same")


@criterion("deck.shuffle")
@depends_on(test_mixes)
@pytest.mark.parametrize("end", ["first", "last"])
def test_ends_move(cards, decks, end):
    """Over many shuffles, the first card and the last card both move."""
    deck, held = decks.full()
    place = 0 if end == "first" else len(held) - 1
    # Even a shuffle that barely mixes moves 6 cards of the 52. It misses one 200 times in a row below 1e-10.
    if not eventually(lambda: moves(decks, deck).get(place) != place, tries=200):
        fail(f"The {end} card never moves.", expected="any card there", actual=f"always {cards.name(held[place])}")
