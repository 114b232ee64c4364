"""What main should print for its list, given the student's own ordering and play."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cmp_to_key
from itertools import product

from evenhand.checks import Fault, Work, printed

from .cards import DRAWING, just_played, playing, winner
from .transcript import Card, Shown, tidy

Play = tuple[Shown, Shown]  # a card, and the top card


def in_turn(deck: Sequence[Shown]) -> list[Play]:
    """Each card on the one before it, and the first on itself."""
    return list(zip(deck, [deck[0], *deck], strict=False))


def by_the_task(card: Shown, top: Shown) -> list[str]:
    """The lines that the task accepts for a play. There are none for a tie, whose wording is free."""
    if not card.cards or not top.cards:
        return []
    ours, theirs = card.cards[0], top.cards[0]
    if ours.kind == theirs.kind == "UnoCard":
        return [playing(card.text) if ours.value == theirs.value or ours.option == theirs.option else DRAWING]
    if card.text == top.text:
        return just_played(card.text)
    return [] if ours.value == theirs.value else winner((card if ours.value > theirs.value else top).text)


def is_line(line: str, wanted: str) -> bool:
    return line.casefold() == wanted.casefold()


def is_in_line(line: str, wanted: str) -> bool:
    return bool(re.search(rf"{re.escape(wanted)}(?!\d)", line, re.IGNORECASE))


class Replay:
    """Asks the student's own cards, so that a fault in compareTo or play is not charged to main as well."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._compare = cache(lambda one, other: one.make(work).compareTo(other.make(work)))
        self._texts = cache(self._play_each)

    def sorted_orders(self, deck: list[Shown]) -> Iterator[list[Shown]]:
        """By text, as the task says, and by the student's own ordering."""
        yield sorted(deck, key=lambda shown: shown.text)
        if all(shown.cards and shown.cards[0].option for shown in deck):
            try:
                yield sorted(deck, key=cmp_to_key(lambda one, other: self._compare(one.cards[0], other.cards[0])))
            except Fault:
                yield sorted(deck, key=lambda shown: shown.cards[0].value)

    def expected(self, plays: Sequence[Play]) -> list[str]:
        return [line for play in plays for line in next(self._own_lines(*play), by_the_task(*play)[:1])]

    def left_over(self, lines: list[str], plays: Sequence[Play], *, whole_lines: bool) -> list[str] | None:
        """The lines that remain once each play is found in turn. None if some play is not there."""
        matches = is_line if whole_lines else is_in_line
        remaining, others = list(lines), []
        for card, top in plays:
            right = [[line] for line in by_the_task(card, top)]
            if remaining[:1] in right:  # the usual case, which needs no replay
                del remaining[0]
                continue
            longest_first = sorted([*self._own_lines(card, top), *right], key=len, reverse=True) or [[]]
            for start, wanted in product(range(len(remaining) + 1), longest_first):
                stop = start + len(wanted)
                if stop <= len(remaining) and all(map(matches, remaining[start:stop], wanted)):
                    others += remaining[:start]
                    del remaining[:stop]
                    break
            else:
                return None
        return others + remaining

    def _own_lines(self, card: Shown, top: Shown) -> Iterator[list[str]]:
        """What the student's play prints, for each pair of cards that these could be."""
        for text in self._texts(card.cards, (None,) if card is top else top.cards):
            yield [line.strip() for line in text.splitlines() if line.strip()]

    def _play_each(self, cards: Sequence[Card], tops: Sequence[Card | None]) -> list[str]:
        """The different texts that are printed. Where the top card is None, a card is played on itself."""
        texts = []
        for card, top in product(cards, tops):
            with suppress(Fault):
                if card.option and (top or card).option:
                    made = card.make(self._work)
                    texts.append(tidy(printed(made.play, top.make(self._work) if top else made)))
        return list(dict.fromkeys(texts))
