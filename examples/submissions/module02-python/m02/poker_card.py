"""The PokerCard class."""

from m02.card import Card


class PokerCard(Card):
    """A card for poker."""

    def __init__(self, v, s):
        """Makes a poker card."""
        self._value = v
        self.suit = s

    def get_suit(self):
        """Returns the suit."""
        return self.suit

    def __str__(self):
        return "PokerCard: " + str(self._value) + self.suit
