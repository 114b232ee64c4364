from contextlib import suppress

import pytest

from evenhand.checks import (
    Fault,
    Snapshot,
    Status,
    constants,
    criterion,
    fail,
    fields,
    hint,
    names_in,
    note,
    outline,
    reaches,
    without_addresses,
)

from .decks import FULL, chain

GENERATORS = {"Random", "RandomGenerator", "SecureRandom", "SystemRandom", "ThreadLocalRandom", "SplittableRandom"}


def holds_cards(value):
    if isinstance(value, dict):
        return holds_cards([*value, *value.values()])
    return isinstance(value, list) and any(
        (isinstance(each, Snapshot) and each.is_students) or holds_cards(each) for each in value
    )


@criterion("deck.structure")
def test_linked(work):
    """A deck is a linked list of your own making, with no array or built-in collection of cards."""
    deck = work.Deck()
    own = later = fields(deck).fields
    with suppress(Fault):
        deck.shuffle()
        later = fields(deck).fields
    for name, value in (*own.items(), *later.items()):
        if holds_cards(value):
            fail(f"The field {name} is a collection of cards. Link each card to the next instead.")
    if not any(len(chain(value)) > 1 or getattr(value, "type", None) == "Card" for value in own.values()):
        fail("No field of a new deck refers to its first card.")


@criterion("deck.structure")
def test_size(work):
    """A deck has a field for its size."""
    own = fields(work.Deck())
    changeable = [each for each in outline(work.Deck).members if each.kind == "field" and not each.final]
    if not any(type(own[each.name]) is int for each in changeable):
        fail("Deck has no field that counts its cards.")


@criterion("deck.structure")
def test_generator(work):
    """A deck has a random generator."""
    names = names_in(work.Deck)
    if not names & GENERATORS and {"Math", "random"} <= names:
        note(work, "Math.random() is accepted, though the task asks for a random generator in a field.")
    elif not names & {*GENERATORS, "random"}:
        fail("Deck has no random generator.")


@criterion("deck.structure")
def test_constant(work):
    """A named constant holds the 52 of a full deck."""
    if FULL not in constants(work).values():
        own = fields(work.Deck())
        data = [each for each in outline(work.Deck).members if each.kind in ("field", "constant")]
        if not any(own[each.name] == FULL for each in data if each.final or each.name.isupper()):
            fail("No named constant has the value 52.")


@criterion("deck.constructor")
def test_all_cards(work, cards, decks):
    """A new deck holds each of the 52 cards once."""
    for deck in work.Deck(), work.Deck():
        held, size = decks.look_at(deck, since_new=False)
        if sorted(held) != sorted(cards.all):
            in_order = sorted(held, key=list(cards.faces).index)
            fail("A new deck holds the wrong cards (here put in order).", expected=cards.all, actual=in_order)
        assert size == FULL, "A new deck has the wrong size."


@criterion("deck.constructor")
def test_delegates(work):
    """The constructor leaves the linking to addToEnd."""
    if outline(work.Deck, "addToEnd") not in reaches(work.Deck, "Deck"):
        fail("The constructor does not call addToEnd.")


@criterion("deck.add_to_end")
def test_add(cards, decks):
    """addToEnd puts a new card last."""
    deck, held = decks.holding(3)
    for name in cards.absent_from(held, 2):
        deck.addToEnd(*cards[name])
        held.append(name)
        decks.expect(deck, held, f"adding {name}")


@criterion("deck.add_to_end")
def test_add_to_empty(cards, decks):
    """addToEnd works on a deck that has been emptied."""
    deck, held = decks.holding(0)
    for name in cards.absent_from(held, 2):
        deck.addToEnd(*cards[name])
        held.append(name)
        decks.expect(deck, held, f"adding {name} to an emptied deck")


@criterion("deck.add_to_end")
def test_add_to_full(work, cards, decks):
    """A deck never grows past 52 cards."""
    deck = work.Deck()
    for _ in range(FULL + 1 - len(decks.read(deck))):
        held = decks.read(deck)
        assert held, "The deck has lost all of its cards."
        try:
            deck.addToEnd(*cards[held[5 % len(held)]])
        except Fault as fault:
            if fault.status is not Status.EXCEPTION:  # refusing with an exception is fine
                raise
    with hint("Ask whether the deck is already full before anything is changed."):
        if len(held) <= FULL:
            decks.expect(deck, held, "adding to a full deck")
        assert len(decks.read(deck)) <= FULL, "The deck holds too many cards."


