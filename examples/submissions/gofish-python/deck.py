import random

from card import Card


class Deck:
    MAX_CARDS = 52

    def __init__(self):
        self._first = None
        self._size = 0
        self._rand = random.Random()
        for s in [Card.SPADES, Card.HEARTS, Card.DIAMONDS, Card.CLUBS]:
            for r in range(Card.ACE, Card.KING + 1):
                self.add_to_end(r, s)

    def add_to_end(self, rank, suit):
        c = Card(rank, suit)
        if self._first is None:
            self._first = c
        else:
            self.get(self._size - 1).set_next(c)
        self._size += 1

    def get_size(self):
        return self._size

    def get(self, index):
        temp = self._first
        for i in range(index):
            temp = temp.get_next()
        return temp

    def remove(self, index):
        if index == 0:
            self._first = self._first.get_next()
        else:
            before = self.get(index - 1)
            before.set_next(before.get_next().get_next())
        self._size -= 1

    def insert(self, rank, suit, index):
        c = Card(rank, suit)
        if index == 0:
            c.set_next(self._first)
            self._first = c
        else:
            before = self.get(index - 1)
            c.set_next(before.get_next())
            before.set_next(c)
        self._size += 1

    def deal(self):
        top = self._first
        self.remove(0)
        return top

    def shuffle(self):
        # move lots of cards to random places
        for i in range(4 * self._size):
            index = self._rand.randrange(self._size)
            c = self.get(index)
            self.remove(index)
            self.insert(c.get_rank(), c.get_suit(), self._rand.randint(0, self._size))

    def contains_duplicates(self):
        for i in range(self._size):
            for j in range(i + 1, self._size):
                if self.get(i) == self.get(j):
                    return True
        return False

    def __str__(self):
        s = ""
        for i in range(self._size):
            s = s + str(self.get(i)) + " "
        return s
