"""Class PokerCard."""

from Card import Card


class PokerCard(Card):
  """A card from poker."""

  SUITS = ("\u2660", "\u2665", "\u2663", "\u2666")

  def __init__(self, v, s):
    """Stores the value and the suit."""
    Card.__init__(self, v)
    self.__suit = s

  def getSuit(self):
    """Gets the suit."""
    return self.__suit

  def __str__(self):
    """Type, value and suit."""
    return Card.__str__(self) + " " + self.__suit


# Trying it out.
testCard = PokerCard(3, PokerCard.SUITS[0])
print("Quick test:", testCard)
