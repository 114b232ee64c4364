"""Reading what main printed. Its wording is free, and debug lines may come anywhere."""

import re
from collections import Counter
from collections.abc import Iterator

from evenhand.checks import Run, without_addresses

HAND = 7


class Transcript:
    def __init__(self, run: Run, a_card: re.Pattern[str], deck: list[str], shown: list[str], deck_text: str) -> None:
        """`deck` has the text of each card. `shown` has those in `deck_text`, the student's text for a deck."""
        self.run = run
        self.text = without_addresses(run.text)
        self.words = a_card.sub(" ", self.text)
        self._found = list(a_card.finditer(self.text))
        self.cards = [each[0] for each in self._found]
        self._deck = Counter(deck)
        # A fault in the deck's text is charged to deck.to_string. Then any stretch of its length will do.
        self.is_faithful = shown == deck
        self.listings = list(self._listings(min(len(shown), len(deck)) or len(deck), exact=self.is_faithful))
        self.count = max(len(self.distinct_listings), 0 if shown or not deck_text else self.text.count(deck_text))

    @property
    def distinct_listings(self) -> list[range]:
        apart: list[range] = []
        for listing in self.listings:
            if not apart or listing.start >= apart[-1].stop:
                apart.append(listing)
        return apart

    def cards_in(self, places: range) -> list[str]:
        return self.cards[places.start : places.stop]

    def hands(self) -> Iterator[range]:
        """Seven cards in a row that are set off from their neighbours by something else than what separates them."""
        between = (
            self.text[one.end() : other.start()] for one, other in zip(self._found, self._found[1:], strict=False)
        )
        gaps = ["start", *(re.sub(r"\d+", "", each) for each in between), "end"]
        for start in range(len(self.cards) - HAND + 1):
            inner = set(gaps[start + 1 : start + HAND])
            if len(inner) <= 2 and gaps[start] not in inner and gaps[start + HAND] not in inner:
                yield range(start, start + HAND)

    def _listings(self, length: int, *, exact: bool = True) -> Iterator[range]:
        """Every stretch of `length` cards that could be a whole deck."""
        seen: Counter[str] = Counter()
        surplus = 0
        for index, card in enumerate(self.cards):
            seen[card] += 1
            surplus += seen[card] > self._deck[card]
            if index >= length:
                oldest = self.cards[index - length]
                surplus -= seen[oldest] > self._deck[oldest]
                seen[oldest] -= 1
            if index >= length - 1 and not (exact and surplus):
                yield range(index - length + 1, index + 1)
