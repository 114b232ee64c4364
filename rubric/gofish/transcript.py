"""Reading what main printed. Its wording is free, and debug lines may come anywhere."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from evenhand.checks import Run, without_addresses

HAND = 7
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Transcript:
    """The cards that one run printed, and the words around them. A place is an index into those cards."""

    def __init__(self, run: Run, a_card: re.Pattern[str], deck: list[str], deck_text: str) -> None:
        """`deck` has the text of each card of a new deck, and `deck_text` is the student's own text for all of it."""
        self.run = run
        text = without_addresses(run.text)
        pieces = a_card.split(text)
        self.cards, self.words = pieces[1::2], " ".join(pieces[::2])
        # What stands before each card, less any line numbers. A new row of cards starts where that changes.
        self._gaps = ["start", *(gap.translate(_NO_DIGITS) for gap in pieces[2:-1:2]), "end"]
        self._starts = [index for index in range(len(self.cards)) if self._gaps[index] != self._gaps[index + 1]]
        # A fault in the deck's text is charged to deck.to_string. Then any stretch of its length counts as a deck.
        shown = a_card.findall(deck_text)
        self.is_faithful = shown == deck
        self.listings = list(self._listings(sorted(deck), min(len(shown), len(deck)) or len(deck) or 1))
        self.decks_printed = max(len(self.listings), text.count(deck_text) if deck_text and not shown else 0)

    def cards_in(self, places: range) -> tuple[str, ...]:
        return tuple(self.cards[places.start : places.stop])

    def hands(self) -> Iterator[range]:
        """Seven cards in a row that are set off from their neighbours by something other than what separates them."""
        for start in self._starts:
            if start + HAND <= len(self.cards):
                inner = set(self._gaps[start + 1 : start + HAND])
                if len(inner) <= 2 and not inner & {self._gaps[start], self._gaps[start + HAND]}:
                    yield range(start, start + HAND)

    def _listings(self, deck: list[str], length: int) -> Iterator[range]:
        """Each stretch of cards that is a whole deck."""
        start = 0
        while start + length <= len(self.cards):
            if not self.is_faithful or sorted(self.cards[start : start + length]) == deck:
                yield range(start, start + length)
                start += length
            else:
                later = bisect_right(self._starts, start)
                start = self._starts[later] if later < len(self._starts) else len(self.cards)
