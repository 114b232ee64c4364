"""`evenhand pack`"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options
from evenhand.cli.check import WorkArgument
from evenhand.cli.terminal import open_console
from evenhand.errors import GraderError, InputError


def pack(
    path: WorkArgument = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="PATH", help="The archive, or a folder for it. By default your work's."),
    ] = None,
    everything: options.EverythingOption = False,
    assignment: options.AssignmentOption = None,
    language: options.LanguageOption = None,
    course: options.CourseOption = None,
) -> None:
    """Write the archive to hand in, and grade it as your instructor will.

    \b
    Examples:
      evenhand pack
      evenhand pack --out ~/Desktop
    """
    from evenhand.cli.screen import Screen
    from evenhand.grading.identify import identify
    from evenhand.grading.pipeline import grade_submission
    from evenhand.intake import read_upload
    from evenhand.languages import SUFFIXES
    from evenhand.student.pack import archive_path, contents, write_archive
    from evenhand.student.workspace import open_workspace, shown

    workspace = open_workspace(path, assignment, language, course)
    if not workspace.root.is_dir():
        raise InputError(f"{path} is a file. `evenhand pack` needs the folder that you work in.")
    submission = workspace.read()
    files = contents(submission, workspace.root)
    if not files:
        raise InputError(f"There is no {submission.language.suffix} file in {workspace.root} to pack yet.")
    archive = archive_path(submission, workspace.root, out)
    write_archive(archive, files)
    try:
        packed = read_upload(archive, SUFFIXES.values())
        result = grade_submission(identify(packed, workspace.course, submission.assignment, submission.language.name))
    except GraderError as error:
        raise GraderError(f"{shown(archive)} is ready to hand in, but it could not be graded here. {error}") from error
    Screen(result, submission, open_console(), everything=everything).after_pack(archive, list(files))
    if result.score is None:
        raise typer.Exit(GraderError.exit_code)
