"""The UnoCard class."""

from m02.card import Card


class UnoCard(Card):
    """A card for Uno."""

    def __init__(self, v, c):
        """Makes an Uno card."""
        super().__init__(v)
        self._color = c

    def get_color(self):
        """Returns the color."""
        return self._color

    def play(self, top_card):
        """Plays the card if it matches."""
        if isinstance(top_card, UnoCard):
            if self._color == top_card.get_color() or self.get_value() == top_card.get_value():
                print("Playing " + str(self))
            else:
                print("Drawing 1")
        else:
            super().play(top_card)

    def __str__(self):
        return super().__str__() + " " + self._color
