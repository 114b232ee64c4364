"""`evenhand new`"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say
from evenhand.errors import InputError


def new(
    assignment: Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="A short name, such as week3.")],
    solution: Annotated[
        Path | None,
        typer.Option("--from", metavar="SOLUTION", help="Draft the interface from this folder, archive or file."),
    ] = None,
    tests: Annotated[
        list[Path] | None,
        typer.Option("--tests", metavar="FILE", help="With --from: grade by this JUnit, pytest or unittest file."),
    ] = None,
    language: Annotated[
        str | None, options.language_option("Only java, or only python. By default both, or that of the solution.")
    ] = None,
    course: Annotated[
        Path | None, typer.Option("--course", metavar="DIR", help="The course. By default the current folder.")
    ] = None,
) -> None:
    """Add a small working assignment to your own course, for you to change. Nothing is overwritten.

    \b
    Examples:
      evenhand new week3
      evenhand new bank --from solutions/bank
      evenhand new bank --from solutions/bank --tests BankTest.java
    """
    from evenhand.authoring.scaffold.placement import place, require_room
    from evenhand.grading.identify import require_language

    require_language(language)
    if tests and not solution:
        raise InputError("--tests needs the solution that passes them. Give that with --from.")
    folder = (course or Path.cwd()).resolve()
    require_room(folder, assignment)
    files, warnings = _files(assignment, solution, language, tests or [])
    written = place(files, folder)
    say(f"{assignment} is ready in {folder}")
    for name in written:
        say(f"  wrote {name}")
    for warning in warnings:
        say(f"\n{warning}")
    first = "Trim the interface, give out the points and write the checks" if solution else "Make it your own"
    if tests:
        first = "It gives a point for each test. Change the points and write the task"
    say(f"\n{first}.\nStart at rubric/{assignment}/rubric.toml. As you go, run these in that course:")
    say(f"  pytest rubric/{assignment}\n  evenhand verify {assignment} --mutants")


def _files(
    name: str, solution: Path | None, language: str | None, tests: list[Path]
) -> tuple[dict[str, bytes], list[str]]:
    """What to write, and any warnings."""
    from evenhand.authoring.scaffold.draft import draft_from
    from evenhand.authoring.scaffold.starter import starter_files
    from evenhand.languages import SUFFIXES

    if solution is None:
        return starter_files(name, [language] if language else list(SUFFIXES)), []
    draft = draft_from(solution, name, language, tests)
    return draft.files, [
        "The solution does not compile, so the draft may lack members. "
        f"{problem.file}, line {problem.line}: {problem.message}\n"
        f"Mend it in reference/{name}/. If it needs a library, put that in rubric/{name}/{draft.language}/."
        for problem in draft.problems[:1]
    ]
