"""Preparing decks and looking into them, by whichever route works, so that one faulty method fails no other."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from evenhand.checks import Fault, Snapshot, Work, either, fail, fields, hint

from .cards import Cards, Face

FULL = 52
_LONGEST_WALK = 120
_A_SIZE = re.compile(r"(?!.*(max|full|limit|capacity|[A-Z]{2})).*(?i:size|count|num|len|total|left|cards|\b_?n$)")


def chain(head: Any) -> list[Snapshot]:
    """The objects that are linked from `head`, up to the first repeat."""
    links: dict[Snapshot, None] = {}
    while isinstance(head, Snapshot) and head.is_students and head not in links:
        links[head] = None
        head = following(head)
    return list(links)


def following(link: Snapshot) -> Any:
    if "next" in link.fields:
        return link["next"]
    alike = (each for each in link.fields.values() if isinstance(each, Snapshot) and each.type == link.type)
    return link["next"] or next(alike, None)


def _by_links(head: str, deck: Any) -> list[Face]:
    links = chain(fields(deck).fields.get(head))
    if links and following(links[-1]) in links:
        with hint("Some card's `next` points back to an earlier card. The last card's `next` has to point nowhere."):
            fail("The cards are linked in a circle.", expected="a list that ends", actual=f"a circle of {len(links)}")
    return [(each["rank"], each["suit"]) for each in links]


def _by_index(deck: Any) -> list[Face]:
    cards = [deck.get(index) for index in range(min(deck.getSize(), _LONGEST_WALK))]
    return [(card.getRank(), card.getSuit()) for card in cards]


def _by_list(name: str, deck: Any) -> list[Face]:
    return [(each["rank"], each["suit"]) for each in fields(deck).fields.get(name) or () if isinstance(each, Snapshot)]


def best_route(work: Work) -> tuple[Callable[[Any], list[Face]], list[Face]]:
    """The way of reading a deck that makes most sense of a new one, and the cards that it finds there."""
    own = fields(work.Deck()).fields
    routes: list[Callable[[Any], list[Face]]] = [
        *(partial(_by_links, name) for name, value in own.items() if isinstance(value, Snapshot)),
        *(partial(_by_list, name) for name, value in own.items() if isinstance(value, list)),
        _by_index,
    ]
    readings, faults = [], []
    for route in routes:
        try:
            faces = route(work.Deck())
        except Fault as fault:
            faults.append(fault)
            continue
        if faces and all(isinstance(part, int | str) for face in faces for part in face):
            readings.append((route, faces))
            if len(faces) == FULL:
                return route, faces
    if not readings and faults:
        raise faults[0]
    if not readings:
        fail("A new deck holds no cards.", expected=f"{FULL} cards", actual="none")
    return max(readings, key=lambda reading: len(reading[1]))


class Decks:
    def __init__(self, work: Work, cards: Cards, route: Callable[[Any], list[Face]]) -> None:
        self._work, self._cards, self._route = work, cards, route
        deck = work.Deck()
        length, numbers = len(route(deck)), self._size_fields(deck)
        # A size that is wrong from the start is charged there. Afterwards it has only to keep up.
        self._field_offsets = {name: size - length for name, size in numbers.items()}
        self._getter_offset = None
        with suppress(Fault):
            self._getter_offset = deck.getSize() - length
        self.can_add = False  # whether addToEnd works, also on an emptied deck
        with suppress(Fault):
            self.can_add = bool(self._grown(3, [None]) and self._grown(0, [None]))

    def read(self, deck: Any) -> list[str]:
        return [self._cards.name_of(face) for face in self._route(deck)]

    def size_of(self, deck: Any, likely: int, *, since_new: bool = True) -> int:
        """The size that the deck claims, in a field or through its getter."""
        numbers = self._size_fields(deck)
        sizes = [numbers[name] - offset * since_new for name, offset in self._field_offsets.items() if name in numbers]
        if likely not in sizes and self._getter_offset is not None:
            sizes.insert(0, deck.getSize() - self._getter_offset * since_new)
        return likely if likely in sizes or not sizes else sizes[0]

    def expect(self, deck: Any, cards: Sequence[str], after: str) -> None:
        """Fail unless the deck holds these cards, knows its size, and is its own."""
        if (found := self.read(deck)) != list(cards):
            fail(f"After {after}, the deck holds the wrong cards.", expected=list(cards), actual=found)
        if (size := self.size_of(deck, len(cards))) != len(cards):
            with hint("The size is a number of its own. Whatever adds or takes a card has to keep it up, just once."):
                fail(f"After {after}, the deck's size is wrong.", expected=len(cards), actual=size)
        self.expect_unshared(deck, cards)

    def expect_unshared(self, deck: Any, cards: Sequence[str]) -> None:
        self._work.Deck()
        if (found := self.read(deck)) != list(cards) or self.size_of(deck, len(cards)) != len(cards):
            with hint("Data that belongs to the class, rather than to each object, is shared by every deck."):
                fail("Making a second deck changed the first.", expected=list(cards), actual=found)

    def full(self) -> tuple[Any, list[str]]:
        """A new deck, and its cards."""
        deck = self._work.Deck()
        return deck, self.read(deck)

    def holding(self, count: int) -> tuple[Any, list[str]]:
        """A deck with only its last `count` cards left, and those cards."""

        def shrunk(take: Callable[[Any], Any]) -> tuple[Any, list[str]]:
            deck, cards = self.full()
            for _ in cards[count:]:
                take(deck)
            left = cards[max(0, len(cards) - count) :]
            if (found := self.read(deck)) != left or self.size_of(deck, len(left)) != len(left):
                message = "This check needs a smaller deck, and neither deal nor remove can make one yet."
                fail(message, expected=left, actual=found, blocked=True)
            return deck, left

        return either(partial(shrunk, lambda deck: deck.deal()), partial(shrunk, lambda deck: deck.remove(0)))

    def extended(self, count: int, additions: Sequence[int | None]) -> tuple[Any, list[str]]:
        """A deck of `count` cards and then the `additions`: a copy of the card at an index or, for None, a new card."""
        return either(partial(self._grown, count, additions), partial(self._grown, count, additions, inserting=True))

    def _grown(self, count: int, additions: Sequence[int | None], *, inserting: bool = False) -> tuple[Any, list[str]]:
        deck, cards = self.holding(count)
        for index in additions:
            name = self._cards.absent_from(cards, 1)[0] if index is None else cards[index % len(cards)]
            if inserting:
                deck.insert(*self._cards[name], len(cards))
            else:
                deck.addToEnd(*self._cards[name])
            cards.append(name)
        if (found := self.read(deck)) != cards or self.size_of(deck, len(cards)) != len(cards):
            message = "This check has to add cards, and neither addToEnd nor insert can do that yet."
            fail(message, expected=cards, actual=found, blocked=True)
        return deck, cards

    @staticmethod
    def _size_fields(deck: Any) -> dict[str, int]:
        return {name: each for name, each in fields(deck).fields.items() if type(each) is int and _A_SIZE.match(name)}
