"""`evenhand bundle`"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say
from evenhand.errors import InputError
from evenhand.storage import claim_output

if TYPE_CHECKING:
    from evenhand.rubric.course import Assignment

_GRADESCOPE_MB = 768
_GRADER_MB = 380  # the compiler at its limit, and Evenhand itself


class Audience(StrEnum):
    STUDENTS = "students"
    GRADESCOPE = "gradescope"
    GITHUB = "github"


def bundle(
    assignment: Annotated[str, options.assignment_argument("The assignment.")],
    audience: Annotated[Audience, typer.Option("--for", case_sensitive=False, help="Who or what it is for.")],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="PATH",
            help=f"The zip to write or, for github, the folder. By default it goes in {options.DEFAULT_OUT}.",
        ),
    ] = None,
    language: Annotated[
        str | None,
        options.language_option(
            "For github, the starter's language: by default the rubric's first. For gradescope, the only one."
        ),
    ] = None,
    fail_under: Annotated[
        float | None, options.fail_under_option("For github: fail a push that scores below this.")
    ] = None,
    course: options.CourseOption = None,
) -> None:
    """Pack an assignment for students, Gradescope or GitHub. No bundle holds a reference solution.

    \b
      students    one file for `evenhand start`, without the hidden checks
      gradescope  the autograder zip, with the hidden checks
      github      a starter repository that grades each push, without the hidden checks

    \b
    Examples:
      evenhand bundle gofish --for gradescope
      evenhand bundle gofish --for github --language python --out gofish-starter
    """
    from evenhand.grading.suite.run import validate_suite
    from evenhand.rubric.course import find_course
    from evenhand.student.workspace import choose_language

    if fail_under is not None and audience is not Audience.GITHUB:
        raise InputError("--fail-under applies only to --for github. Leave it out.")
    if language and audience is Audience.STUDENTS:
        raise InputError("A bundle for students holds every language of its rubric. Leave --language out.")
    chosen = find_course(course).assignment(assignment)
    language = language and choose_language(chosen, language)
    validate_suite(chosen)
    if audience is Audience.STUDENTS:
        _for_students(chosen, out)
    elif audience is Audience.GRADESCOPE:
        _for_gradescope(chosen, out, language)
    else:
        _for_github(chosen, out, language, fail_under)


def _for_students(assignment: "Assignment", out: Path | None) -> None:
    from evenhand.authoring.bundles.destination import write_zip
    from evenhand.authoring.bundles.students import student_bundle

    default = options.DEFAULT_OUT / f"{assignment.name}-students.zip"
    path = write_zip(student_bundle(assignment), out, default)
    say(f"Wrote {path}")
    _say_withheld(assignment)
    say(f"Students begin with:\n  evenhand start {path.name} --language {assignment.rubric.languages[0]}")


def _for_gradescope(assignment: "Assignment", out: Path | None, language: str | None) -> None:
    from evenhand.authoring.bundles.destination import write_zip
    from evenhand.authoring.bundles.gradescope import gradescope_bundle
    from evenhand.reports.wording import count

    default = options.DEFAULT_OUT / f"{assignment.name}-gradescope.zip"
    path = write_zip(gradescope_bundle(assignment, language), out, default)
    rubric = assignment.rubric
    points = float(rubric.automatic_points)
    say(f"Wrote {path}\nUpload it as the autograder of a programming assignment, worth {count(points, 'point')}.")
    if manual := float(rubric.points - rubric.automatic_points):
        say(f"Enable manual grading there for the other {count(manual, 'point')}.")
    if rubric.has_hidden_checks:
        say("It holds the hidden checks: keep it from students.")
    if (needed := rubric.limits.memory_mb + _GRADER_MB) > _GRADESCOPE_MB:
        say(f"The rubric allows {rubric.limits.memory_mb} MB, so give the container at least {needed} MB.")


def _for_github(assignment: "Assignment", out: Path | None, wanted: str | None, fail_under: float | None) -> None:
    from evenhand.authoring.bundles.destination import write_zip
    from evenhand.authoring.bundles.github import COMMENT, repository_files, write_repository
    from evenhand.authoring.bundles.students import student_bundle
    from evenhand.grading.archive import zipped
    from evenhand.student.record import RECORD_FILE, Record, read_record

    folder = out or options.DEFAULT_OUT / "-".join(filter(None, [assignment.name, wanted, "github"]))
    earlier = read_record(folder)
    language = wanted or (earlier.language if earlier else assignment.rubric.languages[0])
    if earlier and (earlier.assignment, earlier.language) != (assignment.name, language):
        raise InputError(f"{folder} holds {earlier.assignment} in {earlier.language}. Choose another --out.")
    record = Record(assignment.name, language, student_bundle(assignment))  # so that `check` needs no arguments
    files = repository_files(assignment, language, fail_under) | {RECORD_FILE: record.to_bytes()}
    kept = []
    if out and out.suffix.lower() == ".zip":
        write_zip(zipped(files, COMMENT), out, folder)
    else:
        if out is None:
            claim_output(folder.parent, [folder.name])
        kept = write_repository(files, folder, RECORD_FILE)
    say(f"Wrote a starter repository in {language.capitalize()} to {folder}")
    for name in kept:
        say(f"  kept your {name}")
    _say_withheld(assignment)
    say("Commit all of it, and push it to GitHub.")
    if not wanted and not earlier and len(assignment.rubric.languages) > 1:
        say(f"For the other language, add --language {assignment.rubric.languages[1]}.")


def _say_withheld(assignment: "Assignment") -> None:
    from evenhand.authoring.bundles.students import withheld_files

    for name in withheld_files(assignment):
        say(f"  left out {name}")
