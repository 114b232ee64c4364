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


def any_of(passages: list[list[str]], whole_lines: bool) -> re.Pattern[str]:
    """Finds one of these passages of lines, and prefers the longest."""
    one_line = r"^{}\n" if whole_lines else r"^.*{}(?!\d).*\n"
    patterns = (
        "".join(one_line.format(re.escape(line)) for line in lines) for lines in sorted(passages, key=len)[::-1]
    )
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)


class Replay:
    """Asks the student's own cards, so that a fault in compareTo or play is not charged to main as well."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._compare = cache(lambda one, other: one.make(work).compareTo(other.make(work)))
        self._printed = cache(self._play)

    def sorted_orders(self, deck: list[Shown]) -> Iterator[list[Shown]]:
        """The deck sorted by text, as the task says, and by the student's own ordering."""
        yield sorted(deck, key=lambda shown: shown.text)
        if all(shown.cards and shown.cards[0].option for shown in deck):
            try:
                yield sorted(deck, key=cmp_to_key(lambda one, other: self._compare(one.cards[0], other.cards[0])))
            except Fault:
                yield sorted(deck, key=lambda shown: shown.cards[0].value)

    def expected(self, plays: Sequence[Play]) -> list[str]:
        """The lines to show the student as the right ones."""
        return [line for play in plays for line in (self._own_lines(*play) or [by_the_task(*play)[:1]])[0]]

    def left_over(self, lines: list[str], plays: Sequence[Play], *, whole_lines: bool) -> list[str] | None:
        """The lines that remain once each play is found in turn. None if some play is not there."""
        text, skipped = "".join(f"{line}\n" for line in lines), ""
        for play in plays:
            accepted = by_the_task(*play)
            first, _, rest = text.partition("\n")
            if first in accepted:  # the usual case, which needs no replay
                text = rest
            elif found := any_of([*self._own_lines(*play), *([line] for line in accepted)], whole_lines).search(text):
                skipped, text = skipped + text[: found.start()], text[found.end() :]
            else:
                return None
        return (skipped + text).splitlines()

    def _own_lines(self, card: Shown, top: Shown) -> list[list[str]]:
        """What the student's play prints, for each pair of cards that these could be."""
        return self._printed(card.cards, (None,) if card is top else top.cards)

    def _play(self, cards: Sequence[Card], tops: Sequence[Card | None]) -> list[list[str]]:
        """The different things that are printed. Where the top card is None, a card is played on itself."""
        texts = []
        for card, top in product(cards, tops):
            with suppress(Fault):
                if card.option and (top or card).option:
                    made = card.make(self._work)
                    texts.append(tidy(printed(made.play, top.make(self._work) if top else made)))
        return [[line.strip() for line in text.splitlines() if line.strip()] for text in dict.fromkeys(texts)]
