"""The options that several commands share."""

import math
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.errors import GraderError, InputError

DEFAULT_OUT = Path("evenhand-out")


def _assignment_names(incomplete: str) -> list[str]:
    from evenhand.rubric.course import find_course

    return [assignment.name for assignment in find_course().assignments if assignment.name.startswith(incomplete)]


def _language_names(incomplete: str) -> list[str]:
    from evenhand.languages import SUFFIXES

    return [name for name in SUFFIXES if name.startswith(incomplete)]


def _lower(text: str | None) -> str | None:
    return text and text.lower()


def _require_number(points: float | None) -> float | None:
    if points is not None and math.isnan(points):
        raise InputError("--fail-under needs a number of points.")
    return points


def fail_under_option(meaning: str) -> Any:
    return typer.Option("--fail-under", metavar="POINTS", min=0, callback=_require_number, help=meaning)


def assignment_option(meaning: str) -> Any:
    return typer.Option("--assignment", "-a", metavar="NAME", autocompletion=_assignment_names, help=meaning)


def assignment_argument(meaning: str) -> Any:
    return typer.Argument(metavar="ASSIGNMENT", autocompletion=_assignment_names, help=meaning)


def language_option(meaning: str) -> Any:
    """`--language`, with what it means to one command."""
    return typer.Option(
        "--language", "-l", metavar="LANGUAGE", autocompletion=_language_names, callback=_lower, help=meaning
    )


AssignmentOption = Annotated[str | None, assignment_option("The assignment. By default it is detected.")]
LanguageOption = Annotated[str | None, language_option("java or python. By default it is detected.")]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", min=1, help="How many to grade at once. By default, one for each core."),
]
CourseOption = Annotated[
    Path | None,
    typer.Option(
        "--course", metavar="DIR", help="The course. By default the one that you are in, else the bundled one."
    ),
]
OutOption = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where to write the results.")]
EverythingOption = Annotated[
    bool, typer.Option("--all", help="Show every failed check, not just the first thing to fix.")
]
SandboxOption = Annotated[
    bool, typer.Option("--require-sandbox", help="Refuse to grade unless every protection is in force.")
]
FailUnderOption = Annotated[float | None, fail_under_option("Exit with 1 if a score is below this.")]


def restart_in_utf8() -> None:
    """Start this command again in Python's UTF-8 mode, where the locale could not name a file after José."""
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def require_sandbox() -> None:
    from evenhand.sandbox import protections

    if off := [name.replace("_", " ") for name, in_force in protections().items() if not in_force]:
        raise GraderError(
            f"--require-sandbox was given, but these protections are missing here: {', '.join(off)}. "
            "`evenhand doctor` says how to get them."
        )
