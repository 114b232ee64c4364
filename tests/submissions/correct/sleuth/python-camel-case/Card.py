class Card(object):
  def __init__(self, c, s, n):
    self.__c = c
    self.__s = s
    self.__n = n

  def getColour(self):
    return self.__c

  def getShape(self):
    return self.__s

  def getNumber(self):
    return self.__n

  def equals(self, otherCard):
    return str(self) == str(otherCard)

  def __str__(self):
    return "%d, %s, %s" % (self.__n, self.__c.name.lower(), self.__s.name.lower())
