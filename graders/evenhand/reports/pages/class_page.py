"""The instructor's page of a whole class."""

import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from evenhand.reports.pages.environment import render_page
from evenhand.reports.summary import Concern, Notice, ScoreChange, StudentSummary
from evenhand.result import Check, Criterion, Result
from evenhand.storage import REPORT

_BINS = 10
_COMMON = 6
_NEARLY_ALL, _FEWEST_FOR_NEARLY_ALL = 0.8, 3


class _Failure(NamedTuple):
    """A check, and how many students failed it."""

    criterion: Criterion
    check: Check  # as one student failed it
    example: StudentSummary
    students: int


class _Band(NamedTuple):
    """One criterion across the class."""

    criterion: Criterion
    runs: list[tuple[str, int, int]]  # of neighbours with one shade: the shade, where they start, and how many
    share: float | None  # of its points, that the class earned


def render_class_page(
    blank: Result,
    summaries: Sequence[StudentSummary],
    notices: Sequence[Notice],
    load: Callable[[str], Result],
    *,
    changes: Sequence[ScoreChange] = (),
    late_rule: str = "",
    similarity: object = None,
) -> str:
    """The whole page. `blank` is an unscored result that gives the rubric, and `load` reads a result by its key."""
    scored = [summary for summary in summaries if summary.score is not None]
    scored.sort(key=lambda summary: -(summary.score or 0))
    scores = [summary.score or 0 for summary in scored]
    checked = [summary for summary in scored if summary.language]
    counts = Counter(name for summary in checked for name in summary.failed).most_common()
    nearly_all = max(_FEWEST_FOR_NEARLY_ALL, _NEARLY_ALL * len(checked))
    suspect = [(name, students) for name, students in counts if students >= nearly_all]
    concerns = {
        kind: found for kind in Concern if (found := [summary for summary in summaries if kind in summary.concerns])
    }
    return render_page(
        "class.html",
        rubric=blank,
        summaries=summaries,
        scored=scored,
        checked=len(checked),
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        bins=_distribution(scores, blank.max_score),
        concerns=concerns,
        notices=notices,
        changes=changes,
        titles={criterion.id: criterion.title for criterion in blank.criteria},
        late_rule=late_rule,
        similarity=similarity,
        bands=[
            _band(criterion, [summary.scores[index] for summary in scored])
            for index, criterion in enumerate(blank.criteria)
        ],
        common=_failures(counts, checked, load, _COMMON),
        suspect=_failures(suspect, checked, load),
        unprotected=sorted({summary.unprotected for summary in summaries} - {""}),
        link=lambda summary: f"students/{quote(summary.student.key)}/{REPORT}",
        shortfalls=lambda summary: _shortfalls(summary, blank.criteria),
    )


def _distribution(scores: Sequence[float], most: float) -> list[int]:
    """How many scores lie in each tenth. Full marks count in the last."""
    counts = Counter(min(_BINS - 1, int(round(score * _BINS / most, 9))) if most else 0 for score in scores)
    return [counts[index] for index in range(_BINS)]


def _band(criterion: Criterion, scores: Sequence[float | None]) -> _Band:
    runs, start = [], 0
    for shade, run in groupby(_shade(score, criterion.max_score) for score in scores):
        runs.append((shade, start, length := len(list(run))))
        start += length
    known = [score for score in scores if score is not None]
    share = statistics.fmean(known) / criterion.max_score if known and criterion.max_score else None
    return _Band(criterion, runs, share)


def _shade(score: float | None, most: float) -> str:
    if score is None:
        return "open"
    return "all" if score >= most else "most" if score >= most / 2 else "some" if score else "nil"


def _shortfalls(summary: StudentSummary, criteria: Sequence[Criterion]) -> list[int]:
    """The indexes of the criteria in which a student lost points."""
    return [
        index for index, score in enumerate(summary.scores) if score is not None and score < criteria[index].max_score
    ]


def _failures(
    counts: Sequence[tuple[str, int]],
    summaries: Sequence[StudentSummary],
    load: Callable[[str], Result],
    most: int | None = None,
) -> list[_Failure]:
    """Each check in `counts`, as the best student failed it, since their work has the fewest other mistakes.

    With `most`, at most so many are returned, and one for each criterion.
    """
    found: list[_Failure] = []
    load = cache(load)
    for name, students in counts:
        example = next(summary for summary in summaries if name in summary.failed)
        criterion, check = next(pair for pair in load(example.student.key).failures() if pair[1].id == name)
        if not most or all(failure.criterion.id != criterion.id for failure in found):
            found.append(_Failure(criterion, check, example, students))
        if len(found) == most:
            break
    return found
