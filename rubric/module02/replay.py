"""What main should print for its list: by the task, or by the student's own ordering and play."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cmp_to_key
from itertools import product, starmap
from typing import Any

from evenhand.checks import Fault, Run, Work, either, expect_in_order, printed

from .cards import DRAWING, just_played, uno, winner
from .transcript import Card, Shown, tidy

Plays = list[tuple[Shown, Shown]]  # each card, with its top card


def by_the_task(card: Shown, top: Shown) -> list[str]:
    """The wordings that the task accepts for a play. That of a tie is free, so there nothing is demanded."""
    if not card.cards or not top.cards:
        return [""]
    ours, theirs = card.cards[0], top.cards[0]
    if ours.kind == theirs.kind == uno:
        return [f"Playing {card.text}" if ours.value == theirs.value or ours.option == theirs.option else DRAWING]
    if ours.value != theirs.value:
        return winner((card if ours.value > theirs.value else top).text)
    return just_played(card.text) if card.text == top.text else ["", *just_played(card.text)]


class Replay:
    """Asks the student's own cards, so that a fault in compareTo or play is not charged to main as well."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._compare = cache(lambda one, other: self._make(one).compareTo(self._make(other)))
        self._play = cache(self._play)

    def sorted_orders(self, deck: list[Shown]) -> Iterator[list[Shown]]:
        """The deck sorted by text, as the task says, and by the student's own ordering."""
        yield sorted(deck, key=lambda shown: shown.text)
        if all(shown.cards and shown.cards[0].option for shown in deck):
            own = cmp_to_key(lambda one, other: self._compare(one.cards[0], other.cards[0]))
            yield either(lambda: sorted(deck, key=own), lambda: sorted(deck, key=lambda shown: shown.cards[0].value))

    def leftovers(self, run: Run, loops: Iterable[Plays]) -> Iterator[str]:
        """For each of these loops that the run shows, what else it printed."""
        for plays in loops if run.lines else ():
            for wordings in by_the_task, self.by_the_student:
                with suppress(Fault):
                    yield expect_in_order(run, starmap(wordings, plays))

    def by_the_student(self, card: Shown, top: Shown) -> list[str]:
        """What the student's play prints, for each pair of cards that these could be."""
        pairs = product(card.cards, [None] if card is top else top.cards)
        return [text for pair in pairs if (text := self._play(*pair)) is not None] or by_the_task(card, top)

    def _play(self, card: Card, top: Card | None) -> str | None:
        """With no top card, a card is played on itself."""
        with suppress(Fault):
            if card.option and (top or card).option:
                made = self._make(card)
                return tidy(printed(made.play, self._make(top) if top else made))
        return None

    def _make(self, card: Card) -> Any:
        return getattr(self._work, card.kind.name)(card.value, card.option)
