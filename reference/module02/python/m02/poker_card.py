"""Poker cards and their suits."""

from enum import Enum

from m02.card import Card


class Suit(Enum):
    """The suit of a poker card. Each member's value is its symbol."""

    SPADES = "♠"
    HEARTS = "♥"
    CLUBS = "♣"
    DIAMONDS = "♦"


class PokerCard(Card):
    """A card with a suit. It plays by the general rules of `Card`."""

    def __init__(self, value: int, suit: Suit) -> None:
        """Create a poker card that shows the number `value` in `suit`."""
        super().__init__(value)
        self._suit = suit

    def get_suit(self) -> Suit:
        """Return the suit of the card."""
        return self._suit

    def __str__(self) -> str:
        """Return the type and the value, followed directly by the symbol of the suit."""
        return f"{super().__str__()}{self._suit.value}"
