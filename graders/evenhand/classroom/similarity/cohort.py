"""Which pairs stand out from their class, and the clusters that they form."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from evenhand.classroom.similarity.analysis import Analysis
from evenhand.classroom.similarity.clues import Census
from evenhand.classroom.similarity.fingerprints import Fingerprint, take_fingerprint
from evenhand.classroom.similarity.overview import Baseline, Pair, PairMember
from evenhand.classroom.similarity.scores import Scores
from evenhand.classroom.similarity.work import Author, Work
from evenhand.languages import SUFFIXES

_ALWAYS = 0.9  # a score that stands out from any class
_LEAST_SUBSTANCE = 60
_AMPLE_SUBSTANCE = 1200  # the further below this, the closer a pair has to be, since short code matches by chance
_NEARLY_ALL = 0.95


class ScoredPair(NamedTuple):
    """Two authors, by their index, and their score."""

    score: float
    a: int
    b: int


class Cohort:
    """The authors who wrote in one language, and the pairs among them that stand out."""

    def __init__(
        self, language: str, authors: Sequence[Author], fingerprints: Sequence[Fingerprint], given: Mapping[str, str]
    ) -> None:
        """`given` is the starter and the task's text, by path. It is empty where they are not known."""
        self.authors, self.fingerprints = authors, fingerprints
        code = {path: text for path, text in given.items() if path.endswith(SUFFIXES[language])}
        self.starter = Analysis(Work(language, code))
        self.census = Census([fingerprint.traits for fingerprint in fingerprints], given.values())
        features, teams = [fingerprint.features for fingerprint in fingerprints], [author.team for author in authors]
        self._scores = Scores(features, teams, set(take_fingerprint(self.starter).features))
        # A ring of most of the class makes its own code common. Only the starter tells it from a handout.
        stock = set(filter(self._scores.is_stock, range(len(authors))))
        majority = stock if len(stock) > len(authors) / 2 else set()
        self._ring = majority if given else set()
        typical = statistics.median([match.score for match in self.matches() if match.score] or [0])
        # A small class shows less of what honest solutions have in common, so it needs a higher score.
        self._threshold = min(_ALWAYS, max((1 + typical) / 2, 0.55 + 0.7 / self._scores.teams))
        size, typical = len(authors), round(typical, 2)
        self.baseline = Baseline(language=language, size=size, typical=typical, majority=len(majority))
        self.listed = list(filter(self.stands_out, self.matches()))

    def pair(self, match: ScoredPair) -> Pair:
        authors = self.authors[match.a], self.authors[match.b]
        a, b = (PairMember(key=author.key, name=author.name, is_outside=author.is_outside) for author in authors)
        return Pair(a=a, b=b, score=round(match.score, 2))

    def matches(self) -> Iterator[ScoredPair]:
        for (a, first), (b, second) in combinations(enumerate(self.authors), 2):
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
