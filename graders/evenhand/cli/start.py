"""`evenhand start`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say
from evenhand.errors import InputError

if TYPE_CHECKING:
    from evenhand.rubric.course import Assignment


def start(
    assignment: Annotated[
        str, options.assignment_argument("A name that `evenhand list` shows, or the bundle file from your instructor.")
    ],
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="Where to work. By default a folder of the assignment's name."),
    ] = None,
    language: Annotated[str | None, options.language_option("java or python.")] = None,
    course: options.CourseOption = None,
) -> None:
    """Begin an assignment: write its starter files and its task. Your work is never overwritten.

    \b
    Examples:
      evenhand start sleuth --language java
      evenhand start week3-students.zip week3 --language python
    """
    from evenhand.authoring.bundles.students import student_bundle
    from evenhand.rubric.course import bundled_course
    from evenhand.student.start import start_work
    from evenhand.student.workspace import shown

    chosen = _choose(assignment, course)
    bundle = None if chosen in bundled_course().assignments else student_bundle(chosen)
    done = start_work(chosen, folder, language, bundle)
    say(f"{chosen.rubric.title}, in {done.language.capitalize()}, is ready in {done.folder.resolve()}")
    for verb, names in ("wrote", done.written), ("kept your", done.kept):
        for name in names:
            say(f"  {verb} {name}")
    task = chosen.task(done.language)
    say(f"\nRead {task}, and check your work as you go:" if task else "\nCheck your work as you go:")
    if done.folder.resolve() != Path.cwd().resolve():
        say(f"  cd {shown(done.folder)}")
    say("  evenhand check")


def _choose(name: str, course: Path | None) -> "Assignment":
    """The course's assignment of that name, or else the one in the bundle at that path."""
    from evenhand.rubric.bundle import BUNDLE_MANIFEST
    from evenhand.rubric.course import find_course

    path = Path(name)
    known = find_course(course)
    is_name = any(assignment.name.lower() == name.lower() for assignment in known.assignments)
    # Some browsers unpack a download.
    if not is_name and (path.is_file() or (path / BUNDLE_MANIFEST).is_file()):
        return find_course(path).assignments[0]
    if not is_name and (path.suffix or path.name != name):
        raise InputError(f"There is no bundle at {name}. Give the path of the file that you downloaded.")
    return known.assignment(name)
