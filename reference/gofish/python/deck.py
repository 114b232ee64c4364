"""A deck of cards as a linked list."""

from collections.abc import Iterator
from itertools import combinations, islice
from random import Random
from typing import Final

from card import Card


class Deck:
    """A deck in which each card points to the one below it. Index 0 is the top card.

    Only `insert` and `remove` change the links and the size. Every other change goes through them, so the two cannot
    drift apart.
    """

    MAX_SIZE: Final = 52

    def __init__(self) -> None:
        """Create a full deck, suit by suit, each from ace to king."""
        self._first: Card | None = None
        self._size = 0
        self._random = Random()
        for suit in (Card.SPADES, Card.HEARTS, Card.DIAMONDS, Card.CLUBS):
            for rank in range(Card.ACE, Card.KING + 1):
                self.add_to_end(rank, suit)

    def add_to_end(self, rank: int, suit: int) -> None:
        """Put a new card at the bottom, unless the deck is full."""
        if self._size < Deck.MAX_SIZE:
            self.insert(rank, suit, self._size)

    def get_size(self) -> int:
        """Return how many cards the deck holds."""
        return self._size

    def get(self, index: int) -> Card:
        """Return the card at `index`, found by walking past the cards above it. It stays in the deck."""
        return next(islice(self, index, None))

    def remove(self, index: int) -> None:
        """Take out the card at `index` by linking past it."""
        following = self.get(index).get_next()
        if index == 0:
            self._first = following
        else:
            self.get(index - 1).set_next(following)
        self._size -= 1

    def insert(self, rank: int, suit: int, index: int) -> None:
        """Put a new card in at `index`, from 0 (the top) to the size (the bottom).

        It is linked to the rest of the deck first, or the rest would be lost.
        """
        card = Card(rank, suit)
        if index == 0:
            card.set_next(self._first)
            self._first = card
        else:
            previous = self.get(index - 1)
            card.set_next(previous.get_next())
            previous.set_next(card)
        self._size += 1

    def deal(self) -> Card:
        """Take the top card off a deck that is not empty, and return it."""
        top = self.get(0)
        self.remove(0)
        return top

    def shuffle(self) -> None:
        """Put the cards in a random order, each order as likely as any other.

        Pick one of the cards that have not moved yet, move it to the bottom, and repeat until all have moved.
        """
        for unmoved in range(self._size, 0, -1):
            index = self._random.randrange(unmoved)
            card = self.get(index)
            self.remove(index)
            self.add_to_end(card.get_rank(), card.get_suit())

    def contains_duplicates(self) -> bool:
        """Tell whether any two cards are equal, by trying every pair."""
        return any(card == other for card, other in combinations(self, 2))

    def __iter__(self) -> Iterator[Card]:
        """Follow the links from top to bottom, which lets `for card in deck` work."""
        card = self._first
        while card is not None:
            yield card
            card = card.get_next()

    def __str__(self) -> str:
        """Return the cards from top to bottom, with spaces between them."""
        return " ".join(str(card) for card in self)
