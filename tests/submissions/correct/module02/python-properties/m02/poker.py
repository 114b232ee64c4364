"""Poker cards."""

import enum

from .card import Card


class Suit(enum.Enum):
    """The four suits."""

    SPADE = "\N{BLACK SPADE SUIT}"
    HEART = "\N{BLACK HEART SUIT}"
    CLUB = "\N{BLACK CLUB SUIT}"
    DIAMOND = "\N{BLACK DIAMOND SUIT}"


class PokerCard(Card):
    """A card with a suit."""

    __slots__ = ("_suit",)

    def __init__(self, value: int, suit: Suit) -> None:
        if not isinstance(suit, Suit):
            raise TypeError(f"not a Suit: {suit!r}")
        super().__init__(value)
        self._suit = suit

    @property
    def suit(self) -> Suit:
        """The suit of the card."""
        return self._suit

    def __repr__(self):
        return super().__repr__() + self.suit.value
