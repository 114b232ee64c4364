"""What `check` and `pack` show: the result, and below it what to do now."""

import time
from collections.abc import Iterator
from math import ceil
from pathlib import Path

from rich.console import Console
from rich.text import Text

from evenhand.grading.identify import Submission
from evenhand.reports import wording
from evenhand.reports.terminal.layout import Layout, print_lines, screen_height, summary_lines
from evenhand.result import Result, add_up
from evenhand.student.pack import archive_path, contents, is_current
from evenhand.student.workspace import shown

_SPARE_LINES = 2  # the prompt, and the gap above the advice
_LINES_OF_NAMES = 2


class Screen:
    """A student's result and advice, fitted to the height of the terminal."""

    def __init__(self, result: Result, submission: Submission, console: Console, *, everything: bool) -> None:
        self._result, self._submission, self._console, self._everything = result, submission, console, everything
        self._layout = Layout(result, console)
        self._is_whole = len(result.criteria) == len(submission.assignment.rubric.criteria)
        # The to-do list stands for what is unwritten, and structure and style can wait until all is written.
        self._fixes = [fix for fix in result.fixes() if fix.is_error or everything or not result.todo]

    def after_check(self, root: Path, report: Path | None) -> None:
        self._print([*self._about_packing(root), *self._about_report(report, self._other_views())])

    def after_save(self, root: Path, report: Path | None, before: Result | None) -> None:
        advice = [*self._about_packing(root), *(_changes(before, self._layout) if before else ())]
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
        height = screen_height(console) - _SPARE_LINES - sum(ceil(line.cell_len / console.width) for line in advice)
        if self._everything:
            lines = list(self._layout.everything(self._fixes))
        elif result.todo and not self._fixes:
            lines = _todo_lines(self._layout, self._submission.assignment.task(result.language), height)
        else:
            headline = "" if self._is_whole or any(result.failures()) else "This criterion passes"
            lines = summary_lines(result, console, self._fixes, height, headline)
        print_lines([*lines, Text(), *advice] if advice else lines, console)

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
        lines = [place + self._layout.text(remark, "dim") for remark in remarks] or [place]
        if line := next((option for option in lines if option.cell_len <= self._console.width), lines[-1]):
            yield line


def _changes(before: Result, layout: Layout) -> list[Text]:
    """What the last save gained and lost, in a line each."""
    if before.score is None or layout.result.score is None:
        return []
    earlier = {criterion.id: criterion.score or 0 for criterion in before.criteria}
    moves = [
        (criterion.title, add_up((criterion.score, -earlier.get(criterion.id, 0))))
        for criterion in layout.result.criteria
    ]
    lines = []
    for verb, sign, colour in ("Gained", 1, "green"), ("Lost", -1, "red"):
        if moved := [(title, sign * move) for title, move in moves if sign * move > 0]:
            total = layout.text(f"{verb} {wording.count(add_up(move for _, move in moved), 'point')}", f"bold {colour}")
            lines.append(layout.fit(total + layout.text(": " + "; ".join(title for title, _ in moved))))
    return lines or [layout.text("No change in the score.", "dim")]


def _todo_lines(layout: Layout, task: str | None, height: int) -> list[Text]:
    """What to write next, for unfinished work with no error so far. `task` is the name of the handout."""
    result, first = layout.result, layout.result.todo[0]
    lines = [*layout.score(), Text(), Text("Next", "bold cyan")]
    lines += layout.indented(layout.text(first.message, "bold") + layout.text(f"  {wording.place(first)}"))
    if task:
        lines += layout.indented(layout.text(f"{task} has the details."))
    footer = list(layout.footer(list_notes=False))
    for fix in result.fixes():
        if fix.problem and not fix.checks:
            footer += layout.field("Note", fix.problem.message)
    spare = max(2, height - len(lines) - len(footer) - 2)
    return [*lines, Text(), Text("To do", "bold cyan"), *layout.todo(spare), *footer]
