from enum import IntEnum


class Suit(IntEnum):
    CLUBS = 1
    DIAMONDS = 2
    HEARTS = 3
    SPADES = 4


class Rank(IntEnum):
    TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN = range(2, 11)
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14


class Card:
    __slots__ = ("_next", "_rank", "_suit")

    def __init__(self, rank: int, suit: int) -> None:
        self._rank = Rank(rank)
        self._suit = Suit(suit)
        self._next = None

    @property
    def rank(self) -> Rank:
        return self._rank

    @property
    def suit(self) -> Suit:
        return self._suit

    @property
    def next(self) -> "Card | None":
        return self._next

    @next.setter
    def next(self, card: "Card | None") -> None:
        if card is not None and not isinstance(card, Card):
            raise TypeError(f"not a card: {card!r}")
        self._next = card

    def __eq__(self, other):
        if type(other) is not type(self):
            return NotImplemented
        return (self.rank, self.suit) == (other.rank, other.suit)

    def __hash__(self):
        return hash((self.rank, self.suit))

    def __repr__(self):
        rank = self.rank.value if self.rank < Rank.TEN else self.rank.name[0]
        return f"{rank}{self.suit.name[0].lower()}"
