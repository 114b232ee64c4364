class Player(object):
  def __init__(self, cardList):
    self.__cardList = cardList

  def howManyColour(self, c):
    return [card.getColour() for card in self.__cardList].count(c)

  def howManyShape(self, s):
    return [card.getShape() for card in self.__cardList].count(s)

  def howManyNumber(self, n):
    return [card.getNumber() for card in self.__cardList].count(n)

  def howManyColourNumber(self, c, n):
    return [(card.getColour(), card.getNumber()) for card in self.__cardList].count((c, n))

  def howManyColourShape(self, c, s):
    return [(card.getColour(), card.getShape()) for card in self.__cardList].count((c, s))

  def howManyShapeNumber(self, s, n):
    return [(card.getShape(), card.getNumber()) for card in self.__cardList].count((s, n))

  def hasCard(self, theGuess):
    print("checking", theGuess)
    for card in self.__cardList:
      if card.equals(theGuess):
        return True
    return False
