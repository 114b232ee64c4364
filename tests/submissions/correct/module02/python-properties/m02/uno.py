"""Uno cards."""

import enum

from .card import Card


class Color(enum.Enum):
    """The four colors."""

    RED = "Red"
    YELLOW = "Yellow"
    GREEN = "Green"
    BLUE = "Blue"


class UnoCard(Card):
    """A card with a color."""

    __slots__ = ("_color",)

    def __init__(self, value: int, color: Color) -> None:
        if not isinstance(color, Color):
            raise TypeError(f"not a Color: {color!r}")
        super().__init__(value)
        self._color = color

    @property
    def color(self) -> Color:
        """The color of the card."""
        return self._color

    def play(self, top_card: Card) -> None:
        if not isinstance(top_card, UnoCard):
            return super().play(top_card)
        print(f"Playing {self}" if self._matches(top_card) else "Drawing 1")

    def _matches(self, other: "UnoCard") -> bool:
        return self.color is other.color or self.value == other.value

    def __repr__(self):
        return f"{super().__repr__()} {self.color.value}"
