"""The page that shows two submissions side by side."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from evenhand.classroom.similarity.clues import Census, Clue, find_traits
from evenhand.classroom.similarity.overview import Baseline, Pair
from evenhand.classroom.similarity.passages import Span, find_passages
from evenhand.classroom.similarity.work import Work
from evenhand.languages.similarity import Lexemes, read_lexemes
from evenhand.reports.pages.environment import render_page
from evenhand.reports.pages.source_view import highlight
from evenhand.reports.text import clip, split_lines

_LINES_SHOWN, _LINE_LENGTH = 3000, 500
_MOST_COLOURED = 30_000  # characters of a submission, since the lexer is slow


@dataclass(frozen=True)
class _Line:
    number: int
    html: Markup
    passage: int  # its number, or 0
    clues: list[tuple[int, Clue]]


def pair_clues(works: Sequence[Work], census: Census, cluster: Mapping[str, int]) -> list[Clue]:
    a, b = (find_traits(work, list(_lexemes(work).values())) for work in works)
    return census.clues(a, b, cluster)


def render_pair(
    pair: Pair, works: Sequence[Work], given: Work, clues: Sequence[Clue], baseline: Baseline, back: str
) -> str:
    """`back` is the address of the list."""
    passages = find_passages(_lexemes(works[0]), _lexemes(works[1]), _lexemes(given))
    sides = [_listing(work, side, [spans[side] for spans in passages], clues) for side, work in enumerate(works)]
    is_identical = sorted(works[0].files.values()) == sorted(works[1].files.values())
    return render_page(
        "pair.html",
        pair=pair,
        sides=sides,
        passages=passages,
        clues=clues,
        baseline=baseline,
        back=back,
        is_identical=is_identical,
    )


def _lexemes(work: Work) -> dict[str, Lexemes]:
    return dict(zip(work.files, read_lexemes(work.files.values(), work.language), strict=True))


def _listing(work: Work, side: int, spans: Sequence[Span], clues: Sequence[Clue]) -> dict[str, tuple[list[_Line], int]]:
    """Each file's lines, and how many more it has."""
    marks = {
        (span.file, line): number for number, span in enumerate(spans, 1) for line in range(span.first, span.last + 1)
    }
    beside = defaultdict(list)
    for number, clue in enumerate(clues, 1):
        beside[clue.places[side]].append((number, clue))
    language = work.language if sum(map(len, work.files.values())) <= _MOST_COLOURED else "text"
    listing = {}
    for path, text in work.files.items():
        lines = split_lines(text)
        shown = highlight("".join(f"{clip(line, _LINE_LENGTH)}\n" for line in lines[:_LINES_SHOWN]), language)
        rows = [_Line(line, html, marks.get((path, line), 0), beside[path, line]) for line, html in enumerate(shown, 1)]
        listing[path] = rows, len(lines) - len(rows)
    return listing
