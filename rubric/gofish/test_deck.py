import pytest

from evenhand.checks import Fault, Status, answers, criterion, either, fail, fields, hint, outline, reaches, works

from .cards import FULL
from .routes import face_of, nodes_in


@criterion("deck.constructor")
def test_all_cards(cards, decks):
    """A new deck holds each of the 52 cards once."""
    for deck, _ in decks.full(), decks.full():
        held = decks.read(deck)  # now that both are there
        for rank, suit in held:
            if isinstance(rank, str) and (rank, suit) not in cards.all:
                message = "The deck's cards have text for their ranks. Ranks and suits have to be integers."
                fail(message, expected="an integer for each rank", actual=f"the text {rank!r}")
        if len(cards.all) < FULL:  # neither the constants nor the deck show four suits and four named ranks
            expected = "52 cards: 2 to 10 and four more ranks, in each of four suits"
            fail("A new deck holds the wrong cards.", expected=expected, actual=cards.named(held))
        cards.expect_same(held, cards.all, "A new deck holds the wrong cards.")
        if difference := decks.wrong_size(deck, fields(deck), FULL, is_new=True):
            fail("A new deck has the wrong size.", **difference)


@criterion("deck.constructor")
def test_delegates(work):
    """The constructor leaves the linking to addToEnd."""
    if (method := outline(work.Deck, "addToEnd")) not in reaches(work.Deck, "Deck"):
        fail(f"The constructor does not call {method.name}.")


@criterion("deck.add_to_end")
def test_add(decks):
    """addToEnd puts a new card last."""
    deck, held = decks.holding(3)
    for _ in range(2):
        decks.expect_to_add(deck, held)


@criterion("deck.add_to_end")
def test_add_to_empty(decks):
    """addToEnd works on a deck that has been emptied."""
    deck, held = decks.holding(0)
    for _ in range(2):
        decks.expect_to_add(deck, held, "to an emptied deck")


def offer(deck, face):
    """Add a card, which a full deck may refuse with an exception."""
    try:
        deck.addToEnd(*face)
    except Fault as fault:
        if fault.status is not Status.EXCEPTION:
            raise


@criterion("deck.add_to_end")
def test_add_to_full(cards, decks):
    """A deck never grows past 52 cards."""
    deck, held = decks.full()
    for _ in range(FULL - len(held)):  # a new deck that is short is charged to the constructor
        offer(deck, cards.spare(held))
        held = decks.read(deck)
    offer(deck, cards.spare(held))
    with hint("Ask whether the deck is already full before anything is changed. Does its size keep up?"):
        decks.expect(deck, held, "adding to a full deck")


def samples(decks):
    """A short deck, if one can be made, and a full one."""
    return either(lambda: [decks.holding(3), decks.full()], lambda: [decks.full()])


def expect_card(cards, card, face, call, nodes=()):
    """Fail unless `card` has this face. If it is among the `nodes`, its fields have been read already."""
    found = face_of(next((node for node in nodes if node.is_of(card)), None) or fields(card))
    if None in found:
        found = card.getRank(), card.getSuit()
    if found != face:
        fail(f"{call} returned the wrong card.", expected=cards.name(face), actual=cards.name(found))


@criterion("deck.get")
def test_get(cards, decks, route):
    """get returns the card at each index, counting from 0."""
    deck, held = decks.full()
    nodes = nodes_in(fields(deck), route)
    for index, card in answers(deck.get, range(len(held))):
        with hint("The first card is at index 0."):
            expect_card(cards, card, held[index], f"get({index})", nodes)
    decks.expect(deck, held, "getting each card")


@criterion("deck.get")
def test_get_size(decks):
    """The size's getter returns the number of cards."""
    for deck, held in samples(decks):
        assert deck.getSize() == len(held)


@criterion("deck.remove")
@pytest.mark.parametrize("place", ["first", "middle", "last", "only"])
def test_remove(decks, place):
    """remove takes out the first card, one in the middle, the last, or the only one."""
    deck, held = decks.holding(1) if place == "only" else decks.full()
    for index in {"first": [0, 0], "middle": [20, 1, -2], "last": [-1, -1], "only": [0]}[place]:
        index %= len(held)
        deck.remove(index)
        del held[index]
        decks.expect(deck, held, f"remove({index})")
    decks.expect_to_grow(deck, held, "remove")


@criterion("deck.insert")
@pytest.mark.parametrize("indexes", [(0, 0), (1, 3), (4,), (5, 6)], ids=["front", "middle", "before_last", "end"])
def test_insert(cards, decks, indexes):
    """insert puts a new card at the front, in the middle, or at the end."""
    deck, held = decks.holding(5)
    for index in indexes:
        held.insert(index, cards.spare(held))
        deck.insert(*held[index], index)
        decks.expect(deck, held, f"inserting {cards.name(held[index])} at index {index}")
    decks.expect_to_grow(deck, held, "insert")


@criterion("deck.deal")
def test_deal(cards, decks):
    """deal takes the top card off the deck and returns it."""
    deck, held = decks.full()
    for _ in range(3):
        expect_card(cards, deck.deal(), held.pop(0), "deal")
        decks.expect(deck, held, "dealing")


@criterion("deck.deal")
def test_deal_last(cards, decks, route):
    """deal works down to the last card."""
    deck, held = decks.full()
    nodes = nodes_in(fields(deck), route)
    for _, card in answers(deck.deal, [()] * len(held)):
        expect_card(cards, card, held.pop(0), "deal", nodes)
    decks.expect(deck, [], "dealing every card")


@criterion("deck.contains_duplicates")
def test_no_duplicates(decks):
    """containsDuplicates is false when all the cards differ."""
    deck, held = decks.full()
    assert deck.containsDuplicates() == (len(set(held)) < len(held))
    decks.expect(deck, held, "looking for duplicates")


def equals_looks_at_next(work, face):
    card, twin = work.Card(*face), work.Card(*face)
    was_equal = card.equals(twin)
    card.setNext(work.Card(*face))
    return was_equal and not card.equals(twin)


# How many cards the deck starts with, and what is added: a copy of the card at an index, or another card.
@criterion("deck.contains_duplicates")
@pytest.mark.parametrize(
    "layouts",
    [[(1, [0, None, None]), (4, [3, None])], [(12, [0, None]), (12, [2, None])], [(6, [0]), (6, [5]), (1, [0])]],
    ids=["neighbours", "far_apart", "last"],
)
def test_duplicates(work, cards, decks, layouts):
    """containsDuplicates finds a pair side by side, far apart, or with the last card in it."""
    cause = "Your equals compares `next` too. Two cards in one deck never have the same next card, so none are equal."
    with hint(cause if works(equals_looks_at_next, work, cards.samples[0]) else None):
        for count, additions in layouts:
            deck, held = decks.extended(count, additions)
            assert deck.containsDuplicates(), f"The pair in {' '.join(cards.named(held))} was not found."


@criterion("deck.to_string")
def test_text(decks, texts):
    """A deck's text has every card, in order."""
    for deck, held in samples(decks):
        shown, _ = texts.split(deck.toString())
        assert shown == texts.of(held), "The deck's text does not show its cards."
        decks.expect(deck, held, "asking for its text")
