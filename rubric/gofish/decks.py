"""Preparing decks for a check, and comparing them with what they should hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from evenhand.checks import Fault, Snapshot, Work, either, fail, fields, hint, linked, outline, repeat

from .cards import Cards
from .routes import FULL, Route, face_of

FEWEST = 4  # cards in a new deck, for the other checks to mean anything


def _size_difference(deck: Any, inside: Snapshot, expected: dict[str, int]) -> tuple[int, Any] | None:
    """The size that was expected and the one found, unless either the "field" or the "getter" has it right."""
    difference = None
    for source, size in expected.items():
        found = inside["size"] if source == "field" else deck.getSize()
        if found == size:
            return None
        difference = size, found
    return difference


class Decks:
    """Gives each deck with the names of its cards, top first."""

    def __init__(self, work: Work, cards: Cards, route: Route) -> None:
        self._work, self._cards, self._route = work, cards, route
        self._unshared: set[Any] = set()
        # A size that is wrong from the start is charged to the constructor. After that it only has to keep up.
        self._size_errors: dict[str, int] = {}
        deck, held = self.full()
        for source in ("field", "getter") if self._counts_in_a_field() else ("getter",):
            with suppress(Fault):
                if isinstance(size := fields(deck)["size"] if source == "field" else deck.getSize(), int):
                    self._size_errors[source] = size - len(held)
        self._can_add = False
        with suppress(Fault):
            self._grown(3, [None])
            self._grown(0, [None])
            self._can_add = True

    def read(self, deck: Any, inside: Snapshot | None = None) -> list[str]:
        return [self._cards.name_of(face) for face in self._route(deck, inside or fields(deck))]

    def full(self) -> tuple[Any, list[str]]:
        """A new deck."""
        deck = self._work.Deck()
        if len(held := self.read(deck)) < FEWEST:
            fail("A new deck holds too few cards.", expected=f"{FULL} cards", actual=held, blocked=True)
        return deck, held

    def holding(self, count: int) -> tuple[Any, list[str]]:
        """A deck with only its last `count` cards left."""
        return either(partial(self._shrunk, count), partial(self._shrunk, count, removing=True))

    def extended(self, count: int, additions: Sequence[int | None]) -> tuple[Any, list[str]]:
        """A deck of `count` cards and then the `additions`: a copy of the card at an index or, for None, a new card."""
        return either(partial(self._grown, count, additions), partial(self._grown, count, additions, inserting=True))

    def expect(self, deck: Any, held: list[str], after: str) -> None:
        """Fail unless the deck holds these cards, knows its size, and shares neither with other decks."""
        match self._difference(deck, held):
            case list(expected), actual:
                fail(f"After {after}, the deck holds the wrong cards.", expected=expected, actual=actual)
            case expected, actual:
                with hint("The size is a number of its own. Whatever adds or takes a card has to keep it up, once."):
                    fail(f"After {after}, the deck's size is wrong.", expected=expected, actual=actual)
        if deck not in self._unshared:
            self._work.Deck()
            if difference := self._difference(deck, held):
                with hint("Data that is static belongs to the class, so every deck shares it."):
                    fail("Making a second deck changed the first.", expected=difference[0], actual=difference[1])
            self._unshared.add(deck)

    def expect_full_size(self, deck: Any) -> None:
        if difference := _size_difference(deck, fields(deck), dict.fromkeys(self._size_errors, FULL)):
            fail("A new deck has the wrong size.", expected=difference[0], actual=difference[1])

    def expect_to_grow(self, deck: Any, held: list[str], after: str) -> None:
        """A deck that keeps track of its last card has to keep that up. If addToEnd is at fault, nothing is asked."""
        if self._can_add and len(held) < FULL:
            name = self._cards.absent_from(held)
            with hint("If the deck remembers its last card, every method that changes the end has to see to that."):
                deck.addToEnd(*self._cards[name])
                self.expect(deck, [*held, name], f"{after} and then adding {name}")

    def expect_in_turn(self, deck: Any, count: int, fetch: Callable[[int], Any], what: str) -> list[str]:
        """Fail unless `fetch` gives each of the first `count` cards for its index. Returns what the deck held."""
        inside = fields(deck)
        held, nodes = self.read(deck, inside), []
        with suppress(Fault):
            nodes = next((nodes for nodes in map(linked, inside.fields.values()) if len(nodes) == len(held)), [])
        for index, name in enumerate(held[:count]):
            card = fetch(index)
            if not (nodes and nodes[index].is_of(card)) and (found := self._name_of(card)) != name:
                fail(f"{what.format(index)} returned the wrong card.", expected=name, actual=found)
        return held

    def _name_of(self, card: Any) -> str:
        face = face_of(fields(card))
        return self._cards.name_of((card.getRank(), card.getSuit()) if None in face else face)

    def _counts_in_a_field(self) -> bool:
        """The size's name is free, so the field that was matched is believed only if some method changes it."""
        with suppress(Fault):
            size = outline(self._work.Deck, "size").plain_name
            return any(size in member.assigns for member in outline(self._work.Deck).members if member.kind == "method")
        return False

    def _difference(self, deck: Any, held: list[str]) -> tuple[Any, Any] | None:
        """What was expected and found: the cards, or else the size."""
        inside = fields(deck)
        if (found := self.read(deck, inside)) != held:
            return held, found
        return _size_difference(deck, inside, {source: len(held) + n for source, n in self._size_errors.items()})

    def _shrunk(self, count: int, *, removing: bool = False) -> tuple[Any, list[str]]:
        deck, held = self.full()
        if (surplus := len(held) - count) < 0:
            fail("A new deck holds too few cards.", expected=f"{FULL} cards", actual=held, blocked=True)
        if removing:
            repeat(surplus, deck.remove, 0)
        else:
            repeat(surplus, deck.deal)
        return self._prepared(deck, held[surplus:], "a smaller deck, and neither deal nor remove can make one")

    def _grown(self, count: int, additions: Sequence[int | None], *, inserting: bool = False) -> tuple[Any, list[str]]:
        deck, held = self.holding(count)
        for index in additions:
            name = self._cards.absent_from(held) if index is None else held[index]
            if inserting:
                deck.insert(*self._cards[name], len(held))
            else:
                deck.addToEnd(*self._cards[name])
            held.append(name)
        return self._prepared(deck, held, "cards added, and neither addToEnd nor insert can do that")

    def _prepared(self, deck: Any, held: list[str], need: str) -> tuple[Any, list[str]]:
        if difference := self._difference(deck, held):
            fail(f"This check needs {need} yet.", expected=difference[0], actual=difference[1], blocked=True)
        return deck, held
