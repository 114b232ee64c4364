from itertools import permutations

from evenhand.checks import criterion, fail, hint

from .cards import COURT, PIPS, SUITS


@criterion("card.constants")
def test_distinct(work):
    """The suits differ from each other, and the named ranks from each other and from 2 to 10."""
    for names, taken in (SUITS.values(), {}), (COURT.values(), {rank: f"the rank {rank}" for rank in PIPS.values()}):
        for name in names:
            value = getattr(work.Card, name)
            if not isinstance(value, int):
                fail(f"{name} should be an integer.")
            if value in taken:
                fail(f"{name} is {value}, so it cannot be told from {taken[value]}.")
            taken[value] = name


@criterion("card.accessors")
def test_rank(cards):
    """The rank's getter returns the rank that the card was made with."""
    for name, card in {name: cards.make(name) for name in cards.all}.items():
        assert card.getRank() == cards[name][0]


@criterion("card.accessors")
def test_suit(cards):
    """The suit's getter returns the suit that the card was made with."""
    for name, card in {name: cards.make(name) for name in cards.all}.items():
        assert card.getSuit() == cards[name][1]


@criterion("card.accessors")
def test_next(cards):
    """A new card has no next card, and the setter gives it one."""
    first, second, third = cards.make("2s"), cards.make("9h"), cards.make("5d")
    assert first.getNext() is None
    for following in second, third, None:
        first.setNext(following)
        assert first.getNext() == following
        assert second.getNext() is None


@criterion("card.equals")
def test_identical(cards):
    """A card equals a new card of the same rank and suit."""
    for name in "As", "7h", "Td", "Kc":
        with hint("Two separate objects can be equal. What counts is what they hold."):
            assert cards.make(name).equals(cards.make(name))


@criterion("card.equals")
def test_different(cards):
    """A card does not equal one of another rank, or one of another suit."""
    made = {name: cards.make(name) for name in ("7h", "8h", "7c", "8c", "7s", "8s", "7d")}
    for name, other in permutations(made, 2):
        if cards[name] != cards[other]:
            with hint("The rank and the suit both have to match."):
                assert not made[name].equals(made[other])


@criterion("card.equals")
def test_not_a_card(cards):
    """A card does not equal something that is no card, and asking is no error."""
    for other in None, "7h", 7:
        with hint("Find out what the other object is before you use it as a card."):
            assert not cards.make("7h").equals(other)


@criterion("card.to_string")
def test_numbers(cards):
    """The cards 2 to 9 print as a digit and the suit's letter."""
    for name, card in {name: cards.make(name) for name in cards.all if name[0].isdigit()}.items():
        assert card.toString() == name


@criterion("card.to_string")
def test_letters(cards):
    """The ace, ten, jack, queen and king print as A, T, J, Q or K, and the suit's letter."""
    for name, card in {name: cards.make(name) for name in cards.all if not name[0].isdigit()}.items():
        assert card.toString() == name
