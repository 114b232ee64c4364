"""The base class."""

from functools import total_ordering


@total_ordering
class Card:
    """An immutable card."""

    __slots__ = ("_value",)

    def __init__(self, value: int) -> None:
        if not isinstance(value, int) or not 1 <= value <= 12:
            raise ValueError(f"value out of range: {value!r}")
        self._value = value

    @property
    def value(self) -> int:
        """The number on the card."""
        return self._value

    def play(self, top_card: "Card") -> None:
        """Announce how this card fares against the top card."""
        if self == top_card:
            print("I just played", self)
        elif self.value == top_card.value:
            print("Dead heat.")
        else:
            print(f"AND THE WINNER IS....{max(self, top_card, key=lambda card: card.value)}")

    def compare_to(self, other: "Card") -> int:
        """Return -1, 0 or 1, by text."""
        mine, theirs = str(self), str(other)
        return (mine > theirs) - (mine < theirs)

    def __lt__(self, other):
        return self.compare_to(other) < 0

    def __eq__(self, other):
        if not isinstance(other, Card):
            return NotImplemented
        return repr(self) == repr(other)

    def __hash__(self):
        return hash(repr(self))

    def __repr__(self):
        return f"{self.__class__.__name__}: {self.value}"
