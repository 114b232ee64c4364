"""Reading what main printed, through the student's own toString."""

import re
from functools import cache
from typing import Any, NamedTuple

from evenhand.checks import Fault, Option, Run, Work, without_addresses

from .cards import DRAWING, MESSAGES, VALUES

DECK_SIZE = 20
KINDS = "UnoCard", "PokerCard"
_FEWEST_IN_A_LIST = 5
_MOST_VALUES = 120
# Where play leaves out a line break, the next message follows at once. That is no fault of main.
_RUN_TOGETHER = re.compile(rf"(?<=[^\s:.)\]-])(?={MESSAGES}|Playing |{DRAWING}|IT'S A TIE)")


class Card(NamedTuple):
    """What a card is made from."""

    kind: str  # "UnoCard" or "PokerCard"
    value: int
    option: Option | None  # None for a color or suit that the task does not have

    def make(self, work: Work) -> Any:
        return getattr(work, self.kind)(self.value, self.option)


class Shown(NamedTuple):
    """A card in the output. Where its text hides something, it could be any of several."""

    text: str
    cards: tuple[Card, ...]


class Game(NamedTuple):
    """One run of main, split into its lists of cards and its other lines."""

    run: Run
    lists: list[list[Shown]]
    lines: list[str]

    @property
    def deck(self) -> list[Shown]:
        return self.lists[-1]

    @property
    def listed(self) -> str:
        return f"[{', '.join(shown.text for shown in self.deck)}]"


def tidy(text: str) -> str:
    return without_addresses(text).replace("\ufe0f", "")  # the mark that makes a suit an emoji


class Reader:
    """Knows the text that the student's classes give each card, and finds those cards in the output."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._cards: dict[str, list[Card]] = {}  # by their text
        self._stems: dict[str, Card] = {}  # by their text without its color or suit
        self._learnt: set[int] = set()
        self._split_once = cache(self._split)  # every check reads the same runs
        faults = [fault for value in VALUES for fault in self._learn(value)]
        if len({card.kind for cards in self._cards.values() for card in cards}) < 2 and faults:
            raise faults[0]
        known = {_any_number(text) + r"(?!\d)" for text in self._cards if text}
        foreign = {_any_number(stem) + r"[^\s\d,'\"\]]+" for stem in self._stems}
        self.card_pattern = re.compile("|".join([*sorted(known, key=len, reverse=True), *foreign]) or "(?!)", re.I)

    def read(self, run: Run) -> Game:
        """The game in a run's output. Fails the check where that has no list of cards."""
        lists, lines = self._split_once(run.text)
        if not lists:
            run.lacks("the list of cards", of_objects=True)
        return Game(run, lists, lines)

    def _split(self, text: str) -> tuple[list[list[Shown]], list[str]]:
        """The lists and the other lines. A list is a long row of cards with no word or closing bracket among them."""
        text = tidy(text)
        rows: list[list[re.Match[str]]] = []
        for found in self.card_pattern.finditer(text):
            if rows and not re.search(r"[^\W\d]|\]", text[rows[-1][-1].end() : found.start()]):
                rows[-1].append(found)
            else:
                rows.append([found])
        long = [row for row in rows if len(row) >= _FEWEST_IN_A_LIST]
        rows = [row for row in long if len(row) == DECK_SIZE] or long[:1]
        for row in reversed(rows):
            text = f"{text[: row[0].start()]}\n{text[row[-1].end() :]}"
        text = _RUN_TOGETHER.sub("\n", text)
        lines = [line for line in map(str.strip, text.splitlines()) if line.strip("[]'\"")]
        return [[self._shown(found[0]) for found in row] for row in rows], lines

    def _shown(self, text: str) -> Shown:
        key = text.casefold()
        if key not in self._cards:
            for number in re.findall(r"-?\d{1,9}", text):
                self._learn(int(number))
        foreign = (card for stem, card in self._stems.items() if re.match(rf"{re.escape(stem)}(?!\d)", key))
        return Shown(text, tuple(self._cards.get(key) or foreign))

    def _learn(self, value: int) -> list[Fault]:
        """Ask the student's classes for the text of every card of this value."""
        if value in self._learnt or len(self._learnt) > _MOST_VALUES:
            return []
        self._learnt.add(value)
        faults = []
        for kind, options in ("UnoCard", self._work.Color), ("PokerCard", self._work.Suit):
            try:
                for option in options:
                    self._remember(Card(kind, value, option))
            except Fault as fault:
                faults.append(fault)
        return faults

    def _remember(self, card: Card) -> None:
        text = tidy(str(card.make(self._work))).strip().casefold()
        self._cards.setdefault(text, []).append(card)
        endings = [spelling.casefold() for spelling in card.option.spellings] if card.option else []
        if stems := [text.removesuffix(ending) for ending in endings if text.endswith(ending) and text != ending]:
            self._stems[min(stems, key=len)] = card._replace(option=None)


def _any_number(text: str) -> str:
    """A pattern for this text with any value in it."""
    return r"-?\d+".join(map(re.escape, re.split(r"\d+", text)))
