"""Finding cards in the student's text. Its wording is free, and debug lines may come anywhere."""

import re
from collections.abc import Iterator

from evenhand.checks import Run, Work, texts_of, without_addresses

from .cards import Cards, Face

HAND = 7
NO_DIGITS = str.maketrans("", "", "0123456789")


class Texts:
    """The student's own text for each card of their deck, so that a fault in Card's toString is charged there alone."""

    def __init__(self, work: Work, cards: Cards, faces: list[Face]) -> None:
        self._cards, self._texts = cards, texts_of(work.Card, faces)
        self.are_all_alike = len(set(self._texts.values())) < 2
        any_text = "|".join(map(re.escape, sorted(filter(None, self._texts.values()), key=len, reverse=True)))
        self._a_card = re.compile(f"({any_text or '(?!)'})(?![a-z])")  # "Th" is a card, but not in "There"

    def of(self, faces: list[Face]) -> list[str]:
        return [self._texts.get(face, self._cards.name(face)) for face in faces]

    def split(self, text: str) -> tuple[list[str], list[str]]:
        """The cards in a text, and what stands before, between and after them."""
        pieces = self._a_card.split(without_addresses(text))
        return pieces[1::2], pieces[::2]


class Transcript:
    """The cards that one run printed, and the words around them. A row of cards is given with its first index."""

    def __init__(self, run: Run, texts: Texts, deck: list[str], deck_text: str) -> None:
        """`deck` has the text of each card of a new deck, and `deck_text` is the student's own text for all of it."""
        self._cards, gaps = texts.split(run.text)
        self.run, self.words = run, " ".join(gaps)
        # What stands before each card, less any line numbers. A new row of cards starts where that changes.
        self._gaps = ["start", *(gap.translate(NO_DIGITS) for gap in gaps[1:-1]), "end"]
        # Text that hides the deck's cards, or makes them look like a size, is charged elsewhere. Then any row counts.
        shown, _ = texts.split(deck_text)
        self.is_faithful = shown == deck and not any(map(str.isdigit, deck))
        self.decks = dict(self._decks(sorted(deck), min(len(shown), len(deck)) or len(deck) or 1))
        self.decks_printed = max(len(self.decks), self.words.count(deck_text) if deck_text and not shown else 0)

    def hands(self) -> Iterator[tuple[int, list[str]]]:
        """Each row of seven cards that is set off from its neighbours by something other than what separates them."""
        for start in range(len(self._cards) - HAND + 1):
            if self._gaps[start] != self._gaps[start + 1]:
                before, *inner, after = self._gaps[start : start + HAND + 1]
                if len(set(inner)) <= 2 and before not in inner and after not in inner:
                    yield start, self._cards[start : start + HAND]

    def _decks(self, deck: list[str], length: int) -> Iterator[tuple[int, list[str]]]:
        end = 0
        for start in range(len(self._cards) - length + 1):
            if start == end or (start > end and self._gaps[start] != self._gaps[start + 1]):
                row = self._cards[start : start + length]
                if not self.is_faithful or sorted(row) == deck:
                    yield start, row
                    end = start + length
