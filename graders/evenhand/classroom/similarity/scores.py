"""Scores every pair of a class. A feature weighs more the fewer people have it."""

import math
import sys
from array import array
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

_RAREST = 1000  # the weight of a feature that at most two teams have
_SHORTEST_STOCK, _STOCK_SHARE = 300, 0.9  # features, and the share of them


class Scores:
    """How alike any two submissions in one language are. Submissions go by their index."""

    def __init__(self, features: Sequence[Sequence[int]], teams: Sequence[Hashable], given: Collection[int]) -> None:
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for index, held in enumerate(features):
            for feature in held:
                holders[feature].append(index)
        self.teams = len(set(teams))
        weights: defaultdict[tuple[int, ...], int] = defaultdict(int)
        self._given, self._features, self._usual = given, features, set[int]()
        for feature, indexes in holders.items():
            if feature not in given:
                count = len(indexes) if self.teams == len(teams) else len({teams[index] for index in indexes})
                weights[tuple(indexes)] += self._weight(count)
                if count > max(2, self.teams / 2):
                    self._usual.add(feature)
        self._shared = _add_up(weights, len(features))
        self._norms = [math.sqrt(row[index]) or 1 for index, row in enumerate(self._shared)]

    def score(self, a: int, b: int) -> float:
        """From 0 to 1: the weight that both have, over the geometric mean of the weight that each has."""
        return self._shared[a][b] / (self._norms[a] * self._norms[b])

    def containment(self, a: int, b: int) -> float:
        """From 0 to 1: how much of the smaller submission the other has. Padding does not lower it."""
        return self._shared[a][b] / min(self._norms[a], self._norms[b]) ** 2

    def substance(self, a: int, b: int) -> float:
        """How much the two share, as a number of the rarest features."""
        return self._shared[a][b] / _RAREST

    def is_stock(self, index: int) -> bool:
        """Whether a submission of some length has hardly anything but what most of the class has."""
        own = [feature for feature in self._features[index] if feature not in self._given]
        return len(own) >= _SHORTEST_STOCK and len(self._usual.intersection(own)) >= _STOCK_SHARE * len(own)

    def _weight(self, teams: int) -> int:
        """A pair's own two copies do not make a feature common."""
        if teams <= 2:
            return _RAREST
        return math.ceil(_RAREST * math.log((self.teams + 1) / teams) / math.log((self.teams + 1) / 2))


def _add_up(weights: dict[tuple[int, ...], int], size: int) -> list[Sequence[int]]:
    """The table of the weight that each two submissions share, from the weight that each set of holders has.

    A row is held as one long integer with a 32-bit field for each submission, so that one addition serves the whole
    row. A loop over the pairs would take minutes for a large class.
    """
    rows = [0] * size
    blank = array("I", [0] * size)
    for holders, weight in weights.items():
        fields = blank[:]
        for index in holders:
            fields[index] = weight
        addend = int.from_bytes(fields, sys.byteorder)
        for index in holders:
            rows[index] += addend
    return [array("I", row.to_bytes(size * blank.itemsize, sys.byteorder)) for row in rows]
