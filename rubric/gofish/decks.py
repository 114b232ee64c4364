"""Preparing decks for a check, and comparing them with what they should hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from evenhand.checks import Fault, Snapshot, Work, either, fail, fields, hint, linked, outline, repeat

from .cards import FULL, Cards
from .routes import Route, face_of, faces_in

Prepared = tuple[Any, list[str]]  # the student's deck, and the names of its cards, top first
Difference = dict[str, Any]  # `expected` and `actual`, as `fail` takes them; empty where all is well

FEWEST = 4  # cards in a new deck, for the other checks to mean anything
SIZE_FROM = {"field": lambda deck, inside: inside["size"], "getter": lambda deck, inside: deck.getSize()}
KEEP_THE_SIZE = "The size is a number of its own. Whatever adds or takes a card has to keep it up, once."


def counts_in_a_field(work: Work) -> bool:
    """Whether Deck has a field for its size. Its name is free, so only a field that some method changes is believed."""
    with suppress(Fault):
        size = outline(work.Deck, "size").plain_name
        return any(size in member.assigns for member in outline(work.Deck).members if member.kind == "method")
    return False


def size_difference(deck: Any, inside: Snapshot, sizes: dict[str, int]) -> Difference:
    """`sizes` has what the field and the getter should say. It is enough that one of them does."""
    difference = {}
    for source, size in sizes.items():
        if (found := SIZE_FROM[source](deck, inside)) == size:
            return {}
        difference = {"expected": size, "actual": found}
    return difference


class Decks:
    """Makes the student's decks, by whichever of their methods work, and reads them."""

    def __init__(self, work: Work, cards: Cards, route: Route) -> None:
        self._work, self._cards, self._route = work, cards, route
        self._unshared: set[Any] = set()
        # A size that is wrong from the start is charged to the constructor. After that it only has to keep up.
        self._size_errors: dict[str, int] = {}
        deck, held = self.full()
        for source in SIZE_FROM if counts_in_a_field(work) else ["getter"]:
            with suppress(Fault):
                if isinstance(size := SIZE_FROM[source](deck, fields(deck)), int):
                    self._size_errors[source] = size - len(held)
        self._can_add = False
        with suppress(Fault):
            self._can_add = all(self._grown(count, [None]) for count in (3, 0))

    def read(self, deck: Any, inside: Snapshot | None = None) -> list[str]:
        return [self._cards.name_of(face) for face in faces_in(deck, inside or fields(deck), self._route)]

    def full(self, at_least: int = 0) -> Prepared:
        """A new deck."""
        deck = self._work.Deck()
        if len(held := self.read(deck)) < max(at_least, FEWEST):
            fail("A new deck holds too few cards.", expected=f"{FULL} cards", actual=held, blocked=True)
        return deck, held

    def holding(self, count: int) -> Prepared:
        """A deck with only its last `count` cards left."""
        return either(lambda: self._shrunk(count, "deal"), lambda: self._shrunk(count, "remove", 0))

    def extended(self, count: int, additions: Sequence[int | None]) -> Prepared:
        """A deck of `count` cards and then the `additions`: a copy of the card at an index or, for None, a new card."""
        return either(lambda: self._grown(count, additions), lambda: self._grown(count, additions, inserting=True))

    def expect(self, deck: Any, held: list[str], after: str) -> None:
        """Fail unless the deck holds these cards, knows its size, and shares neither with other decks."""
        if difference := self._difference(deck, held):
            if difference["expected"] is held:
                fail(f"After {after}, the deck holds the wrong cards.", **difference)
            with hint(KEEP_THE_SIZE):
                fail(f"After {after}, the deck's size is wrong.", **difference)
        if deck not in self._unshared:
            self._work.Deck()
            if difference := self._difference(deck, held):
                with hint("Data that is static belongs to the class, so every deck shares it."):
                    fail("Making a second deck changed the first.", **difference)
            self._unshared.add(deck)

    def expect_full_size(self, deck: Any) -> None:
        if difference := size_difference(deck, fields(deck), dict.fromkeys(self._size_errors, FULL)):
            fail("A new deck has the wrong size.", **difference)

    def expect_to_grow(self, deck: Any, held: list[str], after: str) -> None:
        """Fail unless a card can still be added at the end. If addToEnd never works, nothing is asked."""
        if self._can_add and len(held) < FULL:
            name = self._cards.absent_from(held)
            with hint("If the deck remembers its last card, every method that changes the end has to see to that."):
                deck.addToEnd(*self._cards[name])
                self.expect(deck, [*held, name], f"{after} and then adding {name}")

    def expect_in_turn(self, deck: Any, count: int, fetch: Callable[[int], Any], what: str) -> list[str]:
        """Fail unless `fetch` gives each of the first `count` cards for its index. Returns what the deck held."""
        inside = fields(deck)
        held, nodes = self.read(deck, inside), []
        with suppress(Fault):  # the very card that is linked at an index needs no further look
            nodes = next((nodes for nodes in map(linked, inside.fields.values()) if len(nodes) == len(held)), [])
        for index, name in enumerate(held[:count]):
            card = fetch(index)
            if not (nodes and nodes[index].is_of(card)) and (found := self._name_of(card)) != name:
                fail(f"{what.format(index)} returned the wrong card.", expected=name, actual=found)
        return held

    def _name_of(self, card: Any) -> str:
        face = face_of(fields(card))
        return self._cards.name_of((card.getRank(), card.getSuit()) if None in face else face)

    def _difference(self, deck: Any, held: list[str]) -> Difference:
        """How the deck's cards differ from those `held`, or else its size."""
        inside = fields(deck)
        if (found := self.read(deck, inside)) != held:
            return {"expected": held, "actual": found}
        return size_difference(deck, inside, {source: len(held) + error for source, error in self._size_errors.items()})

    def _shrunk(self, count: int, method: str, *arguments: int) -> Prepared:
        deck, held = self.full(at_least=count)
        surplus = len(held) - count
        repeat(surplus, getattr(deck, method), *arguments)
        return self._prepared(deck, held[surplus:], "a smaller deck, and neither deal nor remove can make one")

    def _grown(self, count: int, additions: Sequence[int | None], *, inserting: bool = False) -> Prepared:
        deck, held = self.holding(count)
        for index in additions:
            name = self._cards.absent_from(held) if index is None else held[index]
            if inserting:
                deck.insert(*self._cards[name], len(held))
            else:
                deck.addToEnd(*self._cards[name])
            held.append(name)
        return self._prepared(deck, held, "cards added, and neither addToEnd nor insert can do that")

    def _prepared(self, deck: Any, held: list[str], need: str) -> Prepared:
        if difference := self._difference(deck, held):
            fail(f"This check needs {need} yet.", **difference, blocked=True)
        return deck, held
