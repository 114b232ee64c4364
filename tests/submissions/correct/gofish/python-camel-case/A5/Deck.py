import random

from Card import *

MAX_CARDS = 52


class Deck(object):
  def __init__(self):
    self.__firstCard = None
    self.__deckSize = 0
    for suit in [HEARTS, SPADES, CLUBS, DIAMONDS]:
      for rank in range(ACE, KING + 1):
        self.addToEnd(suit, rank)

  def addToEnd(self, suit, rank):
    if self.__deckSize == MAX_CARDS:
      print("No room for another card.")
    else:
      self.insert(rank, suit, self.__deckSize)

  def getDeckSize(self):
    return self.__deckSize

  def get(self, index):
    theCard = self.__firstCard
    for i in range(index):
      theCard = theCard.getNext()
    return theCard

  def remove(self, index):
    if index == 0:
      self.__firstCard = self.get(1)
    else:
      self.get(index - 1).setNext(self.get(index + 1))
    self.__deckSize -= 1

  def insert(self, rank, suit, index):
    newCard = Card(suit, rank)
    newCard.setNext(self.get(index))
    if index == 0:
      self.__firstCard = newCard
    else:
      self.get(index - 1).setNext(newCard)
    self.__deckSize += 1

  def deal(self):
    topCard = self.__firstCard
    self.remove(0)
    return topCard

  def shuffle(self):
    for i in range(self.__deckSize):
      self.__swap(i, random.randint(0, self.__deckSize - 1))

  def __swap(self, i, j):
    for index, theCard in [(i, self.get(j)), (j, self.get(i))]:
      self.remove(index)
      self.insert(theCard.getRank(), theCard.getSuit(), index)

  def containsDuplicates(self):
    for i in range(self.__deckSize):
      for j in range(i):
        if self.get(i).equals(self.get(j)):
          return True
    return False

  def __str__(self):
    return "".join(str(self.get(i)) for i in range(self.__deckSize))
