"""The page that shows two submissions side by side."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from evenhand.classroom.similarity.analysis import Analysis
from evenhand.classroom.similarity.clues import Clue
from evenhand.classroom.similarity.overview import Baseline, Pair
from evenhand.classroom.similarity.passages import Span, find_passages
from evenhand.reports.pages.environment import render_page_from

TEMPLATES = Path(__file__).with_name("templates")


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
    sides = [_files(a, 0, passages, clues), _files(b, 1, passages, clues)]
    is_identical = sorted(a.work.files.values()) == sorted(b.work.files.values())
    code = {"sides": sides, "passages": passages, "clues": clues, "is_identical": is_identical}
    return render_page_from(TEMPLATES, "pair.html", pair=pair, baseline=baseline, back=back, **code)


def _files(
    analysis: Analysis, side: int, passages: Sequence[tuple[Span, Span]], clues: Sequence[Clue]
) -> Iterator[tuple[str, list[_Block], int]]:
    """Each file's path, its lines, and how many more it has. `side` is 0 on the left, and 1 on the right."""
    for listing in analysis.listings:
        passage_at: dict[int, int] = {}
        clues_at = defaultdict(list)
        for number, spans in enumerate(passages, 1):
            if spans[side].file == listing.path:
                passage_at |= dict.fromkeys(range(spans[side].first, spans[side].last + 1), number)
        for number, clue in enumerate(clues, 1):
            if (place := clue.places[side]) and place[0] == listing.path:
                clues_at[place[1]].append((number, clue))
        yield listing.path, list(_blocks(listing.lines, passage_at, clues_at)), listing.omitted


def _blocks(
    lines: Sequence[str], passage_at: Mapping[int, int], clues_at: Mapping[int, list[tuple[int, Clue]]]
) -> Iterator[_Block]:
    """The lines in as few blocks as can be, since a template's loop over the lines would be much slower."""
    rows: list[str] = []
    for number, line in enumerate(lines, 1):
        rows.append(f'<div class="line"><i>{number}</i><code>{line!s}</code></div>')
        passage = passage_at.get(number, 0)
        if number in clues_at or number == len(lines) or passage != passage_at.get(number + 1, 0):
            begins_passage = passage not in (0, passage_at.get(number - len(rows)))
            yield _Block(Markup("\n".join(rows)), passage, begins_passage, clues_at.get(number, []))
            rows = []
