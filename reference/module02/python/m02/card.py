"""What every kind of card has in common."""

from __future__ import annotations

_WINNER_PREFIX = "AND THE WINNER IS...."


class Card:
    """A card with a value. Cards are compared and ordered by their text."""

    def __init__(self, value: int) -> None:
        """Create a card that shows the number `value`."""
        self._value = value

    def get_value(self) -> int:
        """Return the number on the card."""
        return self._value

    def play(self, top_card: Card) -> None:
        """Play this card on `top_card` and print the outcome: a match, a winner or a tie."""
        if self == top_card:
            print(f"I just played a {self}")
        elif self._value > top_card._value:
            print(f"{_WINNER_PREFIX} {self}")
        elif self._value < top_card._value:
            print(f"{_WINNER_PREFIX} {top_card}")
        else:
            print("IT'S A TIE!!")

    def compare_to(self, other: Card) -> int:
        """Return -1 if this card comes first, 1 if `other` does, and 0 if neither does.

        The order is that of the cards' text, so a 10 comes before a 2.
        """
        if self < other:
            return -1
        if other < self:
            return 1
        return 0

    def __lt__(self, other: Card) -> bool:
        """Tell whether this card's text comes first, which is all that `list.sort` needs to know."""
        return str(self) < str(other)

    def __eq__(self, other: object) -> bool:
        """Tell whether `other` is a card that reads the same as this one."""
        return isinstance(other, Card) and str(self) == str(other)

    def __str__(self) -> str:
        """Return the type and the value, such as `PokerCard: 7`.

        The type is looked up at run time, so each subclass gets its own name.
        """
        return f"{type(self).__name__}: {self._value}"
