"""Preparing the student's decks for a check, and comparing them with the lists of cards that they should hold."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from evenhand.checks import Fault, Snapshot, Work, either, fail, fields, hint, outline, repeat, works

from .cards import FULL, Cards, Face
from .routes import Route, faces_in

Prepared = tuple[Any, list[Face]]  # the student's deck, and its cards, top first
Difference = dict[str, Any]  # `expected` and `actual`, as `fail` takes them; empty where all is well

SIZE_FROM = {"field": lambda deck, inside: inside["size"], "getter": lambda deck, inside: deck.getSize()}
TOO_FEW = "A new deck holds too few cards."
LINK_THEM = "The deck has to refer to its first card, and each card to the next."
KEEP_THE_SIZE = "The size is a number of its own. Whatever adds or takes a card has to keep it up, once."


def counts_in_a_field(work: Work) -> bool:
    """Whether Deck has a field for its size. Its name is free, so only a field that some method changes is believed."""
    size = outline(work.Deck, "size").plain_name
    return any(size in member.assigns for member in outline(work.Deck).members if member.kind == "method")


class Decks:
    """Makes the student's decks, by whichever of their methods work, and reads them."""

    def __init__(self, work: Work, cards: Cards, route: Route) -> None:
        self._work, self._cards, self._route = work, cards, route
        self._by_constants = {face: face for face in cards.all}  # so that a reproduction says Card.KING, and not 13
        self._surplus: dict[str, int] = {}  # by which each source of the size is wrong in a new deck
        deck = work.Deck()
        count = len(self.read(deck, inside := fields(deck)))
        for source in SIZE_FROM if works(counts_in_a_field, work) else ["getter"]:
            with suppress(Fault):
                if isinstance(size := SIZE_FROM[source](deck, inside), int):
                    self._surplus[source] = size - count
        self._can_add = works(self._grown, 3, [None]) and works(self._grown, 0, [None])
        self._may_share = not works(self._outlasts_another)

    def read(self, deck: Any, inside: Snapshot | None = None) -> list[Face]:
        return [self._by_constants.get(face, face) for face in faces_in(deck, inside or fields(deck), self._route)]

    def full(self, at_least: int = 0) -> Prepared:
        """A new deck. With fewer than four cards, no check of it would mean anything."""
        deck = self._work.Deck()
        if len(held := self.read(deck)) < max(at_least, 4):
            names = self._cards.named(held)
            raise Fault(TOO_FEW, expected=f"{FULL} cards", actual=names, hint=LINK_THEM, cause=TOO_FEW)
        return deck, held

    def holding(self, count: int) -> Prepared:
        """A deck with only its last `count` cards left."""
        return either(lambda: self._shrunk(count, "deal"), lambda: self._shrunk(count, "remove", 0))

    def extended(self, count: int, additions: Sequence[int | None]) -> Prepared:
        """A deck of `count` cards and then the `additions`: a copy of the card at an index or, for None, a new card."""
        return either(lambda: self._grown(count, additions), lambda: self._grown(count, additions, inserting=True))

    def expect(self, deck: Any, held: list[Face], after: str) -> None:
        """Fail unless the deck holds these cards, knows its size, and shares neither with other decks."""
        if difference := self._difference(deck, held):
            if isinstance(difference["expected"], list):
                fail(f"After {after}, the deck holds the wrong cards.", **difference)
            with hint(KEEP_THE_SIZE):
                fail(f"After {after}, the deck's size is wrong.", **difference)
        if self._may_share:
            self._work.Deck()
            if difference := self._difference(deck, held):
                with hint("Data that is static belongs to the class, so every deck shares it."):
                    fail("Making a second deck changed the first.", **difference)

    def expect_to_add(self, deck: Any, held: list[Face], when: str = "") -> None:
        held.append(self._cards.spare(held))
        deck.addToEnd(*held[-1])
        self.expect(deck, held, f"adding {self._cards.name(held[-1])} {when}".strip())

    def expect_to_grow(self, deck: Any, held: list[Face], change: str) -> None:
        """Fail unless a card can still be added at the end. If addToEnd never works, nothing is asked."""
        if self._can_add and len(held) < FULL:
            with hint("If the deck remembers its last card, every method that changes the end has to see to that."):
                self.expect_to_add(deck, held, f"to a deck that {change} has changed")

    def wrong_size(self, deck: Any, inside: Snapshot, count: int, *, is_new: bool = False) -> Difference:
        """The size's error, unless its field or its getter is right. One that a new deck has is charged only there."""
        difference = {}
        for source, surplus in self._surplus.items():
            difference = {"expected": count if is_new else count + surplus, "actual": SIZE_FROM[source](deck, inside)}
            if difference["expected"] == difference["actual"]:
                return {}
        return difference

    def _difference(self, deck: Any, held: list[Face]) -> Difference:
        inside = fields(deck)
        if (found := self.read(deck, inside)) != held:
            return {"expected": self._cards.named(held), "actual": self._cards.named(found)}
        return self.wrong_size(deck, inside, len(held))

    def _outlasts_another(self) -> bool:
        deck, held = self.holding(3)
        self._work.Deck()
        return not self._difference(deck, held)

    def _shrunk(self, count: int, method: str, *arguments: int) -> Prepared:
        deck, held = self.full(at_least=count)
        repeat(len(held) - count, getattr(deck, method), *arguments)
        return self._prepared(deck, held[len(held) - count :], "a smaller deck, and neither deal nor remove makes one")

    def _grown(self, count: int, additions: Sequence[int | None], *, inserting: bool = False) -> Prepared:
        deck, held = self.holding(count)
        for index in additions:
            face = self._cards.spare(held) if index is None else held[index]
            if inserting:
                deck.insert(*face, len(held))
            else:
                deck.addToEnd(*face)
            held.append(face)
        return self._prepared(deck, held, "cards added at the end, and no method can do that")

    def _prepared(self, deck: Any, held: list[Face], need: str) -> Prepared:
        if difference := self._difference(deck, held):
            fail(f"This check needs {need} yet.", **difference, blocked=True)
        return deck, held
