import sys
from collections import Counter
from enum import IntEnum


class Card:
    class Colour(IntEnum):
        GREEN = 0
        RED = 1
        BLUE = 2
        YELLOW = 3

    class Shape(IntEnum):
        HEXAGON = 0
        DIAMOND = 1
        CIRCLE = 2
        RHOMBUS = 3

    def __init__(self, colour, shape, number):
        self._data = {"colour": colour, "shape": shape, "number": number}

    def get_colour(self):
        return self._data["colour"]

    def get_shape(self):
        return self._data["shape"]

    def get_number(self):
        return self._data["number"]

    def __eq__(self, other):
        return isinstance(other, Card) and self._data == other._data

    def __str__(self):
        return "{number}, {colour.name}, {shape.name}".format(**self._data)


class Player:
    def __init__(self, cards):
        self._cards = cards[:]
        # Every answer is worked out in advance. None stands for "any".
        self._answers = Counter(
            (colour, shape, number)
            for card in cards
            for colour in (card.get_colour(), None)
            for shape in (card.get_shape(), None)
            for number in (card.get_number(), None)
        )

    def how_many_colour(self, colour):
        return self._answers[colour, None, None]

    def how_many_shape(self, shape):
        return self._answers[None, shape, None]

    def how_many_number(self, number):
        return self._answers[None, None, number]

    def how_many_colour_number(self, colour, number):
        return self._answers[colour, None, number]

    def how_many_colour_shape(self, colour, shape):
        return self._answers[colour, shape, None]

    def how_many_shape_number(self, shape, number):
        return self._answers[None, shape, number]

    def has_card(self, card):
        return card in self._cards


# Trying it out.
me = Player([Card(Card.Colour.RED, Card.Shape.CIRCLE, n) for n in (1, 2, 4)])
print(me.how_many_number(int(input("Ask about which number? "))))
sys.exit()
