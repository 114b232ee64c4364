"""The page that shows two submissions side by side."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from evenhand.classroom.similarity.analysis import Analysis
from evenhand.classroom.similarity.clues import Clue
from evenhand.classroom.similarity.overview import Baseline, Pair
from evenhand.classroom.similarity.passages import Span, find_passages
from evenhand.reports.pages.environment import render_page


class _Block(NamedTuple):
    """Lines that are all in one passage, or in none, and the clues that follow them. Both are numbered from 1."""

    html: Markup
    passage: int  # or 0
    begins_passage: bool
    clues: list[tuple[int, Clue]]


def render_pair(
    pair: Pair, a: Analysis, b: Analysis, starter: Analysis, clues: Sequence[Clue], baseline: Baseline, back: str
) -> str:
    """`back` is the address of the list of pairs."""
    passages = find_passages(a.tokens, b.tokens, starter.tokens)
    sides = [_files(one, side, passages, clues) for side, one in enumerate((a, b))]
    return render_page(
        "pair.html",
        pair=pair,
        sides=sides,
        passages=passages,
        clues=clues,
        baseline=baseline,
        back=back,
        is_identical=sorted(a.work.files.values()) == sorted(b.work.files.values()),
    )


def _files(
    analysis: Analysis, side: int, passages: Sequence[tuple[Span, Span]], clues: Sequence[Clue]
) -> Iterator[tuple[str, list[_Block], int]]:
    """Each file's path, its lines, and how many more it has. `side` is 0 on the left, and 1 on the right."""
    for path, (lines, omitted) in analysis.listings.items():
        passage_at: dict[int, int] = {}
        clues_at = defaultdict(list)
        for number, spans in enumerate(passages, 1):
            if spans[side].file == path:
                passage_at |= dict.fromkeys(range(spans[side].first, spans[side].last + 1), number)
        for number, clue in enumerate(clues, 1):
            if (place := clue.places[side]) and place[0] == path:
                clues_at[place[1]].append((number, clue))
        yield path, list(_blocks(lines, passage_at, clues_at)), omitted


def _blocks(
    lines: Sequence[str], passage_at: Mapping[int, int], clues_at: Mapping[int, list[tuple[int, Clue]]]
) -> Iterator[_Block]:
    start = 0
    for line in range(1, len(lines) + 1):
        passage = passage_at.get(line, 0)
        if line in clues_at or line == len(lines) or passage != passage_at.get(line + 1, 0):
            is_first = passage not in (0, passage_at.get(start))
            yield _Block(Markup("".join(lines[start:line])), passage, is_first, clues_at.get(line, []))
            start = line
