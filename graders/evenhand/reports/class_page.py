"""The instructor's page of a whole class."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote

from evenhand.reports import difference
from evenhand.reports.pages import render_page
from evenhand.reports.source_view import highlight
from evenhand.reports.summary import Concern, Mark, Notice
from evenhand.result import Check, Criterion, Result
from evenhand.storage import REPORT

_BINS = 10
_COMMON = 6
_NEARLY_ALL, _FEWEST_FOR_NEARLY_ALL = 0.8, 3


@dataclass(frozen=True)
class _Failure:
    criterion: Criterion
    check: Check  # as one student failed it
    example: Mark
    students: int


@dataclass(frozen=True)
class _Band:
    """One criterion across the class."""

    criterion: Criterion
    runs: list[tuple[str, int, int]]  # of neighbours with one shade: the shade, where they start, and how many
    share: float | None  # of its points, that the class earned


def render_class_page(
    blank: Result, marks: Sequence[Mark], notices: Sequence[Notice], load: Callable[[str], Result]
) -> str:
    """`blank` gives the rubric, and `load` a student's result by their key."""
    scored = sorted((each for each in marks if each.score is not None), key=lambda each: -(each.score or 0))
    scores = [each.score or 0 for each in scored]
    checked = [each for each in scored if each.language]
    counts = Counter(name for each in checked for name in each.failed).most_common()
    suspect = [each for each in counts if each[1] >= max(_FEWEST_FOR_NEARLY_ALL, _NEARLY_ALL * len(checked))]
    return render_page(
        "class.html",
        rubric=blank,
        marks=marks,
        scored=scored,
        checked=len(checked),
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        bins=_distribution(scores, blank.max_score),
        concerns=_by_concern(marks),
        notices=notices,
        bands=[_band(each, [mark.scores[index] for mark in scored]) for index, each in enumerate(blank.criteria)],
        common=_failures(counts, checked, load, _COMMON),
        suspect=_failures(suspect, checked, load),
        unprotected=sorted({each.unprotected for each in marks} - {""}),
        link=lambda mark: f"students/{quote(mark.who.key)}/{REPORT}",
        shortfalls=lambda mark: _shortfalls(mark, blank.criteria),
        difference=difference,
        highlight=highlight,
    )


def _distribution(scores: Sequence[float], most: float) -> list[int]:
    """How many scores lie in each tenth. Full marks count in the last."""
    counts = Counter(min(_BINS - 1, int(round(score * _BINS / most, 9))) if most else 0 for score in scores)
    return [counts[index] for index in range(_BINS)]


def _by_concern(marks: Sequence[Mark]) -> dict[Concern, list[Mark]]:
    found = defaultdict(list)
    for mark in marks:
        for concern in mark.concerns:
            found[concern].append(mark)
    return {concern: found[concern] for concern in Concern if concern in found}


def _band(criterion: Criterion, scores: Sequence[float | None]) -> _Band:
    runs, start = [], 0
    for shade, run in groupby(_shade(score, criterion.max_score) for score in scores):
        runs.append((shade, start, length := len(list(run))))
        start += length
    known = [score for score in scores if score is not None]
    return _Band(
        criterion, runs, statistics.fmean(known) / criterion.max_score if known and criterion.max_score else None
    )


def _shade(score: float | None, most: float) -> str:
    if score is None:
        return "open"
    return "all" if score >= most else "most" if score >= most / 2 else "some" if score else "nil"


def _shortfalls(mark: Mark, criteria: Sequence[Criterion]) -> list[int]:
    """The indexes of the criteria in which a student lost points."""
    return [index for index, score in enumerate(mark.scores) if score is not None and score < criteria[index].max_score]


def _failures(
    counts: Sequence[tuple[str, int]], marks: Sequence[Mark], load: Callable[[str], Result], most: int | None = None
) -> list[_Failure]:
    """Each check, with the work of the best student who failed it: there, little else is in the way.

    With `most`, only so many, and one to a criterion.
    """
    found: list[_Failure] = []
    results: dict[str, Result] = {}
    for name, students in counts:
        example = next(mark for mark in marks if name in mark.failed)
        if example.who.key not in results:
            results[example.who.key] = load(example.who.key)
        criterion, check = next(pair for pair in results[example.who.key].failures() if pair[1].id == name)
        if not most or all(each.criterion.id != criterion.id for each in found):
            found.append(_Failure(criterion, check, example, students))
        if len(found) == most:
            break
    return found
