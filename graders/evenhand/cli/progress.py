"""What `batch` prints while it works, and when it is done."""

import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from evenhand.classroom.lms import Download
from evenhand.classroom.store.outputs import Finished
from evenhand.cli.terminal import progress_bar, say
from evenhand.reports.summary import Concern, StudentSummary
from evenhand.reports.wording import count, number
from evenhand.rubric.model import Rubric

_MOST_NAMED = 20
_SHOWN = (Concern.GRADER_ERROR, Concern.UNGRADABLE, Concern.ADJUSTMENT, Concern.CAVEAT, Concern.DOUBT, Concern.REPAIR)


class Progress(ExitStack):
    """A bar on a terminal, and a plain line for each student in a log."""

    def start(self, download: Download) -> Callable[[StudentSummary], None]:
        """Announce the download, and return the function to call as each student is done."""
        self._total, self._done, self._graded, self._began = len(download.students), 0, 0, time.monotonic()
        source = f", from {download.system}" if download.system else ""
        say(f"Found {count(self._total, 'submission')}{source}.")
        self._bar = self.enter_context(progress_bar(self._total, "", sys.stdout)) if sys.stdout.isatty() else None
        return self._advance

    def _advance(self, summary: StudentSummary) -> None:
        self._done += 1
        if summary.language and not summary.is_kept:  # the others take no time
            self._graded += 1
        if self._bar:
            self._bar.label = self._time_left()
            self._bar.update(1)
        elif not summary.is_kept:
            outcome = summary.status if summary.score is None else number(summary.score)
            say(f"[{self._done}/{self._total}] {summary.student.label}: {outcome}")

    def _time_left(self) -> str:
        if not self._graded or self._done == self._total:
            return ""
        seconds = round((time.monotonic() - self._began) / self._graded * (self._total - self._done))
        return f"{seconds // 60}:{seconds % 60:02} left"


def closing_lines(finished: Finished, rubric: Rubric) -> Iterator[str]:
    summaries = finished.summaries
    scores = [summary.score for summary in summaries if summary.score is not None]
    kept = sum(summary.is_kept for summary in summaries)
    unchanged = f" ({kept} unchanged since the last run)" if kept else ""
    median = f" The median is {number(statistics.median(scores))} / {number(float(rubric.points))}." if scores else ""
    yield f"Scored {len(scores)} of {len(summaries)}{unchanged}.{median}"
    if finished.late_rule:
        yield finished.late_rule
    if concerned := sum(bool(summary.concerns) for summary in summaries):
        yield f"The class page lists {count(concerned, 'submission')} for your attention."
    if pending := sum(summary.status == "pending" for summary in summaries):
        yield f"Pending: {count(pending, 'submission')} with a criterion for you to score."
    yield from _listed("Scores that changed since the run before", [str(change) for change in finished.changes])
    for concern in _SHOWN:
        by_detail = defaultdict(list)
        for summary in summaries:
            if concern in summary.concerns:
                by_detail[summary.concerns[concern]].append(summary.student.label)
        yield from _listed(concern.value, [f"{_few(names)}: {detail}" for detail, names in by_detail.items()])
    for notice in finished.notices:
        yield from _listed(notice.heading, notice.items)
    yield from sorted({summary.unprotected for summary in summaries} - {""})
    yield ""
    yield from (f"{what}: {where}" for what, where in finished.files.items())


def _few(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _listed(heading: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield from ("", f"{heading}:", *(f"  {item}" for item in items[:_MOST_NAMED]))
    if items[_MOST_NAMED:]:
        yield f"  and {len(items) - _MOST_NAMED} more, on the class page"
