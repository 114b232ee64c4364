"""The passages that two submissions share, wherever they stand, by greedy string tiling."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from evenhand.languages.similarity import Lexemes

_SHORTEST = 12  # tokens
_MOST_PLACES = 30  # that are tried for one run, so that very repetitive code costs little


@dataclass(frozen=True)
class Span:
    """Some lines of a file."""

    file: str
    first: int
    last: int


class _Tokens:
    """All of a submission's tokens in one row, and which of them a passage has taken."""

    def __init__(self, files: Mapping[str, Lexemes]) -> None:
        self.row: list[object] = []
        self.places: list[tuple[str, int]] = []
        for path, file in files.items():
            self.row += [*file.tokens, object()]  # the end of a file matches nothing
            self.places += [(path, line) for line in (*file.lines, 0)]
        self.runs = list(zip(*(self.row[start:] for start in range(_SHORTEST)), strict=False))
        self.taken: set[int] = set()

    def take(self, start: int, length: int) -> Span:
        self.taken.update(range(start, start + length))
        return Span(*self.places[start], self.places[start + length - 1][1])


def find_passages(
    first: Mapping[str, Lexemes], second: Mapping[str, Lexemes], given: Mapping[str, Lexemes]
) -> list[tuple[Span, Span]]:
    """The passages in the order of the first submission. Those that are only `given` code are left out."""
    a, b, given_runs = _Tokens(first), _Tokens(second), set(_Tokens(given).runs)
    passages = {}
    for length, in_a, in_b in sorted(_common_stretches(a, b, given_runs), key=lambda stretch: -stretch[0]):
        free = [in_a + step not in a.taken and in_b + step not in b.taken for step in range(length)]
        offset = 0
        for is_free, steps in groupby(free):
            size = len(list(steps))
            if is_free and size >= _SHORTEST:
                passages[in_a + offset] = a.take(in_a + offset, size), b.take(in_b + offset, size)
            offset += size
    return [passages[start] for start in sorted(passages)]


def _common_stretches(a: _Tokens, b: _Tokens, given: set[tuple[object, ...]]) -> Iterator[Sequence[int]]:
    """The length of each stretch that both have, and its start in each."""
    starts = defaultdict(list)
    for in_b, run in enumerate(b.runs):
        if run not in given:
            starts[run].append(in_b)
    reached: dict[int, int] = {}  # for each shift between the two, where its last stretch ended
    for in_a, run in enumerate(a.runs):
        for in_b in starts.get(run, ())[:_MOST_PLACES]:
            if in_a >= reached.get(in_a - in_b, 0):
                length = _SHORTEST
                while a.row[in_a + length] == b.row[in_b + length]:
                    length += 1
                reached[in_a - in_b] = in_a + length
                yield length, in_a, in_b
