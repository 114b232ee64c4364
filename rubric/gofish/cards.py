"""The student's own numbers for ranks and suits. Checks name a card as the task does: "Ac", "Td", "2s"."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

from evenhand.checks import Fault, Work, answers, fail

Face = tuple[Any, Any]  # a rank and a suit, in the student's numbers

FULL = 52
SUITS = {"s": "SPADES", "h": "HEARTS", "d": "DIAMONDS", "c": "CLUBS"}
NAMED_RANKS = {"A": "ACE", "J": "JACK", "Q": "QUEEN", "K": "KING"}
NUMBERS = dict(zip("23456789T", range(2, 11), strict=True))
_ALWAYS_SUITS = (1, 2, 3)  # whether the student counts from 0 or from 1


class Cards:
    """Makes cards by name. A card whose numbers are in doubt is named by them instead: "(rank 7, suit 2)"."""

    def __init__(self, work: Work, in_a_deck: Sequence[Face]) -> None:
        self._work = work
        deck_suits = list(dict.fromkeys(suit for _, suit in in_a_deck))
        deck_ranks = list(dict.fromkeys(rank for rank, _ in in_a_deck if rank not in NUMBERS.values()))
        suits = self._learn(SUITS, deck_suits, lambda suit: str(work.Card(7, suit))[-1:])
        ranks = self._learn(NAMED_RANKS, deck_ranks, lambda rank: str(work.Card(rank, deck_suits[0]))[:1])
        ranks = NUMBERS | {letter: rank for letter, rank in ranks.items() if rank not in NUMBERS.values()}
        self._faces = {rank + suit: (ranks[rank], suits[suit]) for suit in suits for rank in ranks}
        self._names = {face: name for name, face in self._faces.items()}

        # Most checks need only numbers that make a card, whichever card that is.
        self.suits = _all_four(suits.values(), deck_suits) or list(_ALWAYS_SUITS)
        named_ranks = _all_four((ranks[letter] for letter in NAMED_RANKS if letter in ranks), deck_ranks)
        self.ranks = [*named_ranks[:1], *NUMBERS.values(), *named_ranks[1:]]
        self.all = [self.name_of((rank, suit)) for suit in self.suits for rank in self.ranks]
        # In these, a rank cannot be mistaken for a suit.
        self.samples = [self.name_of(face) for face in zip((8, 7, 9, 6), cycle(self.suits))]

    def __getitem__(self, name: str) -> Face:
        if name not in self._faces:
            fail("This check needs Card's eight constants, all different, to tell which card is which.", blocked=True)
        return self._faces[name]

    def make(self, name: str) -> Any:
        return self._work.Card(*self[name])

    def make_all(self, names: Iterable[str]) -> list[Any]:
        return [card for _, card in answers(self._work.Card, (self[name] for name in names))]

    def name_of(self, face: Face) -> str:
        if face not in self._names:
            self._names[face] = name = f"(rank {face[0]!r}, suit {face[1]!r})"
            self._faces[name] = face
        return self._names[face]

    def absent_from(self, held: Sequence[str]) -> str:
        """A card that is not among those held, if there is one."""
        return next((name for name in (*self.samples[::-1], *self.all) if name not in held), self.samples[0])

    def _learn(
        self, constants: dict[str, str], in_a_deck: list[Any], letter_of: Callable[[Any], str]
    ) -> dict[str, Any]:
        """The number for each letter: from the constants, or else from how the cards of a deck print. Never a guess."""
        with suppress(Fault):
            declared = {letter: getattr(self._work.Card, name) for letter, name in constants.items()}
            if len(set(declared.values())) == len(constants):
                return declared
        with suppress(Fault):
            if len(in_a_deck) == len(constants):
                printed = {letter_of(number): number for number in in_a_deck}
                if printed.keys() == constants.keys():
                    return {letter: printed[letter] for letter in constants}
        return {}


def _all_four(*sources: Iterable[Any]) -> list[Any]:
    """The first source that has exactly four numbers, if any has."""
    return next((numbers for numbers in map(list, sources) if len(numbers) == 4), [])


def expect_to_link(card: Any, following: Any) -> None:
    card.setNext(following)
    if (found := card.getNext()) != following:
        message = "The next card that comes back is not the one that was set."
        raise Fault(message, expected=following, actual=found, cause="cards cannot be linked")
