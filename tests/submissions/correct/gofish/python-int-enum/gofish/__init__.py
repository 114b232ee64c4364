from .cards import Card, Rank, Suit
from .decks import Deck, GoFishHand

__all__ = ["Card", "Deck", "GoFishHand", "Rank", "Suit"]
