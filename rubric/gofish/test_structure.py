from contextlib import suppress

from evenhand.checks import Fault, Snapshot, constants, criterion, fail, fields, names_in, note, outline

from .cards import FULL

GENERATORS = {"Random", "RandomGenerator", "SecureRandom", "SystemRandom", "ThreadLocalRandom", "SplittableRandom"}


def is_own_object(value):
    return isinstance(value, Snapshot) and value.is_students


def holds_cards(value):
    """Whether a field's value is a built-in collection with the student's objects in it, however deep."""
    if isinstance(value, dict):
        return holds_cards([*value, *value.values()])
    return isinstance(value, list) and any(is_own_object(item) or holds_cards(item) for item in value)


def is_a_link(value):
    """Whether it is a card, or a node of the student's own that leads to another."""
    return is_own_object(value) and (
        value.type == "Card"
        or any(is_own_object(other) and other.type == value.type for other in value.fields.values())
    )


def value_of(work, inside, field):
    """The value of one of Deck's fields. The one that was matched to `size` goes by that name."""
    with suppress(Fault):
        if field is outline(work.Deck, "size"):
            return inside["size"]
    return inside[field.name]


@criterion("deck.structure")
def test_linked(work):
    """A deck is a linked list of your own making, with no array or built-in collection of cards."""
    deck = work.Deck()
    when_new = later = fields(deck).fields.values()
    with suppress(Fault):
        deck.shuffle()
        later = fields(deck).fields.values()
    if any(map(holds_cards, (*when_new, *later))):
        fail("A field of Deck holds a collection of cards. Link each card to the next instead.")
    if not any(map(is_a_link, when_new)):
        fail("No field of a new deck refers to its first card.")


@criterion("deck.structure")
def test_size(work):
    """A deck has a field for its size."""
    own = fields(work.Deck())
    changeable = [member for member in outline(work.Deck).members if member.kind == "field" and not member.final]
    if not any(type(value_of(work, own, field)) is int for field in changeable):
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
        data = [member for member in outline(work.Deck).members if member.kind in ("field", "constant")]
        if not any(value_of(work, own, field) == FULL for field in data if field.final or field.name.isupper()):
            fail("No named constant has the value 52.")


@criterion("hand.extends_list")
def test_starts_empty(work):
    """A new hand is an empty list."""
    hand = outline(work.GoFishHand)
    if not hand.extends:
        fail("GoFishHand is not a list yet.")
    signatures = [member.parameters for member in hand.members if member.kind == "constructor"]
    if signatures and not any(all(parameter.optional for parameter in parameters) for parameters in signatures):
        return  # The task lists no members, so a hand may need arguments of the student's choosing.
    assert list(work.GoFishHand()) == [], "A new hand is not empty."
