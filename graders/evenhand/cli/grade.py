"""`evenhand grade`"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import open_console, say
from evenhand.errors import GraderError


def grade(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A folder, an archive or a source file.")],
    assignment: options.AssignmentOption = None,
    language: options.LanguageOption = None,
    out: options.OutOption = options.DEFAULT_OUT,
    fail_under: options.FailUnderOption = None,
    everything: options.EverythingOption = False,
    require_sandbox: options.SandboxOption = False,
    course: options.CourseOption = None,
) -> None:
    """Grade one submission, and write result.json and report.html.

    \b
    Examples:
      evenhand grade Module02Test.jar
      evenhand grade my-work/ -a gofish --out graded --fail-under 60
    """
    from evenhand.grading import pipeline
    from evenhand.reports.files import REPORT, RESULT, write_result
    from evenhand.reports.terminal import print_summary
    from evenhand.storage import claim_output

    options.require_number(fail_under)
    if require_sandbox:
        options.require_sandbox()
    result = pipeline.grade(path, assignment, language=language, course=course)
    claim_output(out, [RESULT, REPORT])
    write_result(result, out)
    print_summary(result, open_console(), everything=everything)
    say(f"Report: {out / REPORT}")
    if result.score is None:
        raise typer.Exit(GraderError.exit_code)
    if fail_under is not None and result.score < fail_under:
        raise typer.Exit(1)
