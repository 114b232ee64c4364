HEARTS = 1
SPADES = 2
CLUBS = 3
DIAMONDS = 4

ACE = 1
JACK = 11
QUEEN = 12
KING = 13


class Card(object):
  def __init__(self, suit, rank):
    self.__suit = suit
    self.__rank = rank
    self.__next = None

  def getSuit(self):
    return self.__suit

  def getRank(self):
    return self.__rank

  def getNext(self):
    return self.__next

  def setNext(self, nextCard):
    self.__next = nextCard

  def equals(self, other):
    if other is None or other.__class__ != self.__class__:
      return False
    return self.getSuit() == other.getSuit() and self.getRank() == other.getRank()

  def __str__(self):
    rankNames = {ACE: "A", 10: "T", JACK: "J", QUEEN: "Q", KING: "K"}
    suitNames = {HEARTS: "h", SPADES: "s", CLUBS: "c", DIAMONDS: "d"}
    return "%s%s" % (rankNames.get(self.__rank, self.__rank), suitNames[self.__suit])
