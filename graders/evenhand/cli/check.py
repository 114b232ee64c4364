"""`evenhand check`"""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import complain, open_console, say
from evenhand.errors import EvenhandError, GraderError, InputError

if TYPE_CHECKING:
    from evenhand.result import Result
    from evenhand.studying.workspace import Workspace

WorkArgument = Annotated[
    Path | None, typer.Argument(metavar="[PATH]", help="Your work. By default the folder that you are in.")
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
    from evenhand.studying.workspace import open_workspace

    workspace = open_workspace(path, assignment, language, course)
    # One criterion's result must not silently replace the report on all of them.
    if out is None and (open_report or only is None):
        out = workspace.root / options.DEFAULT_OUT if workspace.started else options.DEFAULT_OUT
    session = _Session(workspace, only, everything, out, open_report, watch)
    if watch:
        with suppress(KeyboardInterrupt):
            session.keep_watching()
        say("\nStopped watching.")
        return
    result = session.check()
    if result.score is None:
        raise typer.Exit(GraderError.exit_code)
    if result.fixes():
        raise typer.Exit(1)


@dataclass
class _Session:
    workspace: "Workspace"
    only: str | None
    everything: bool
    out: Path | None
    open_report: bool
    watching: bool
    last: "Result | None" = None

    def keep_watching(self) -> None:
        from evenhand.studying.watching import saves

        if not self.workspace.root.is_dir():
            raise InputError(f"--watch needs the folder that you work in, and {self.workspace.root.name} is a file.")
        for _ in saves(self.workspace.root):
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

        from evenhand.studying.checking import check_work
        from evenhand.studying.screen import Screen

        result = check_work(submission, self.only)
        report = self._write_report(result)
        screen = Screen(result, submission, open_console(), everything=self.everything)
        if self.watching:
            screen.after_save(self.workspace.root, report, self.last)
        else:
            screen.after_check(self.workspace.root, report)
        if report and self.open_report:
            self.open_report = False
            _open_in_browser(report)
        self.last = result
        return result

    def _write_report(self, result: "Result") -> Path | None:
        from evenhand.reports.files import REPORT, RESULT, write_result
        from evenhand.storage import claim_output

        if self.out is None:
            return None
        try:
            claim_output(self.out, [RESULT, REPORT])
            write_result(result, self.out)
        except InputError as error:  # no reason to keep the result from the student
            complain(f"No report was written. {error}")
            return None
        return self.out / REPORT


def _open_in_browser(report: Path) -> None:
    import webbrowser

    if not webbrowser.open(address := report.resolve().as_uri()):
        say(f"No browser was found. Open this in one: {address}")
