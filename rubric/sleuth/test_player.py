from collections import deque
from itertools import chain, combinations, islice, product

import pytest

from evenhand.checks import Fault, answers, criterion, hint, outline

# Each card is (colour, shape, number), as places in the lists of each. Together these give every question
# every answer from 0 to 3, and put the two halves of a question on different cards.
PATTERNS = [
    [(0, 0, 0), (0, 0, 1), (0, 0, 2)],
    [(0, 0, 0), (0, 1, 0), (0, 2, 0)],
    [(0, 0, 0), (1, 0, 0), (2, 0, 0)],
    [(0, 1, 2), (1, 2, 3), (2, 3, 0)],
    [(0, 0, 1), (1, 1, 0), (0, 0, 0)],
    [(0, 1, 0), (0, 0, 0), (1, 0, 0)],
]
# A card, and then a hand without it in which each pair of its properties is on some card.
DECOY = [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)]
NUMBERS = range(1, 5)


def deal(pack, pattern, shift):
    """The cards of a pattern, with every place moved on by `shift`. None unless they all differ and can be made."""
    properties = [list(dict.fromkeys(values)) for values in zip(*pack, strict=True)]
    cards = [
        tuple(values[(place + shift) % len(values)] for values, place in zip(properties, places, strict=True))
        for places in pattern
    ]
    return cards if len(set(cards) & set(pack)) == len(pattern) else None


@pytest.fixture(scope="session")
def hands(pack):
    """Hands of three different cards."""
    dealt = (deal(pack, pattern, shift) for index, pattern in enumerate(PATTERNS) for shift in (index, index + 2))
    return list(filter(None, dealt)) or list(islice(combinations(pack, 3), 12))


def make(work, cards):
    return [card for _, card in answers(work.Card, cards)]


def seat(work, hands):
    """A player for each hand, with cards of their own. All are in the game at once."""
    cards = make(work, chain(*hands))
    players = answers(work.Player, (cards[start : start + 3] for start in range(0, len(cards), 3)))
    return [(player, hand) for (_, player), hand in zip(players, hands, strict=True)]


def table(work, hands):
    """Each player comes up twice, as an answer must not depend on an earlier one."""
    return 2 * seat(work, hands)


@criterion("player.interface")
def test_any_list(work):
    """A Player can be made from any kind of list."""
    outline(work.Player, "Player")
    try:
        cards = [work.Card(*card) for card in zip(work.Colour, work.Shape, (1, 2, 3), strict=False)]
        work.Player(cards)
    except Fault:
        return  # which is charged where it shows
    with hint("The task promises a list, but not which kind of list it is."):
        work.Player(deque(cards))


@criterion("player.how_many_colour")
def test_colour(work, hands):
    """howManyColour counts the cards of a colour."""
    for player, hand in table(work, hands):
        for colour, count in answers(player.howManyColour, work.Colour):
            assert count == sum(c == colour for c, _, _ in hand)


@criterion("player.how_many_shape")
def test_shape(work, hands):
    """howManyShape counts the cards of a shape."""
    for player, hand in table(work, hands):
        for shape, count in answers(player.howManyShape, work.Shape):
            assert count == sum(s == shape for _, s, _ in hand)


@criterion("player.how_many_number")
def test_number(work, hands):
    """howManyNumber counts the cards with a number."""
    for player, hand in table(work, hands):
        for number, count in answers(player.howManyNumber, NUMBERS):
            assert count == sum(n == number for _, _, n in hand)


@criterion("player.how_many_colour_number")
def test_colour_number(work, hands):
    """howManyColourNumber counts the cards that have both the colour and the number."""
    for player, hand in table(work, hands):
        for (colour, number), count in answers(player.howManyColourNumber, product(work.Colour, NUMBERS)):
            assert count == sum((c, n) == (colour, number) for c, _, n in hand)


@criterion("player.how_many_colour_shape")
def test_colour_shape(work, hands):
    """howManyColourShape counts the cards that have both the colour and the shape."""
    for player, hand in table(work, hands):
        for (colour, shape), count in answers(player.howManyColourShape, product(work.Colour, work.Shape)):
            assert count == sum((c, s) == (colour, shape) for c, s, _ in hand)


@criterion("player.how_many_shape_number")
def test_shape_number(work, hands):
    """howManyShapeNumber counts the cards that have both the shape and the number."""
    for player, hand in table(work, hands):
        for (shape, number), count in answers(player.howManyShapeNumber, product(work.Shape, NUMBERS)):
            assert count == sum((s, n) == (shape, number) for _, s, n in hand)


@criterion("player.has_card")
def test_held(work, hands):
    """hasCard is true for a new card that is just like one in the hand."""
    guesses = dict(answers(work.Card, chain(*hands)))
    for player, hand in table(work, hands):
        for _, is_held in answers(player.hasCard, (guesses[card] for card in hand)):
            assert is_held


def is_near(guess, hand):
    """Whether the guess differs from some card in one property only."""
    return any(sum(ours != theirs for ours, theirs in zip(guess, card, strict=True)) == 1 for card in hand)


@criterion("player.has_card")
def test_not_held(work, pack, hands):
    """hasCard is false when the colour, the shape or the number differs."""
    guesses = dict(answers(work.Card, pack))
    decoys = filter(None, (deal(pack, DECOY, shift) for shift in range(3)))
    with hint("All three properties have to match, and on the same card."):
        for player, hand in seat(work, hands):
            near_misses = [guess for card, guess in guesses.items() if card not in hand and is_near(card, hand)]
            for _, is_held in answers(player.hasCard, near_misses):
                assert not is_held
        for card, *hand in decoys:
            assert not work.Player(make(work, hand)).hasCard(guesses[card])