def samples(decks):
    """A short deck, if one can be made, and a full one."""
    with suppress(Fault):
        return [decks.holding(3), decks.full()]
    return [decks.full()]


@criterion("deck.get")
def test_get(work, decks):
    """get returns the card at each index, counting from 0."""
    deck = work.Deck()
    held = decks.expect_in_turn(deck, FULL, deck.get, "get({})")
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
    decks.expect_to_grow(deck, held, "removing")


@criterion("deck.insert")
@pytest.mark.parametrize("indexes", [(0, 0), (1, 3), (4,), (5, 6)], ids=["front", "middle", "before_last", "end"])
def test_insert(cards, decks, indexes):
    """insert puts a new card at the front, in the middle, or at the end."""
    deck, held = decks.holding(5)
    for index, name in zip(indexes, cards.absent_from(held, len(indexes)), strict=True):
        deck.insert(*cards[name], index)
        held.insert(index, name)
        decks.expect(deck, held, f"inserting {name} at index {index}")
    decks.expect_to_grow(deck, held, "inserting")


@criterion("deck.deal")
def test_deal(work, decks):
    """deal takes the top card off the deck and returns it."""
    deck = work.Deck()
    for _ in range(3):
        held = decks.expect_in_turn(deck, 1, lambda _: deck.deal(), "deal")
        decks.expect(deck, held[1:], "dealing")


@criterion("deck.deal")
def test_deal_last(work, decks):
    """deal works down to the last card."""
    deck = work.Deck()
    held = decks.expect_in_turn(deck, FULL, lambda _: deck.deal(), "deal")
    decks.expect(deck, held[FULL:], "dealing every card")


@criterion("deck.contains_duplicates")
def test_no_duplicates(decks):
    """containsDuplicates is false when all the cards differ."""
    deck, held = decks.full()
    assert deck.containsDuplicates() == (len(set(held)) < len(held))
    decks.expect(deck, held, "looking for duplicates")


def equals_looks_at_next(cards):
    with suppress(Fault):
        card, twin = cards.make("7h"), cards.make("7h")
        if card.equals(twin):
            card.setNext(cards.make("2s"))
            return not card.equals(twin)
    return False


# How many cards the deck starts with, and what is added: a copy of the card at an index, or another card.
@criterion("deck.contains_duplicates")
@pytest.mark.parametrize(
    "layouts",
    [[(1, [0, None, None]), (4, [3, None])], [(12, [0, None]), (12, [2, None])], [(6, [0]), (6, [5]), (1, [0])]],
    ids=["neighbours", "far_apart", "last"],
)
def test_duplicates(cards, decks, layouts):
    """containsDuplicates finds a pair side by side, far apart, or with the last card in it."""
    cause = "Your equals compares `next` too. Two cards in one deck never have the same next card, so none are equal."
    with hint(cause if equals_looks_at_next(cards) else None):
        for count, additions in layouts:
            deck, held = decks.extended(count, additions)
            assert deck.containsDuplicates(), f"The pair in {' '.join(held)} was not found."


@criterion("deck.to_string")
def test_text(decks, texts, a_card):
    """A deck's text has every card, in order."""
    for deck, held in samples(decks):
        shown = a_card.findall(without_addresses(deck.toString()))
        assert shown == [texts.get(name, name) for name in held], "The deck's text does not show its cards."
        decks.expect(deck, held, "asking for its text")


@criterion("hand.extends_list")
def test_starts_empty(work):
    """A new hand is an empty list."""
    hand = outline(work.GoFishHand)
    constructors = [each for each in hand.members if each.kind == "constructor"]
    if constructors and hand.extends and all(any(not p.optional for p in each.parameters) for each in constructors):
        return  # The task lists no members, so a hand may need arguments of the student's choosing.
    if not hand.extends:
        fail("GoFishHand is not a list yet.", blocked=True)
    assert list(work.GoFishHand()) == [], "A new hand is not empty."
