"""Which pairs stand out from their class, and the clusters that they form."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from evenhand.classroom.similarity.fingerprints import Fingerprint
from evenhand.classroom.similarity.scores import Scores
from evenhand.classroom.similarity.work import Author

_ALWAYS = 0.9  # a score that stands out from any class
_LEAST_SUBSTANCE = 60
_AMPLE_SUBSTANCE = 1200  # the further below this, the closer a pair has to be, since short code matches by chance
_NEARLY_ALL = 0.95


class ScoredPair(NamedTuple):
    """Two authors, by their index, and their score."""

    score: float
    a: int
    b: int


class Ranking:
    """Scores the pairs of one language, and says which of them stand out."""

    def __init__(
        self, authors: Sequence[Author], fingerprints: Sequence[Fingerprint], given: Fingerprint | None
    ) -> None:
        """`given` is the starter's fingerprint, or None where it is not known what the class was given."""
        teams, starter = [author.team for author in authors], given or Fingerprint()
        scores = Scores([fingerprint.features for fingerprint in fingerprints], teams, set(starter.features))
        self._authors, self._scores = authors, scores
        # A ring of most of the class makes its own code common. Only the starter tells it from a handout.
        stock = set(filter(scores.is_stock, range(len(authors))))
        self.majority = stock if len(stock) > len(authors) / 2 else set()
        self._ring = self.majority if given else set()
        self.typical = statistics.median([match.score for match in self.matches() if match.score] or [0])
        # A small class shows less of what honest solutions have in common, so it needs a higher score.
        self._threshold = min(_ALWAYS, max((1 + self.typical) / 2, 0.55 + 0.7 / scores.teams))

    def matches(self) -> Iterator[ScoredPair]:
        for (a, first), (b, second) in combinations(enumerate(self._authors), 2):
            if first.pairs_with(second):
                yield ScoredPair(self._scores.score(a, b), a, b)

    def stands_out(self, match: ScoredPair) -> bool:
        """Whether the two are much closer than is usual here, or one holds nearly all of the other."""
        score, a, b = match
        if a in self._ring and b in self._ring:
            return True
        substance = self._scores.substance(a, b)
        if substance < _LEAST_SUBSTANCE:
            return False
        is_close = score >= max(self._threshold, min(_ALWAYS, 1 - substance / _AMPLE_SUBSTANCE))
        return is_close or (substance >= 2 * _LEAST_SUBSTANCE and self._scores.containment(a, b) >= _NEARLY_ALL)


def find_clusters(matches: Sequence[ScoredPair]) -> list[list[ScoredPair]]:
    """Authors who are linked by matches, each cluster as the best matches that link it.

    A ring of 100 thus has 99 pairs to look at, not 4,950.
    """
    members = {index: [index] for match in matches for index in (match.a, match.b)}
    links = []
    for match in sorted(matches, key=lambda match: -match.score):
        if members[match.a] is not members[match.b]:
            links.append(match)
            joined = members[match.a] + members[match.b]
            members.update(dict.fromkeys(joined, joined))
    clusters = defaultdict(list)
    for match in links:
        clusters[members[match.a][0]].append(match)
    return list(clusters.values())
