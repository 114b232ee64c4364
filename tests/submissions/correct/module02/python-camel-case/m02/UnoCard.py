"""Class UnoCard."""

from Card import Card


class UnoCard(Card):
  """A card from Uno."""

  COLORS = ("blue", "yellow", "red", "green")

  def __init__(self, v, c):
    """Stores the value and the color."""
    Card.__init__(self, v)
    self.__color = c

  def getColor(self):
    """Gets the color."""
    return self.__color

  def play(self, topCard):
    """Plays this card or draws."""
    if not isinstance(topCard, UnoCard):
      Card.play(self, topCard)
    elif self.getColor() == topCard.getColor() or self.getValue() == topCard.getValue():
      print("Playing %s" % self)
    else:
      print("Drawing 1")

  def __str__(self):
    """Type, value and color."""
    return Card.__str__(self) + " " + self.__color
