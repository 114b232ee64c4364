from itertools import permutations, product

from evenhand.checks import answers, criterion, fail, outline

from .cards import DRAWING, TIE, announced, ending_in, poker, uno, value_of, winner


@criterion("uno.constructor")
def test_value(work):
    """An Uno card keeps its value."""
    for value, card in uno.of_each(work).items():
        assert value_of(card, value) == value


@criterion("uno.constructor")
def test_color(work):
    """getColor returns the color that the card was made with, for each of the four."""
    colors = work.Color.BLUE, work.Color.YELLOW, work.Color.RED, work.Color.GREEN
    cards = {color: work.UnoCard(7, color) for color in colors}
    for color, card in cards.items():
        assert card.getColor() == color


@criterion("uno.to_string")
def test_ending(work):
    """An Uno card's text ends with its color."""
    cards = {color: work.UnoCard(7, color) for color in work.Color}
    for color, card in cards.items():
        assert card.toString() == ending_in(color, color.spellings)


@criterion("uno.play")
def test_same_color(work):
    """An Uno card is played on one of the same color."""
    for color in work.Color:
        card, top = work.UnoCard(3, color), work.UnoCard(8, color)
        expected = f"Playing {card.toString()}".strip()
        assert announced(work.UnoCard.play, card, top) == expected


@criterion("uno.play")
def test_same_value(work):
    """An Uno card is played on one of the same value."""
    for color in work.Color:
        card, top = work.UnoCard(5, color), uno(work, 5)
        expected = f"Playing {card.toString()}".strip()
        assert announced(work.UnoCard.play, card, top) == expected


@criterion("uno.play")
def test_neither(work):
    """On an Uno card of another color and value, the player draws."""
    cards = dict(answers(work.UnoCard, product((3, 8, 11, 1), work.Color)))
    for (color, other), (value, number) in product(permutations(work.Color, 2), [(3, 8), (11, 1)]):
        assert announced(work.UnoCard.play, cards[value, color], cards[number, other]) == DRAWING


@criterion("uno.play")
def test_other_kind(work, kinds):
    """On a card that is no Uno card, the rules of Card apply."""
    kind = next((other for other in kinds if other is not uno), poker)
    for number in 2, 5, 10:
        card, top = uno(work, 5), kind(work, number)
        right = [TIE] if number == 5 else winner((card if number < 5 else top).toString())
        if announced(work.UnoCard.play, card, top) not in right:
            # A wrong message in Card.play is charged there.
            inherited = announced(work.Card.play, card, top)
            assert announced(work.UnoCard.play, card, top) == inherited
            if not inherited and not outline(work.UnoCard, "play").super_calls:
                fail("Nothing was printed.", expected=right[0], actual="")
