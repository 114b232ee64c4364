"""The whole assignment in one file."""

import random
from abc import ABC
from enum import Enum, auto


class Card(ABC):
    """Any card."""

    def __init__(self, value):
        self._value = value

    def get_value(self):
        """Return the value."""
        return self._value

    def compare_to(self, other):
        """Return -1, 0 or 1, by text."""
        if str(self) > str(other):
            return 1
        return -1 if str(self) < str(other) else 0

    def play(self, top_card):
        """Print how this card does against top_card."""
        lead = self._value - top_card.get_value()
        if self == top_card:
            message = "I just played {}".format(self)
        elif lead:
            message = "AND THE WINNER IS.... {}".format(self if lead > 0 else top_card)
        else:
            message = "{} ties with {}".format(self, top_card)
        print(message)

    def __eq__(self, other):
        return str(self) == str(other)

    def __str__(self):
        return "{}: {}".format(type(self).__name__, self._value)

    def __repr__(self):
        return str(self)


class UnoCard(Card):
    """An Uno card."""

    class Color(Enum):
        """The four colors."""

        GREEN = auto()
        RED = auto()
        YELLOW = auto()
        BLUE = auto()

    def __init__(self, color, value):
        super(UnoCard, self).__init__(value)
        self._color = color

    def get_color(self):
        """Return the color."""
        return self._color

    def play(self, top_card):
        """Play this card or draw."""
        if not isinstance(top_card, UnoCard):
            super(UnoCard, self).play(top_card)
        elif self._color != top_card.get_color() and self._value != top_card.get_value():
            print("Drawing", 1)
        else:
            print("Playing", self)

    def __str__(self):
        return super(UnoCard, self).__str__() + " " + self._color.name.title()


class PokerCard(Card):
    """A poker card."""

    SUITS = "♤♡♧♢"

    def __init__(self, suit, value):
        super(PokerCard, self).__init__(value)
        self._suit = suit

    def get_suit(self):
        """Return the suit."""
        return self._suit

    def __str__(self):
        return super(PokerCard, self).__str__() + self._suit


class Module02:
    """The test client."""

    @staticmethod
    def main():
        """Play twenty random cards."""
        deck = []
        for _ in range(10):
            deck.append(PokerCard(random.choice(PokerCard.SUITS), random.randint(1, 12)))
            deck.append(UnoCard(random.choice(list(UnoCard.Color)), random.randint(1, 12)))
        for _ in range(7):
            random.shuffle(deck)

        print("--- The deck ---")
        print(deck)
        print()
        print("--- The game ---")
        deck.sort(key=str)
        for slot, card in enumerate(deck):
            card.play(deck[slot - 1] if slot else card)


Module02.main()
