from itertools import permutations, product

from evenhand.checks import answers, criterion, fail, hint

from .cards import NAMED_RANKS, NUMBERS, SUITS, expect_to_link


def asked(cards, names, method):
    """Each card's name and its answer. All are made first, so that data wrongly shared between them shows."""
    for name, (_, answer) in zip(names, answers(method, cards.make_all(names)), strict=True):
        yield name, answer


@criterion("card.constants")
def test_distinct(work):
    """The suits differ from each other, and the named ranks from each other and from 2 to 10."""
    numbers = {rank: f"the rank {rank}" for rank in NUMBERS.values()}
    for names, taken in (SUITS.values(), {}), (NAMED_RANKS.values(), numbers):
        for name in names:
            value = getattr(work.Card, name)
            if not isinstance(value, int):
                fail(f"{name} should be an integer.")
            if value in taken:
                fail(f"{name} is {value}, so it cannot be told from {taken[value]}.")
            taken[value] = name


@criterion("card.accessors")
def test_rank(work, cards):
    """The rank's getter returns the rank that the card was made with."""
    for name, rank in asked(cards, cards.all, work.Card.getRank):
        assert rank == cards[name][0]


@criterion("card.accessors")
def test_suit(work, cards):
    """The suit's getter returns the suit that the card was made with."""
    for name, suit in asked(cards, cards.all, work.Card.getSuit):
        assert suit == cards[name][1]


@criterion("card.accessors")
def test_next(cards):
    """A new card has no next card, and setNext gives it one."""
    first, second, third = map(cards.make, cards.samples[:3])
    assert first.getNext() is None
    for following in second, third, None:
        expect_to_link(first, following)
        assert second.getNext() is None


@criterion("card.equals")
def test_identical(cards):
    """A card equals a new card of the same rank and suit."""
    for name in cards.all[0], *cards.samples[1:3], cards.all[-1]:
        with hint("Two separate objects can be equal. What counts is what they hold."):
            assert cards.make(name).equals(cards.make(name))


@criterion("card.equals")
def test_different(cards):
    """A card does not equal one of another rank, or one of another suit."""
    different = [cards.make(cards.name_of((rank, suit))) for suit, rank in product(cards.suits, (7, 8))]
    for card, other in permutations(different[:7], 2):
        with hint("The rank and the suit both have to match."):
            assert not card.equals(other)


@criterion("card.equals")
def test_not_a_card(cards):
    """A card does not equal something that is no card, and asking is no error."""
    for other in None, "7h", 7:
        with hint("Find out what the other object is before you use it as a card."):
            assert not cards.make(cards.samples[1]).equals(other)


@criterion("card.to_string")
def test_numbers(work, cards):
    """The cards 2 to 9 print as a digit and the suit's letter."""
    for name, text in asked(cards, [rank + suit for suit in SUITS for rank in "23456789"], work.Card.toString):
        assert text == name


@criterion("card.to_string")
def test_letters(work, cards):
    """The ace, ten, jack, queen and king print as A, T, J, Q or K, and the suit's letter."""
    for name, text in asked(cards, [rank + suit for suit in SUITS for rank in "ATJQK"], work.Card.toString):
        assert text == name
