from itertools import permutations

from evenhand.checks import criterion, fail, outline

from .cards import DRAWING, TIE, VALUES, announced, ending_in, playing, poker, uno, value_of, winner


@criterion("uno.constructor")
def test_value(work):
    """An Uno card keeps its value."""
    cards = {value: uno(work, value) for value in VALUES}
    for value, card in cards.items():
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
        expected = playing(card.toString())
        assert announced(work.UnoCard.play, card, top) == expected


@criterion("uno.play")
def test_same_value(work):
    """An Uno card is played on one of the same value."""
    for color in work.Color:
        card, top = work.UnoCard(5, color), uno(work, 5)
        expected = playing(card.toString())
        assert announced(work.UnoCard.play, card, top) == expected


@criterion("uno.play")
def test_neither(work):
    """On an Uno card of another color and value, the player draws."""
    for color, other in permutations(work.Color, 2):
        for value, number in (3, 8), (11, 1):
            assert announced(work.UnoCard.play, work.UnoCard(value, color), work.UnoCard(number, other)) == DRAWING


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
