"""Card may be abstract, so it is checked through its subclasses."""

from itertools import permutations, product

import pytest

from evenhand.checks import answers, criterion, hint, like, outline

from .cards import TIE, announced, just_played, poker, uno, winner

# As text, 10 comes before 2, and 1 is the start of 12.
UNEQUAL = [(5, 4), (10, 2), (12, 1)]


@criterion("card.value")
def test_value(work, kinds):
    """getValue returns the value that the card was made with."""
    for value, card in kinds[0].of_each(work).items():
        assert card.getValue() == value


@criterion("card.to_string")
@pytest.mark.parametrize("kind", [poker, uno], ids=["PokerCard", "UnoCard"])
def test_beginning(work, kind):
    """A card's text begins with its type and its value."""
    name = f"({kind.name}|{outline(getattr(work, kind.name)).name})"  # a misspelt class may go by its own name
    for value, card in kind.of_each(work).items():
        assert card.toString() == like(f"text that begins with {kind.name}: {value}", rf"(?s){name}: {value}(\D.*)?")


@criterion("card.equals")
def test_identical(work, kinds):
    """A card equals a new card that is just like it."""
    for kind, value in product(kinds, (1, 12)):
        assert kind(work, value).equals(kind(work, value))


@criterion("card.equals")
def test_different(work, kinds):
    """A card does not equal one of another value, or one of another class."""
    for kind, (high, low) in product(kinds, UNEQUAL):
        assert not kind(work, high).equals(kind(work, low))
        assert not kind(work, low).equals(kind(work, high))
    for kind, other in permutations(kinds, 2):
        assert not kind(work, 7).equals(other(work, 7))


def some_cards(work, kinds):
    return [card for kind in kinds for card in kind.of_each(work, (1, 2, 9, 10)).values()]


@criterion("card.compare_to")
def test_sign(work, kinds):
    """compareTo puts cards in the order of their text."""
    cards, others = some_cards(work, kinds), some_cards(work, kinds)
    texts = {card: card.toString() for card in cards + others}
    for card in cards:
        for other, answer in answers(card.compareTo, others):
            if texts[card] < texts[other]:
                assert answer < 0
            elif texts[card] > texts[other]:
                assert answer > 0
            else:
                assert answer == 0


@criterion("card.compare_to")
def test_exact(work, kinds):
    """compareTo returns exactly -1, 0 or 1."""
    given, others = set(), some_cards(work, kinds)
    for card in some_cards(work, kinds):
        for _, answer in answers(card.compareTo, others):
            with hint("Comparing two strings can give any number. Only its sign counts, and the task wants just that."):
                assert answer in (-1, 0, 1)
            given.add(answer)
    assert sorted(given) == [-1, 0, 1], "compareTo never gives one of its three answers."


@criterion("card.play")
def test_equal(work, kinds):
    """On an equal card, play says what was just played."""
    card = kinds[0](work, 7)
    expected = just_played(card.toString())
    assert announced(work.Card.play, card, kinds[0](work, 7)) in expected
    assert announced(work.Card.play, card, card) in expected


@criterion("card.play")
def test_higher(work, kinds):
    """On a lower card, play names this card as the winner."""
    for kind, (high, low) in product(kinds, UNEQUAL):
        card, top = kinds[0](work, high), kind(work, low)
        expected = winner(card.toString())
        assert announced(work.Card.play, card, top) in expected


@criterion("card.play")
def test_lower(work, kinds):
    """On a higher card, play names the top card as the winner."""
    for kind, (high, low) in product(kinds, UNEQUAL):
        card, top = kinds[0](work, low), kind(work, high)
        expected = winner(top.toString())
        assert announced(work.Card.play, card, top) in expected


@criterion("card.play")
def test_tie(work, kinds):
    """On another kind of card with the same value, play announces a tie, in one line."""
    kind, other = kinds if len(kinds) == 2 else (poker, uno)
    assert announced(work.Card.play, kind(work, 7), other(work, 7)) == TIE
