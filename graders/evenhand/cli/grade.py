"""`evenhand grade`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options, outputs
from evenhand.cli.privacy import kept_from_students
from evenhand.cli.terminal import open_console, say
from evenhand.errors import GraderError
from evenhand.storage import REPORT, RESULT, claim_output, require_writable

if TYPE_CHECKING:
    from evenhand.result import Result


def grade(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A folder, an archive or a source file.")],
    assignment: options.AssignmentOption = None,
    language: options.LanguageOption = None,
    out: options.OutOption = options.DEFAULT_OUT,
    fail_under: options.FailUnderOption = None,
    everything: options.EverythingOption = False,
    junit: outputs.JUnitOption = None,
    markdown: outputs.MarkdownOption = None,
    as_json: outputs.JsonOption = False,
    as_packed: Annotated[
        bool, typer.Option("--as-packed", help="Grade loose files as if they were in the archive to hand in.")
    ] = False,
    require_sandbox: options.SandboxOption = False,
    course: options.CourseOption = None,
) -> None:
    """Grade one submission, and write result.json and report.html.

    \b
    Examples:
      evenhand grade Module02Test.jar
      evenhand grade my-work/ -a gofish --out graded --fail-under 60
      evenhand grade . --junit junit.xml --json
    """
    with outputs.open_outputs(junit, markdown, as_json) as other_formats:
        # Refuse an unusable folder now, but leave nothing in it if the submission is then refused.
        require_writable(out / RESULT)
        if (out / RESULT).exists() or (out / REPORT).exists():
            claim_output(out, [RESULT, REPORT])
        if require_sandbox:
            options.require_sandbox()
        with kept_from_students(course, path, out):
            result = _grade(path, assignment, language, course, as_packed=as_packed)
        claim_output(out, [RESULT, REPORT])
        _show(result, out, everything=everything)
        other_formats.write_result(result, path)
    if result.score is None:
        raise typer.Exit(GraderError.exit_code)
    if fail_under is not None and result.score < fail_under:
        raise typer.Exit(1)


def _grade(path: Path, name: str | None, language: str | None, folder: Path | None, *, as_packed: bool) -> "Result":
    from evenhand.intake import read_upload
    from evenhand.languages import SUFFIXES, languages_in, start_early
    from evenhand.rubric.course import find_course

    course = find_course(folder)
    assignment = None if name is None else course.assignment(name)
    if as_packed and path.is_dir():
        from evenhand.student.workspace import loose_sources

        upload = loose_sources(path)
    else:
        upload = read_upload(path, SUFFIXES.values())
    for candidate in languages_in(upload):
        if language in (None, candidate):
            start_early(candidate, upload.sources(SUFFIXES[candidate]), assignment)

    from evenhand.grading.identify import identify
    from evenhand.grading.pipeline import grade_submission
    from evenhand.student.check import check_work

    submission = identify(upload, course, assignment, language)
    return check_work(submission) if as_packed else grade_submission(submission)


def _show(result: "Result", out: Path, *, everything: bool) -> None:
    from evenhand.reports.pages.report import write_result
    from evenhand.reports.terminal.layout import print_summary

    write_result(result, out)
    print_summary(result, open_console(), everything=everything)
    say(f"Report: {out / REPORT}")
