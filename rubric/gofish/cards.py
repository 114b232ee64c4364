"""The student's own numbers for ranks and suits, and the task's names for the cards: "Ac", "Td", "2s"."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import cycle, product
from textwrap import shorten
from typing import Any

from evenhand.checks import Fault, Work, fail

Face = tuple[Any, Any]  # a rank and a suit, in the student's numbers

FULL = 52
SUITS = {"s": "SPADES", "h": "HEARTS", "d": "DIAMONDS", "c": "CLUBS"}
NAMED_RANKS = {"J": "JACK", "Q": "QUEEN", "K": "KING", "A": "ACE"}
NUMBERS = dict(zip(range(2, 11), "23456789T", strict=True))


def learn(work: Work, constants: dict[str, str], seen: list[Any], letter_of: Callable[[Any], str]) -> dict[Any, str]:
    """Four numbers with their letters: by Card's constants, or by how those `seen` in a deck print. Never a guess."""
    with suppress(Fault):
        letters = {getattr(work.Card, name): letter for letter, name in constants.items()}
        if len(letters) == 4 and (constants is SUITS or letters.keys().isdisjoint(NUMBERS)):
            return letters
    unknown = dict.fromkeys(seen, "") if len(set(seen)) == 4 else {}
    with suppress(Fault):
        letters = {number: letter_of(number) for number in unknown}
        if set(letters.values()) == set(constants):
            return letters
    return unknown


class Cards:
    """The faces of the student's cards. Most checks need only numbers that make a card, whichever card that is."""

    def __init__(self, work: Work, in_a_deck: Sequence[Face]) -> None:
        seen_ranks, seen_suits = [rank for rank, _ in in_a_deck if rank not in NUMBERS], [suit for _, suit in in_a_deck]
        ranks = NUMBERS | learn(work, NAMED_RANKS, seen_ranks, lambda rank: str(work.Card(rank, seen_suits[0]))[:1])
        suits = learn(work, SUITS, seen_suits, lambda suit: str(work.Card(7, suit))[-1:])
        self.suits = list(suits) or [1, 2, 3]  # these are suits whether the student counts from 0 or from 1
        self.all = [(rank, suit) for suit, rank in product(self.suits, ranks)]
        self.names = {
            (rank, suit): ranks[rank] + suits[suit] for rank, suit in self.all if ranks[rank] and suits.get(suit)
        }
        self.samples = list(zip((8, 7, 9, 6), cycle(self.suits)))  # in which a rank cannot be mistaken for a suit

    def name(self, face: Face) -> str:
        return self.names.get(face) or f"(rank {face[0]!r}, suit {face[1]!r})"

    def named(self, faces: Iterable[Face]) -> list[str]:
        return list(map(self.name, faces))

    def spare(self, held: Sequence[Face]) -> Face:
        """A card that is not among those held, if there is one."""
        return next((face for face in (*self.samples[::-1], *self.all) if face not in held), self.samples[0])

    def expect_same(self, found: list[Face], wanted: list[Face], message: str) -> None:
        """Fail unless these are the same cards, in any order."""
        wrong = {"missing": Counter(wanted) - Counter(found), "extra": Counter(found) - Counter(wanted)}
        if parts := [f"{how} {', '.join(self.named(faces.elements()))}" for how, faces in wrong.items() if faces]:
            actual = "; ".join(shorten(part, 70, placeholder=" and more") for part in parts)
            fail(message, expected=f"each of the {len(wanted)} cards once", actual=actual)


def expect_to_link(card: Any, following: Any) -> None:
    card.setNext(following)
    if (found := card.getNext()) != following:
        message = "The next card that comes back is not the one that was set."
        raise Fault(message, expected=following, actual=found, cause="cards cannot be linked")
