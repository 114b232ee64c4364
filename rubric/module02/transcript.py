"""Reading what main printed, through the student's own toString."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from os.path import commonprefix
from typing import NamedTuple

from evenhand.checks import Option, Run, Work, runs, texts_of, without_addresses

from .cards import VALUES, Kind, poker, uno

DECK_SIZE = 20
NUMBER = r"-?\d{1,9}"
AS_EMOJI = "\ufe0f"  # an invisible mark that may follow a suit


class Card(NamedTuple):
    kind: Kind
    value: int
    option: Option | None  # None for a color or suit that the task does not have


class Shown(NamedTuple):
    """A card in the output. Where its text hides something, it could be any of several."""

    text: str
    cards: tuple[Card, ...]


class Game(NamedTuple):
    run: Run  # with the lists taken out of its text
    lists: list[list[Shown]]
    deck: list[Shown]  # the last of the lists


def tidy(text: str) -> str:
    return without_addresses(text).replace(AS_EMOJI, "").strip()


def any_of(texts: set[str]) -> str:
    """A pattern for the longest of these texts, with any number where it has one."""
    patterns = {NUMBER.join(map(re.escape, re.split(r"\d+", text))) for text in texts if text}
    return "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"


def cards_by_text(work: Work) -> dict[str, tuple[Card, ...]]:
    """The cards that the student's classes give each text, in lower case."""
    cards: dict[str, tuple[Card, ...]] = defaultdict(tuple)
    for kind in uno, poker:
        texts = texts_of(getattr(work, kind.name), product(VALUES, kind.options(work)))
        # A card of any other color or suit would begin as these all do.
        beginning = commonprefix([text for (value, _), text in texts.items() if value == 7])  # noqa: RUF071
        if "7" in beginning:
            texts[7, None] = beginning
        for (value, option), text in texts.items():
            cards[text.replace(AS_EMOJI, "").casefold()] += (Card(kind, value, option),)
    return dict(cards)


class Reader:
    """Finds the student's cards in main's output."""

    def __init__(self, work: Work) -> None:
        self._work, self._cards = work, cards_by_text(work)
        self._split = cache(self._split)  # every check reads the same runs
        # Either the whole text of a card, or its beginning and then some other color or suit.
        whole = {text for text, cards in self._cards.items() if cards[0].option}
        a_card = rf"(?:{any_of(whole)})(?!\d)|({any_of({*self._cards} - whole)})[^\s\d,'\"\]]+"
        self.a_card = re.compile(a_card, re.IGNORECASE)
        # A list is five cards or more, with no word or closing bracket among them. (?>) keeps the search quick.
        self._a_list = re.compile(rf"(?>{a_card})(?>(?:[^\w\]]|\d)*?(?>{a_card})){{4,}}", re.IGNORECASE)

    def games(self, least: int = 2) -> Iterator[Game]:
        """Each of main's runs. One that shows no list of cards fails the check."""
        for run in runs(self._work.Module02, least=least):
            lists, rest = self._split(run.text)
            if not lists:
                run.lacks("the list of cards", of_objects=True)
            yield Game(replace(run, text=rest), lists, lists[-1])

    def _split(self, text: str) -> tuple[list[list[Shown]], str]:
        """The lists of 20 cards or else the first list, and the rest of the text."""
        text = tidy(text)
        found = [(row[0], list(map(self._shown, self.a_card.finditer(row[0])))) for row in self._a_list.finditer(text)]
        chosen = [(row, cards) for row, cards in found if len(cards) == DECK_SIZE] or found[:1]
        for row, _ in chosen:
            before, _, after = text.partition(row)
            text = "\n".join([before.rstrip("['\""), after.lstrip("]'\"")])
        return [cards for _, cards in chosen], text

    def _shown(self, found: re.Match[str]) -> Shown:
        text = (found[1] or found[0]).casefold()
        if text in self._cards or not (number := re.search(NUMBER, text)):
            return Shown(found[0], self._cards.get(text, ()))
        sevens = self._cards.get(text.replace(number[0], "7"), ())  # a card of any other value reads as a seven does
        return Shown(found[0], tuple(card._replace(value=int(number[0])) for card in sevens))
