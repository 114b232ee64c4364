"""What `check` and `pack` show: the result, and below it what to do now."""

import time
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.text import Text

from evenhand.grading.identify import Submission
from evenhand.reports import wording
from evenhand.reports.changes import changes
from evenhand.reports.terminal import Layout, print_lines, screen_height, summary
from evenhand.reports.todo import todo_screen
from evenhand.result import Result
from evenhand.student.pack import archive_path, contents, is_current
from evenhand.student.start import starter_files, task_among
from evenhand.student.workspace import shown

_SPARE_LINES = 2  # the prompt, and the gap above the advice
_LINES_OF_NAMES = 2


class Screen:
    def __init__(self, result: Result, submission: Submission, console: Console, *, everything: bool) -> None:
        self._result, self._submission, self._console, self._everything = result, submission, console, everything
        self._layout = Layout(result, console)
        self._is_whole = len(result.criteria) == len(submission.assignment.rubric.criteria)
        # The to-do list stands for what is unwritten, and structure and style can wait until all is written.
        self._fixes = [fix for fix in result.fixes() if fix.is_error or everything or not result.todo]

    def after_check(self, root: Path, report: Path | None) -> None:
        self._print([*self._about_packing(root), *self._about_report(report, self._other_views())])

    def after_save(self, root: Path, report: Path | None, before: Result | None) -> None:
        advice = [*self._about_packing(root), *(changes(before, self._layout) if before else ())]
        advice += self._about_report(report, [f"Watching ({time.strftime('%H:%M:%S')}). Ctrl-C stops."])
        if self._console.is_terminal:
            self._console.clear()
        elif before:
            self._console.line()
        self._print(advice)

    def after_pack(self, archive: Path, names: list[str]) -> None:
        text = self._layout.text
        listing = text(f"Packed {wording.count(len(names), 'file')}: {', '.join(names)}")
        lines = Layout(self._result, self._console, _LINES_OF_NAMES).wrapped(listing, self._layout.width)
        self._print([*lines, text(f"Hand in {shown(archive)}. That is the file graded above.", "bold")])

    def _print(self, advice: list[Text]) -> None:
        result, console = self._result, self._console
        height = screen_height(console) - _SPARE_LINES - sum(-(-each.cell_len // console.width) for each in advice)
        if self._everything:
            lines = list(self._layout.everything(self._fixes))
        elif result.todo and not self._fixes:
            task = task_among(starter_files(self._submission.assignment, result.language))
            lines = todo_screen(result, task, console, height)
        else:
            headline = "This criterion passes" * (not self._is_whole and not any(result.failures()))
            lines = summary(result, console, self._fixes, height, headline)
        print_lines([*lines, *[Text()] * bool(advice), *advice], console)

    def _about_packing(self, root: Path) -> Iterator[Text]:
        submission, text = self._submission, self._layout.text
        if not self._is_whole or not root.is_dir() or not (files := contents(submission, root)):
            return
        archive = archive_path(submission, root)
        if is_current(archive, files):
            yield text(f"{archive.name} is up to date.", "dim")
        elif archive.exists():
            yield text(f"{archive.name} may lack your latest work. Run `evenhand pack` again.", "yellow")
        elif not self._result.fixes():
            yield text(f"Run `evenhand pack` to make {archive.name}, and hand that in.", "bold")
        elif submission.assignment.rubric.archive:
            yield text(f"Before you hand in, run `evenhand pack` to make {archive.name}.", "dim")

    def _other_views(self) -> list[str]:
        if not self._fixes or not self._is_whole or self._everything:
            return []
        first = self._fixes[0]
        return ["More: --all"] if first.problem else [f"More: --all, --only {first.checks[0][0].id}", "More: --all"]

    def _about_report(self, report: Path | None, remarks: list[str]) -> Iterator[Text]:
        """One line, with the first of `remarks` that fits: each line here is one less for the thing to fix."""
        place = self._layout.text(f"Report: {shown(report)}   " if report else "")
        lines = [place + self._layout.text(each, "dim") for each in remarks] or [place]
        if line := next((each for each in lines if each.cell_len <= self._console.width), lines[-1]):
            yield line
