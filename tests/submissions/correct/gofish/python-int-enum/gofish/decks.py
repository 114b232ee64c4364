import itertools
import random
from collections import UserList

from .cards import Card, Rank, Suit


class DeckFullError(Exception):
    pass


class Deck:
    CAPACITY = len(Rank) * len(Suit)

    def __init__(self) -> None:
        self._tail = self._head = None
        self._length = 0
        self._rng = random.Random()
        for rank, suit in itertools.product(Rank, Suit):
            self.add_to_end(rank, suit)

    def __len__(self) -> int:
        return self._length

    def __iter__(self):
        card = self._head
        while card is not None:
            yield card
            card = card.next

    def __repr__(self) -> str:
        return ", ".join(map(repr, self))

    def add_to_end(self, rank: int, suit: int) -> None:
        self._link(self._tail, Card(rank, suit))

    def get(self, index: int) -> Card:
        for position, card in enumerate(self):
            if position == index:
                return card
        raise IndexError(index)

    def remove(self, index: int) -> None:
        gone = self.get(index)
        before = self.get(index - 1) if index else None
        if before is None:
            self._head = gone.next
        else:
            before.next = gone.next
        if gone is self._tail:
            self._tail = before
        gone.next = None
        self._length -= 1

    def insert(self, rank: int, suit: int, index: int) -> None:
        self._link(self.get(index - 1) if index else None, Card(rank, suit))

    def deal(self) -> Card:
        top = self.get(0)
        self.remove(0)
        return top

    def shuffle(self) -> None:
        loose = list(self)
        self._rng.shuffle(loose)
        self._head, self._tail, self._length = None, None, 0
        for card in loose:
            self._link(self._tail, card)

    def contains_duplicates(self) -> bool:
        return len(set(self)) < len(self)

    def _link(self, before, card) -> None:
        if len(self) == self.CAPACITY:
            raise DeckFullError
        if before is None:
            card.next, self._head = self._head, card
        else:
            card.next, before.next = before.next, card
        if before is self._tail:
            self._tail = card
        self._length += 1


class GoFishHand(UserList):
    OPENING_SIZE = 7
