"""What a run says while it works, and when it is done."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Self

import rich.progress
from rich.console import Console

from evenhand.classroom.batch import Finished
from evenhand.classroom.lms import Download
from evenhand.reports.summary import Concern, Mark
from evenhand.reports.wording import count, number
from evenhand.rubric.model import Rubric

_MOST_NAMED = 20
_SAID_HERE = (Concern.FAULT, Concern.UNGRADABLE, Concern.ADJUSTMENT, Concern.CAVEAT, Concern.DOUBT, Concern.REPAIR)


class Progress:
    """A bar on a terminal, and a plain line for each student in a log."""

    def __init__(self, console: Console, say: Callable[[str], None]) -> None:
        self._say = say
        columns = (rich.progress.BarColumn(), rich.progress.MofNCompleteColumn(), "{task.description}")
        # A thread that refreshed the bar would keep the runner from forking its workers.
        self._bar = rich.progress.Progress(
            *columns,
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not console.is_interactive,
        )
        self._done = self._graded = self._total = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.live.stop()

    def start(self, download: Download) -> Callable[[Mark], None]:
        self._total, self._began = len(download.students), time.monotonic()
        self._say(
            f"Found {count(self._total, 'submission')}" + f", from {download.system}" * bool(download.system) + "."
        )
        self._task = self._bar.add_task("", total=self._total)
        self._bar.start()
        return self._advance

    def _advance(self, mark: Mark) -> None:
        self._done += 1
        self._graded += not mark.is_kept and bool(mark.language)  # the others take no time
        self._bar.update(self._task, completed=self._done, description=self._time_left(), refresh=True)
        if self._bar.disable and not mark.is_kept:
            outcome = mark.status if mark.score is None else number(mark.score)
            self._say(f"[{self._done}/{self._total}] {mark.who.label}: {outcome}")

    def _time_left(self) -> str:
        if not self._graded:
            return ""
        seconds = round((time.monotonic() - self._began) / self._graded * (self._total - self._done))
        return f"{seconds // 60}:{seconds % 60:02} left"


def summary(finished: Finished, rubric: Rubric) -> Iterator[str]:
    marks = finished.marks
    scores = [mark.score for mark in marks if mark.score is not None]
    kept, pending = sum(mark.is_kept for mark in marks), sum(mark.status == "pending" for mark in marks)
    yield (
        f"Scored {len(scores)} of {len(marks)}"
        + f" ({kept} unchanged since the last run)" * bool(kept)
        + (f". The median is {number(statistics.median(scores))} / {number(float(rubric.points))}." if scores else ".")
    )
    if concerned := sum(bool(mark.concerns) for mark in marks):
        yield f"The class page lists {count(concerned, 'submission')} for your attention."
    if pending:
        yield f"Pending: {pending} still need your score for a criterion, in the file of adjustments."
    for concern in _SAID_HERE:
        by_detail = defaultdict(list)
        for mark in marks:
            if concern in mark.concerns:
                by_detail[mark.concerns[concern]].append(mark.who.label)
        yield from _listed(concern.value, [f"{_few(names)}: {detail}" for detail, names in by_detail.items()])
    for notice in finished.notices:
        yield from _listed(notice.heading, notice.items)
    yield from sorted({mark.unprotected for mark in marks} - {""})
    yield ""
    yield from (f"{what}: {where}" for what, where in finished.files.items())


def _few(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def _listed(heading: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield from ("", f"{heading}:", *(f"  {item}" for item in items[:_MOST_NAMED]))
    if items[_MOST_NAMED:]:
        yield f"  and {len(items) - _MOST_NAMED} more, on the class page"
