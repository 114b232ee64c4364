"""`evenhand check`"""

import signal
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import complain, open_console, say
from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.storage import REPORT, RESULT, claim_output

if TYPE_CHECKING:
    from evenhand.result import Result
    from evenhand.student.workspace import Workspace

WorkArgument = Annotated[
    Path | None, typer.Argument(metavar="PATH", help="Your work. By default the folder that you are in.")
]


def check(
    path: WorkArgument = None,
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Check again whenever you save, until Ctrl-C.")] = False,
    everything: options.EverythingOption = False,
    only: Annotated[
        str | None,
        typer.Option("--only", "--criterion", metavar="CRITERION", help="Run one criterion: its id, or a part of it."),
    ] = None,
    open_report: Annotated[bool, typer.Option("--open", help="Open the report in your browser.")] = False,
    assignment: options.AssignmentOption = None,
    language: options.LanguageOption = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="DIR", help=f"Where to write the report. By default {options.DEFAULT_OUT}."
        ),
    ] = None,
    course: options.CourseOption = None,
) -> None:
    """Check your own work, and see what to do next. Exits with 1 until every check passes.

    \b
    Examples:
      evenhand check
      evenhand check --watch
      evenhand check --only card.getters
    """
    from evenhand.student.workspace import open_workspace

    workspace = open_workspace(path, assignment, language, course)
    # One criterion's result must not silently replace the report on all of them.
    if out is None and (open_report or only is None):
        out = workspace.root / options.DEFAULT_OUT if workspace.started else options.DEFAULT_OUT
    session = _Session(workspace, only, everything, out, open_report, watch)
    if watch:
        with suppress(KeyboardInterrupt):
            session.keep_watching()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C would break into the tidying up
        say("\nStopped watching.")
        return
    result = session.check()
    if result.score is None:
        raise typer.Exit(GraderError.exit_code)
    if result.fixes():
        raise typer.Exit(1)


@dataclass
class _Session:
    """One run of `check`, which with --watch checks again after each save."""

    workspace: "Workspace"
    only: str | None
    everything: bool
    out: Path | None
    open_report: bool
    watching: bool
    last: "Result | None" = None

    def keep_watching(self) -> None:
        if not self.workspace.root.is_dir():
            raise InputError(f"--watch needs the folder that you work in, and {self.workspace.root.name} is a file.")
        submission = self.workspace.read()
        submission.language.warm_up()  # while pytest is imported

        from evenhand.grading.suite.run import keep_collected

        keep_collected(submission.assignment, lambda: self._check_each_save(submission.language.warm_jit))

    def _check_each_save(self, when_idle: Callable[[], None]) -> None:
        from evenhand.student.watch import saves

        for _ in saves(self.workspace.root, when_idle):
            try:
                self.check()
            except EvenhandError as error:
                if self.last is None:
                    raise
                complain(f"{error}\nStill watching.")

    def check(self) -> "Result":
        submission = self.workspace.read()
        submission.language.warm_up()  # while pytest is imported
        # Once it is known, the assignment does not change with a half-written file.
        self.workspace = replace(self.workspace, assignment=submission.assignment)

        from evenhand.cli.screen import Screen
        from evenhand.forks import WorkerDiedError
        from evenhand.reports.pages.report import write_result
        from evenhand.student.check import check_work

        try:
            result = check_work(submission, self.only)
        except WorkerDiedError:  # the machine may have killed it, so it gets a second try
            result = check_work(submission, self.only)
        report = self._claim_report()
        screen = Screen(result, submission, open_console(), everything=self.everything)
        if self.watching:
            screen.after_save(self.workspace.root, report, self.last)
        else:
            screen.after_check(self.workspace.root, report)
        if report:  # only now, since the student is waiting for the screen
            with _unless_unwritable():
                write_result(result, report.parent)
                if self.open_report:
                    self.open_report = False
                    _open_in_browser(report)
        self.last = result
        return result

    def _claim_report(self) -> Path | None:
        if self.out:
            with _unless_unwritable():
                claim_output(self.out, [RESULT, REPORT])
                return self.out / REPORT
        return None


@contextmanager
def _unless_unwritable() -> Iterator[None]:
    """A report that cannot be written is no reason to keep the result from the student."""
    try:
        yield
    except InputError as error:
        complain(f"No report was written. {error}")


def _open_in_browser(report: Path) -> None:
    if not webbrowser.open(address := report.resolve().as_uri()):
        say(f"No browser was found. Open this in one: {address}")
