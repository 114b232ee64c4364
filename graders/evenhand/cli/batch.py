"""`evenhand batch`"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options, outputs
from evenhand.cli.privacy import kept_from_students
from evenhand.cli.terminal import say
from evenhand.errors import GraderError

_INTERRUPTED = 130


def batch(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="An LMS's download, or a folder of submissions.")],
    assignment: Annotated[str, options.assignment_option("The assignment.")],
    out: options.OutOption = options.DEFAULT_OUT,
    jobs: options.JobsOption = None,
    language: options.LanguageOption = None,
    adjustments: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Your own scores; may be repeated. By default, adjustments.csv in --out."),
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Add this download to the class in --out.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Make this download the whole class in --out.")] = False,
    due: Annotated[
        str | None, typer.Option(metavar="TIME", help='The due date, as "2026-10-31 23:59", perhaps with a time zone.')
    ] = None,
    late_penalty: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="Deduct this share of the full points for each day begun.")
    ] = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your LMS's export. A filled copy is written in --out.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="TITLE", help="The gradebook's column to fill.")] = None,
    groups: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of each group's members, for --gradebook.")
    ] = None,
    hand_back: Annotated[bool, typer.Option("--hand-back", help="Also write reports.zip, to hand back.")] = False,
    regrade: Annotated[bool, typer.Option("--regrade", help="Grade everybody, even where nothing changed.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    fail_under: options.FailUnderOption = None,
    junit: outputs.JUnitOption = None,
    markdown: outputs.MarkdownOption = None,
    as_json: outputs.JsonOption = False,
    require_sandbox: options.SandboxOption = False,
    course: options.CourseOption = None,
) -> None:
    """Grade a class, and write index.html, grades.csv and a report for each student.

    PATH is a folder with a folder or an archive for each student, or a download from Canvas, Moodle, Blackboard,
    Brightspace or Gradescope, zipped or not. Run the command again to carry on, or to grade what has changed.

    \b
    Examples:
      evenhand batch submissions.zip -a gofish --out graded
      evenhand batch submissions.zip -a gofish --out graded --gradebook export.csv --hand-back
      evenhand batch late.zip -a gofish --out graded --add --due "2026-10-31 23:59" --late-penalty 10
    """
    options.restart_in_utf8()
    from evenhand.classroom.batch import Request, grade_class
    from evenhand.cli.progress import Progress, closing_lines
    from evenhand.rubric.course import find_course

    with outputs.open_outputs(junit, markdown, as_json) as other_formats:
        if require_sandbox and not scheduler:
            options.require_sandbox()
        chosen = find_course(course).assignment(assignment)
        request = Request(
            path=path,
            assignment=chosen,
            out=out,
            jobs=jobs,
            language=language,
            adjustments=adjustments or (),
            add=add,
            replace=replace,
            due=due,
            late_penalty=late_penalty,
            gradebook=gradebook,
            column=column,
            groups=groups,
            hand_back=hand_back,
            regrade=regrade,
            scheduler=scheduler,
            require_sandbox=require_sandbox,
        )
        try:
            with kept_from_students(course, path, out), Progress() as progress:
                finished = grade_class(request, progress.start)
        except KeyboardInterrupt:
            say("Stopped. What was graded is kept, and the same command carries on.")
            raise typer.Exit(_INTERRUPTED) from None
        for line in closing_lines(finished, chosen.rubric):
            say(line)
        other_formats.write_class(chosen.name, chosen.rubric.title, finished.entries(out))
    if any(summary.has_grader_error for summary in finished.summaries):
        raise typer.Exit(GraderError.exit_code)
    scores = [summary.score for summary in finished.summaries]
    if fail_under is not None and any(score is None or score < fail_under for score in scores):
        raise typer.Exit(1)
