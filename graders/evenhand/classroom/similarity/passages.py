"""The passages that two submissions share, wherever they stand, by greedy string tiling."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from evenhand.languages.similarity import Lexemes

_SHORTEST = 12  # tokens
_MOST_PLACES = 30  # that are tried for one run, so that very repetitive code costs little


class Span(NamedTuple):
    """Some lines of a file."""

    file: str
    first: int
    last: int


class Tokens:
    """All of a submission's tokens in one row, with a hash of the shortest passage that begins at each."""

    def __init__(self, files: Mapping[str, Lexemes]) -> None:
        self.row: list[object] = []
        self._paths: list[str] = []
        self._lines: list[int] = []
        for path, file in files.items():
            self.row += [*file.tokens, object()]  # the end of a file matches nothing
            self._paths += [path] * (len(file.tokens) + 1)
            self._lines += [*file.lines, 0]
        self.runs = list(map(hash, zip(*(self.row[start:] for start in range(_SHORTEST)), strict=False)))

    def span(self, start: int, length: int) -> Span:
        return Span(self._paths[start], self._lines[start], self._lines[start + length - 1])


def find_passages(a: Tokens, b: Tokens, given: Tokens) -> list[tuple[Span, Span]]:
    """The passages in the order of `a`. The longest are taken first, and those that are only `given` code left out."""
    passages = {}
    taken_a, taken_b = bytearray(len(a.row)), bytearray(len(b.row))
    for length, in_a, in_b in sorted(_common_stretches(a, b, given), key=lambda stretch: -stretch[0]):
        for is_taken, steps in groupby(list(map(max, taken_a[in_a : in_a + length], taken_b[in_b : in_b + length]))):
            size = len(list(steps))
            if not is_taken and size >= _SHORTEST:
                passages[in_a] = a.span(in_a, size), b.span(in_b, size)
                taken_a[in_a : in_a + size] = taken_b[in_b : in_b + size] = b"\1" * size
            in_a, in_b = in_a + size, in_b + size
    return [passages[start] for start in sorted(passages)]


def _common_stretches(a: Tokens, b: Tokens, given: Tokens) -> Iterator[tuple[int, int, int]]:
    """The length of each stretch that both have, and its start in each."""
    starts = defaultdict(list)
    for in_b, run in enumerate(b.runs):
        starts[run].append(in_b)
    for run in given.runs:
        starts.pop(run, None)
    reached: dict[int, int] = {}  # for each shift between the two, where its last stretch ended
    for in_a, run in enumerate(a.runs):
        for in_b in starts.get(run, ())[:_MOST_PLACES]:
            if in_a >= reached.get(in_a - in_b, 0):
                length = _SHORTEST
                while a.row[in_a + length] == b.row[in_b + length]:
                    length += 1
                reached[in_a - in_b] = in_a + length
                yield length, in_a, in_b
