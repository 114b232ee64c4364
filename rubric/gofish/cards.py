"""The student's own numbers for ranks and suits. Checks name a card as the task does: "Ac", "Td", "2s"."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from evenhand.checks import Fault, Work, fields

Face = tuple[Any, Any]  # a rank and a suit, in the student's numbers

SUITS = {"s": "SPADES", "h": "HEARTS", "d": "DIAMONDS", "c": "CLUBS"}
COURT = {"A": "ACE", "J": "JACK", "Q": "QUEEN", "K": "KING"}
PIPS = {letter: rank for rank, letter in enumerate("23456789T", 2)}


class Cards:
    def __init__(self, work: Work, in_a_deck: Sequence[Face]) -> None:
        self._work = work
        ranks = self._numbers(COURT, 0, [each for each in in_a_deck if each[0] not in PIPS.values()]) | PIPS
        suits = self._numbers(SUITS, 1, in_a_deck)
        self.faces = {rank + suit: (ranks[rank], suits[suit]) for suit in SUITS for rank in "A23456789TJQK"}
        self.all = list(self.faces)
        self._names = {face: name for name, face in reversed(self.faces.items())}

    def __getitem__(self, name: str) -> Face:
        return self.faces[name]

    def make(self, name: str) -> Any:
        return self._work.Card(*self[name])

    def absent_from(self, held: Sequence[str], count: int) -> list[str]:
        """Some cards that are not among `held`, and in which a rank and a suit cannot be mistaken for each other."""
        candidates = dict.fromkeys(self.name_of(self[name]) for name in ("7h", "9d", "6c", "8s", *self.all))
        return [name for name in candidates if name not in held][:count]

    def name_of(self, face: Face) -> str:
        if face not in self._names:
            self._names[face] = f"(rank {face[0]}, suit {face[1]})"
            self.faces[self._names[face]] = face
        return self._names[face]

    def name_of_card(self, card: Any, likely: str | None = None) -> str:
        """Read through the getters or, where those are at fault, from the fields."""
        with suppress(Fault):
            if (card.getRank(), card.getSuit()) == self.faces.get(likely or ""):
                return str(likely)
        own = fields(card)
        has_fields = own["rank"] is not None and own["suit"] is not None
        return self.name_of((own["rank"], own["suit"]) if has_fields else (card.getRank(), card.getSuit()))

    def _numbers(self, constants: dict[str, str], part: int, in_a_deck: Sequence[Face]) -> dict[str, Any]:
        """The constants' values. Where those are missing or clash, what the student's deck uses."""
        declared = None
        with suppress(Fault):
            declared = {letter: getattr(self._work.Card, name) for letter, name in constants.items()}
            if len(set(declared.values()) - set(PIPS.values() if constants is COURT else ())) == len(constants):
                return declared
        examples = {face[part]: face for face in in_a_deck}
        if len(examples) != len(constants):
            return declared or dict(zip(constants, (1, 11, 12, 13) if constants is COURT else range(4), strict=True))
        with suppress(Fault, IndexError):
            shown = {str(self._work.Card(*face))[-part]: number for number, face in examples.items()}
            if shown.keys() == constants.keys():
                return shown
        letters = "JQKA" if constants is COURT and 1 not in examples else constants
        return dict(zip(letters, sorted(examples, key=str) if part else examples, strict=True))
