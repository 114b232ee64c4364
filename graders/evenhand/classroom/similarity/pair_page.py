"""The page that shows two submissions side by side."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from evenhand.classroom.similarity.analysis import Analysis
from evenhand.classroom.similarity.clues import Clue, Place
from evenhand.classroom.similarity.overview import Baseline, Pair
from evenhand.classroom.similarity.passages import Span, find_passages
from evenhand.reports.pages.environment import render_page


class _Line(NamedTuple):
    """One line of a file. Passages and clues are numbered from 1."""

    number: int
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
) -> dict[str, tuple[list[_Line], int]]:
    """Each file's lines, and how many more it has."""
    passage_at = {}
    for number, spans in enumerate(passages, 1):
        file, first, last = spans[side]
        passage_at |= {(file, line): number for line in range(first, last + 1)}
    clues_at: dict[Place | None, list[tuple[int, Clue]]] = defaultdict(list)
    for number, clue in enumerate(clues, 1):
        clues_at[clue.places[side]].append((number, clue))
    files = {}
    for path, (lines, omitted) in analysis.listings.items():
        rows, before = [], 0
        for number, html in enumerate(lines, 1):
            passage = passage_at.get((path, number), 0)
            rows.append(_Line(number, html, passage, passage not in (0, before), clues_at[path, number]))
            before = passage
        files[path] = rows, omitted
    return files
