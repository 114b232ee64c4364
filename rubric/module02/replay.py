"""What main should print for its list, given the student's own ordering and play."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cmp_to_key
from itertools import product

from evenhand.checks import Fault, Work, printed

from .cards import DRAWING, just_played, playing, winner
from .transcript import Card, Shown, tidy

Play = tuple[Shown, Shown]  # a card, and the top card


def in_turn(deck: Sequence[Shown]) -> list[Play]:
    """Each card on the one before it, and the first on itself."""
    return list(zip(deck, [deck[0], *deck], strict=False))


def by_the_task(card: Shown, top: Shown) -> list[str]:
    """The task's own lines for a play. There are none for a tie, whose wording is free."""
    lines = []
    for ours, theirs in product(card.cards[:1], top.cards[:1]):
        if ours.kind == theirs.kind == "UnoCard":
            is_playable = ours.value == theirs.value or ours.option == theirs.option
            lines += [playing(card.text) if is_playable else DRAWING]
        elif card.text == top.text:
            lines += just_played(card.text)
        elif ours.value != theirs.value:
            lines += winner((card if ours.value > theirs.value else top).text)
    return lines


class Replay:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._said: dict[tuple[str, str, bool], list[list[str]]] = {}
        self._compared: dict[tuple[Card, Card], int] = {}

    def sorted_orders(self, deck: list[Shown]) -> Iterator[list[Shown]]:
        """By text, as the task says, and by the student's own ordering, which is charged elsewhere."""
        yield sorted(deck, key=lambda each: each.text)
        if all(each.cards and each.cards[0].option for each in deck):
            try:
                yield sorted(deck, key=cmp_to_key(self._compare))
            except Fault:
                yield sorted(deck, key=lambda each: each.cards[0].value)

    def expected(self, plays: Sequence[Play]) -> list[str]:
        return [line for play in plays for line in [*self._own_lines(*play), by_the_task(*play)[:1]][0]]

    def left_over(self, lines: list[str], plays: Sequence[Play], *, whole_lines: bool) -> list[str] | None:
        """The lines that remain once each play is found in turn. None if some play is not there."""
        remaining, others = list(lines), []
        for card, top in plays:
            right = [[line] for line in by_the_task(card, top)]
            if remaining[:1] in right:  # the usual case, which needs no replay
                del remaining[0]
                continue
            readings = [*self._own_lines(card, top), *right] or [[]]
            places = (
                (start, len(reading))
                for start in range(len(remaining) + 1)
                for reading in sorted(readings, key=len, reverse=True)
                if _begins(remaining[start : start + len(reading)], reading, whole_lines)
            )
            if (place := next(places, None)) is None:
                return None
            others += remaining[: place[0]]
            del remaining[: sum(place)]
        return others + remaining

    def _own_lines(self, card: Shown, top: Shown) -> list[list[str]]:
        """What the student's play prints, for each pair of cards that these could be."""
        key = card.text, top.text, card is top
        if key not in self._said:
            said = []
            pairs = zip(card.cards, top.cards, strict=True) if card is top else product(card.cards, top.cards)
            for ours, theirs in pairs:
                if ours.option and theirs.option:
                    with suppress(Fault):
                        made = ours.make(self._work)
                        said.append(tidy(printed(made.play, made if card is top else theirs.make(self._work))))
            self._said[key] = [list(filter(None, map(str.strip, each.splitlines()))) for each in dict.fromkeys(said)]
        return self._said[key]

    def _compare(self, one: Shown, other: Shown) -> int:
        pair = one.cards[0], other.cards[0]
        if pair not in self._compared:
            self._compared[pair] = pair[0].make(self._work).compareTo(pair[1].make(self._work))
        return self._compared[pair]


def _begins(lines: list[str], reading: list[str], whole_lines: bool) -> bool:
    return len(lines) == len(reading) and all(
        wanted.casefold() == line.casefold() if whole_lines else re.search(rf"{re.escape(wanted)}(?!\d)", line, re.I)
        for line, wanted in zip(lines, reading, strict=True)
    )
