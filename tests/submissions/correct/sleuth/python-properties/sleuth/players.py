from collections.abc import Iterable

from .cards import Card
from .enums import Colour, Shape


class Player:
    HAND_SIZE = 3

    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards = frozenset(cards)
        if len(self) != self.HAND_SIZE:
            raise ValueError("a hand is three different cards")

    def __len__(self) -> int:
        return len(self._cards)

    def _count(self, **wanted) -> int:
        return sum(all(getattr(card, name) == value for name, value in wanted.items()) for card in self._cards)

    def how_many_colour(self, colour: Colour) -> int:
        return self._count(colour=colour)

    def how_many_shape(self, shape: Shape) -> int:
        return self._count(shape=shape)

    def how_many_number(self, number: int) -> int:
        return self._count(number=number)

    def how_many_colour_number(self, colour: Colour, number: int) -> int:
        return self._count(colour=colour, number=number)

    def how_many_colour_shape(self, colour: Colour, shape: Shape) -> int:
        return self._count(colour=colour, shape=shape)

    def how_many_shape_number(self, shape: Shape, number: int) -> int:
        return self._count(shape=shape, number=number)

    def has_card(self, card: Card) -> bool:
        return card in self._cards
