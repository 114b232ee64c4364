"""The Card class."""


class Card:
    """The parent class for all the cards."""

    def __init__(self, v):
        """Makes a card."""
        self._value = v

    def get_value(self):
        """Returns the value."""
        return self._value

    def play(self, top_card):
        """Plays the card and says who won."""
        if self == top_card:
            print("I just played a " + str(self))
        elif self.get_value() == top_card.get_value():
            print("IT'S A TIE!!")
        elif self.compare_to(top_card) == 1:
            print("AND THE WINNER IS.... " + str(self))
        else:
            print("AND THE WINNER IS.... " + str(top_card))

    def compare_to(self, other):
        """Returns -1, 0 or 1."""
        if str(self) < str(other):
            return -1
        elif str(self) > str(other):
            return 1
        else:
            return 0

    def __lt__(self, other):
        return self.compare_to(other) == -1

    def __eq__(self, other):
        return str(self) == str(other)

    def __str__(self):
        return type(self).__name__ + ": " + str(self._value)

    def __repr__(self):
        # so that printing the list works
        return str(self)
