from itertools import product

from evenhand.checks import answers, criterion, fail, hint

from .cards import NAMED_RANKS, NUMBERS, SUITS, expect_to_link


def asked(work, faces, method):
    """Each card's face and its answer. All are made first, so that data wrongly shared between them shows."""
    face_of = {card: face for face, card in answers(work.Card, faces)}
    return ((face_of[card], answer) for card, answer in answers(method, face_of))


@criterion("card.constants")
def test_distinct(work):
    """The suits differ from each other, and the named ranks from each other and from 2 to 10."""
    numbers = {rank: f"the rank {rank}" for rank in NUMBERS}
    for names, taken in (SUITS.values(), {}), (NAMED_RANKS.values(), numbers):
        for name in names:
            value = getattr(work.Card, name)
            if not isinstance(value, int):
                fail(f"{name} should be an integer.", expected="an integer", actual=f"the text '{value}'")
            if value in taken:
                fail(f"{name} cannot be told from {taken[value]}.", expected="a number of its own", actual=value)
            taken[value] = name


@criterion("card.accessors")
def test_rank(work, cards):
    """The rank's getter returns the rank that the card was made with."""
    for (rank, _), answer in asked(work, cards.all, work.Card.getRank):
        assert answer == rank


@criterion("card.accessors")
def test_suit(work, cards):
    """The suit's getter returns the suit that the card was made with."""
    for (_, suit), answer in asked(work, cards.all, work.Card.getSuit):
        assert answer == suit


@criterion("card.accessors")
def test_next(work, cards):
    """A new card has no next card, and setNext gives it one."""
    first, second, third = (work.Card(*face) for face in cards.samples[:3])
    assert first.getNext() is None
    for following in second, third, None:
        expect_to_link(first, following)
        assert second.getNext() is None


@criterion("card.equals")
def test_identical(work, cards):
    """A card equals a new card of the same rank and suit."""
    for face in cards.all[0], *cards.samples[1:3], cards.all[-1]:
        with hint("Two separate objects can be equal. What counts is what they hold."):
            assert work.Card(*face).equals(work.Card(*face))


@criterion("card.equals")
def test_different(work, cards):
    """A card does not equal one of another rank, or one of another suit."""
    different = [card for _, card in answers(work.Card, product((7, 8), cards.suits))]
    with hint("The rank and the suit both have to match."):
        for card in different:
            for _, is_equal in answers(card.equals, [other for other in different if other != card]):
                assert not is_equal


@criterion("card.equals")
def test_not_a_card(work, cards):
    """A card does not equal something that is no card, and asking is no error."""
    for other in None, "7h", 7:
        with hint("Find out what the other object is before you use it as a card."):
            assert not work.Card(*cards.samples[1]).equals(other)


def expect_names(work, cards, ranks):
    faces = [face for face, name in cards.names.items() if name[0] in ranks]
    if len(faces) < len(ranks) * len(SUITS):
        fail("This check needs Card's eight constants, all different, to tell which card is which.", blocked=True)
    for face, text in asked(work, faces, work.Card.toString):
        assert text == cards.name(face)


@criterion("card.to_string")
def test_numbers(work, cards):
    """The cards 2 to 9 print as a digit and the suit's letter."""
    expect_names(work, cards, "23456789")


@criterion("card.to_string")
def test_letters(work, cards):
    """The ace, ten, jack, queen and king print as A, T, J, Q or K, and the suit's letter."""
    expect_names(work, cards, "ATJQK")
