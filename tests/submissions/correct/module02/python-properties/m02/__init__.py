"""Cards with read-only properties."""

from .card import Card
from .poker import PokerCard, Suit
from .uno import Color, UnoCard

__all__ = ["Card", "Color", "PokerCard", "Suit", "UnoCard"]
