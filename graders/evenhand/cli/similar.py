"""`evenhand similar`"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say

_MOST_SHOWN = 10


def similar(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="An LMS's download, or a folder of submissions.")],
    assignment: Annotated[
        str | None, options.assignment_option("The assignment, whose starter code is then ignored.")
    ] = None,
    out: options.OutOption = options.DEFAULT_OUT,
    every: Annotated[bool, typer.Option("--all", help="Put every pair in similarity.csv.")] = False,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="An earlier class, or a known solution. It may be given several times."),
    ] = None,
    starter: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Code that everybody was given, which is ignored.")
    ] = None,
    course: options.CourseOption = None,
) -> None:
    """List the submissions of a class that are much alike, for you to judge. Nothing is graded or run.

    \b
    Examples:
      evenhand similar submissions.zip -a gofish --out alike
      evenhand similar submissions.zip --starter handout --against last-term.zip
    """
    from evenhand.classroom.similarity.comparison import TABLE
    from evenhand.classroom.similarity.ungraded import PAGE, compare_download
    from evenhand.reports.wording import count
    from evenhand.rubric.course import find_course

    chosen = find_course(course).assignment(assignment) if assignment else None
    overview = compare_download(path, chosen, out, against=against or [], starter=starter, every=every)
    say(overview.headline)
    for cluster in overview.clusters[:_MOST_SHOWN]:
        names = [person.name for person in cluster.people]
        more = f" and {len(names) - _MOST_SHOWN} more" if names[_MOST_SHOWN:] else ""
        say(f"  {cluster.pairs[0].score:4.0%}  {', '.join(names[:_MOST_SHOWN])}{more}")
    if overview.left_out:
        say(f"{count(len(overview.left_out), 'submission')} had no code that could be read.")
    say(f"Page   {out / PAGE}")
    say(f"Table  {out / TABLE}")
