"""Uno cards and their colors."""

from enum import Enum, auto

from m02.card import Card


class Color(Enum):
    """The color of an Uno card."""

    BLUE = auto()
    YELLOW = auto()
    RED = auto()
    GREEN = auto()


class UnoCard(Card):
    """A colored card that can be played on an Uno card of the same color or value."""

    def __init__(self, value: int, color: Color) -> None:
        """Create an Uno card that shows the number `value` in `color`."""
        super().__init__(value)
        self._color = color

    def get_color(self) -> Color:
        """Return the color of the card."""
        return self._color

    def play(self, top_card: Card) -> None:
        """Play by Uno's rules if `top_card` is an Uno card, and by the general rules if not."""
        if not isinstance(top_card, UnoCard):
            super().play(top_card)
        elif self._color == top_card._color or self.get_value() == top_card.get_value():
            print(f"Playing {self}")
        else:
            print("Drawing 1")

    def __str__(self) -> str:
        """Return the type, the value and the color, such as `UnoCard: 7 RED`."""
        return f"{super().__str__()} {self._color.name}"
