"""Preparing decks and looking into them, by whichever route works, so that one faulty method fails no other."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from evenhand.checks import Fault, Snapshot, Work, either, fail, fields, hint, repeat

from .cards import Cards, Face

Route = Callable[[Any, Snapshot], list[Face]]  # from a deck and its fields to its cards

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


def _by_links(head: str, deck: Any, inside: Snapshot) -> list[Face]:
    links = chain(inside.fields.get(head))
    if links and following(links[-1]) in links:
        with hint("Some card's `next` points back to an earlier card. The last card's `next` has to point nowhere."):
            fail("The cards are linked in a circle.", expected="a list that ends", actual=f"a circle of {len(links)}")
    return [(each["rank"], each["suit"]) for each in links]


def _by_index(deck: Any, inside: Snapshot) -> list[Face]:
    cards = [deck.get(index) for index in range(min(deck.getSize(), _LONGEST_WALK))]
    return [(card.getRank(), card.getSuit()) for card in cards]


def _by_list(name: str, deck: Any, inside: Snapshot) -> list[Face]:
    return [(each["rank"], each["suit"]) for each in inside.fields.get(name) or () if isinstance(each, Snapshot)]


def best_route(work: Work) -> tuple[Route, list[Face]]:
    """The way of reading a deck that makes most sense of a new one, and the cards that it finds there."""
    deck = work.Deck()
    inside = fields(deck)
    routes: list[Route] = [
        *(partial(_by_links, name) for name, value in inside.fields.items() if isinstance(value, Snapshot)),
        *(partial(_by_list, name) for name, value in inside.fields.items() if isinstance(value, list)),
        _by_index,
    ]
    readings, faults = [], []
    for route in routes:
        try:
            faces = route(deck, inside)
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
    def __init__(self, work: Work, cards: Cards, route: Route) -> None:
        self._work, self._cards, self._route = work, cards, route
        self._unshared: set[Any] = set()
        deck = work.Deck()
        inside = fields(deck)
        length = len(route(deck, inside))
        # A size that is wrong from the start is charged there. Afterwards it has only to keep up.
        sizes = {name: each for name, each in inside.fields.items() if type(each) is int and _A_SIZE.match(name)}
        self._field_offsets = {name: size - length for name, size in sizes.items()}
        self._getter_offset = None
        with suppress(Fault):
            self._getter_offset = deck.getSize() - length
        self._can_add = False  # whether addToEnd works, also on an emptied deck
        with suppress(Fault):
            self._can_add = bool(self._grown(3, [None]) and self._grown(0, [None]))

    def read(self, deck: Any, inside: Snapshot | None = None) -> list[str]:
        return [self._cards.name_of(face) for face in self._route(deck, inside or fields(deck))]

    def expect_in_turn(self, deck: Any, count: int, fetch: Callable[[int], Any], what: str) -> list[str]:
        """Fail unless `fetch` gives each of the first `count` cards for its index. Returns what the deck held."""
        inside = fields(deck)
        held = self.read(deck, inside)
        chains = [each for each in map(chain, inside.fields.values()) if len(each) == len(held)]
        for index, name in enumerate(held[:count]):
            card = fetch(index)
            is_that_link = any(links[index].is_of(card) for links in chains)
            if not is_that_link and (found := self._cards.name_of_card(card, name)) != name:
                fail(f"{what.format(index)} returned the wrong card.", expected=name, actual=found)
        return held

    def look_at(self, deck: Any, *, since_new: bool = True) -> tuple[list[str], int]:
        """A deck's cards, and the size that it claims: in a field or, if that is wrong, through its getter."""
        inside = fields(deck)
        held = self.read(deck, inside)
        numbers = [(inside.fields.get(name), offset) for name, offset in self._field_offsets.items()]
        sizes = [size - offset * since_new for size, offset in numbers if isinstance(size, int)]
        if len(held) not in sizes and self._getter_offset is not None:
            sizes.insert(0, deck.getSize() - self._getter_offset * since_new)
        return held, len(held) if len(held) in sizes or not sizes else sizes[0]

    def expect(self, deck: Any, cards: list[str], after: str) -> None:
        """Fail unless the deck holds these cards, knows its size, and shares neither with other decks."""
        found, size = self.look_at(deck)
        if found != cards:
            fail(f"After {after}, the deck holds the wrong cards.", expected=cards, actual=found)
        if size != len(cards):
            with hint("The size is a number of its own. Whatever adds or takes a card has to keep it up, just once."):
                fail(f"After {after}, the deck's size is wrong.", expected=len(cards), actual=size)
        if deck not in self._unshared:
            self._work.Deck()
            if (seen := self.look_at(deck)) != (cards, size):
                with hint("Data that is static belongs to the class, so every deck shares it."):
                    expected, actual = (size, seen[1]) if seen[0] == cards else (cards, seen[0])
                    fail("Making a second deck changed the first.", expected=expected, actual=actual)
            self._unshared.add(deck)

    def expect_to_grow(self, deck: Any, cards: list[str], after: str) -> None:
        """A deck that keeps track of its last card has to keep that up. If addToEnd is at fault, nothing is asked."""
        if self._can_add and len(cards) < FULL:
            name = [*self._cards.absent_from(cards, 1), "7h"][0]
            with hint("If the deck remembers its last card, every method that changes the end has to see to that."):
                deck.addToEnd(*self._cards[name])
                self.expect(deck, [*cards, name], f"{after} and then adding {name}")

    def full(self) -> tuple[Any, list[str]]:
        """A new deck, and its cards."""
        deck = self._work.Deck()
        if not (cards := self.read(deck)):
            fail("A new deck holds no cards.", expected=f"{FULL} cards", actual="none", blocked=True)
        return deck, cards

    def holding(self, count: int) -> tuple[Any, list[str]]:
        """A deck with only its last `count` cards left, and those cards."""
        return either(partial(self._shrunk, count), partial(self._shrunk, count, removing=True))

    def extended(self, count: int, additions: Sequence[int | None]) -> tuple[Any, list[str]]:
        """A deck of `count` cards and then the `additions`: a copy of the card at an index or, for None, a new card."""
        return either(partial(self._grown, count, additions), partial(self._grown, count, additions, inserting=True))

    def _shrunk(self, count: int, *, removing: bool = False) -> tuple[Any, list[str]]:
        deck, cards = self.full()
        surplus = max(0, len(cards) - count)
        if removing:
            repeat(surplus, deck.remove, 0)
        else:
            repeat(surplus, deck.deal)
        return self._prepared(deck, cards[surplus:], "a smaller deck, and neither deal nor remove can make one")

    def _grown(self, count: int, additions: Sequence[int | None], *, inserting: bool = False) -> tuple[Any, list[str]]:
        deck, cards = self.holding(count)
        for index in additions:
            name = self._cards.absent_from(cards, 1)[0] if index is None else cards[index % len(cards)]
            if inserting:
                deck.insert(*self._cards[name], len(cards))
            else:
                deck.addToEnd(*self._cards[name])
            cards.append(name)
        return self._prepared(deck, cards, "cards added, and neither addToEnd nor insert can do that")

    def _prepared(self, deck: Any, cards: list[str], need: str) -> tuple[Any, list[str]]:
        found, size = self.look_at(deck)
        if (found, size) != (cards, len(cards)):
            expected, actual = (len(cards), size) if found == cards else (cards, found)
            fail(f"This check needs {need} yet.", expected=expected, actual=actual, blocked=True)
        return deck, cards
