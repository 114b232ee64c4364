"""Class Card."""


class Card(object):
  """A plain card."""

  def __init__(self, v):
    """Stores the value."""
    self.__value = v

  def getValue(self):
    """Gets the value."""
    return self.__value

  def equals(self, otherCard):
    """True if the class and the value are the same."""
    return type(self) is type(otherCard) and self.getValue() == otherCard.getValue()

  def compareTo(self, otherCard):
    """Gives -1, 0 or 1 going by the text."""
    if str(self) == str(otherCard):
      return 0
    return -1 if str(self) < str(otherCard) else 1

  def play(self, topCard):
    """Plays against topCard."""
    if self.equals(topCard):
      print("I just played a %s" % self)
    elif self.getValue() == topCard.getValue():
      print("IT'S A TIE!!!")
    else:
      higherCard = self if self.getValue() > topCard.getValue() else topCard
      print("AND THE WINNER IS.... %s" % higherCard)

  def __str__(self):
    """Type and value."""
    return "%s: %d" % (type(self).__name__, self.__value)
