"""`evenhand verify`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say
from evenhand.errors import InputError

if TYPE_CHECKING:
    from evenhand.authoring.verifying.soundness import Claim
    from evenhand.rubric.course import Assignment


def verify(
    assignment: Annotated[
        str | None,
        typer.Argument(metavar="[ASSIGNMENT]", autocompletion=options.assignment_names, help="By default, every one."),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(
            "--language", "-l", metavar="LANGUAGE", autocompletion=options.language_names, help="Only this language."
        ),
    ] = None,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="How many runs have to agree.")] = 3,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", metavar="N", min=1, help="How many to grade at once.")
    ] = None,
    course: options.CourseOption = None,
) -> None:
    """Check a course: its rubrics, references and templates.

    \b
    Examples:
      evenhand verify
      evenhand verify gofish --language python
    """
    from evenhand.grading.runner import usable_cores
    from evenhand.reports.wording import count

    language = language and language.lower()
    failures = 0
    for each in _assignments(course, assignment, language):
        say(each.name)
        for claim in _claims(each, language, runs, jobs or usable_cores()):
            failures += _report(claim)
    say(f"{count(failures, 'failure')}." if failures else "Everything holds.")
    if failures:
        raise typer.Exit(1)


def _assignments(folder: Path | None, name: str | None, language: str | None) -> list["Assignment"]:
    from evenhand.languages import SUFFIXES
    from evenhand.rubric.course import bundled_course, find_course

    course = find_course(folder)
    if course == bundled_course() and not (course.folder / "reference").is_dir():
        raise InputError(
            "This folder is in no course, and the installed one comes without its reference solutions. Run this in "
            "your own course (`evenhand new` begins one) or in a checkout of Evenhand, or name one with --course."
        )
    if language not in (None, *SUFFIXES):
        raise InputError(f"The language must be {' or '.join(SUFFIXES)}, not '{language}'.")
    return [course.assignment(name)] if name else course.assignments


def _claims(assignment: "Assignment", language: str | None, runs: int, jobs: int) -> Iterator["Claim"]:
    from evenhand.authoring.verifying import soundness

    yield (rubric := soundness.verify_rubric(assignment))
    for each in () if rubric.breaches else assignment.rubric.languages:
        if language in (None, each):
            yield from soundness.verify_reference(assignment, each, runs, jobs)
            yield soundness.verify_template(assignment, each, runs, jobs)


def _report(claim: "Claim") -> bool:
    """Print it, and say whether it failed."""
    say(f"  {'FAILED' if claim.breaches else 'ok':6}  {claim.text}")
    for line in "\n".join(claim.breaches).splitlines():
        say(f"            {line}")
    return bool(claim.breaches)
