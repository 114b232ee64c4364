"""`evenhand doctor`"""

from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say
from evenhand.errors import GraderError

if TYPE_CHECKING:
    from evenhand.sandbox import Trial


def doctor(
    language: Annotated[
        str | None, options.language_option("Try only this language. By default, each that the course accepts.")
    ] = None,
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Exit with 3 unless every protection is in force.")
    ] = False,
    course: options.CourseOption = None,
) -> None:
    """Try trial language and trial protection, and say how to mend what is missing.

    Exits with 3 if a language cannot be graded, or if a protection fails that this system should give.

    \b
    Examples:
      evenhand doctor --language python    needs no JDK
      evenhand doctor --require-sandbox    before you grade other people's code
    """
    from evenhand.grading.diagnostics import try_languages
    from evenhand.grading.identify import require_language
    from evenhand.languages import SUFFIXES
    from evenhand.rubric.course import find_course
    from evenhand.sandbox import try_protections

    require_language(language)
    if language:
        names = [language]
    else:
        accepted = {name for assignment in find_course(course).assignments for name in assignment.rubric.languages}
        names = [name for name in SUFFIXES if name in accepted]
    languages = _show("Languages", try_languages(names))
    missing = [trial for trial in _show("Protections", try_protections()) if not trial.works]

    working = [name for name, trial in zip(names, languages, strict=True) if trial.works]
    if working and working != names:
        say(f"If you work only in {working[0].title()}, run `evenhand doctor --language {working[0]}`.")
    if missing:
        say("You can check your own work here, but other people's code would not be fully confined.")
    elif working == names:
        say("Everything works.")
    if working != names or any(require_sandbox or not trial.is_optional for trial in missing):
        raise typer.Exit(GraderError.exit_code)


def _show(title: str, trials: "list[Trial]") -> "list[Trial]":
    """Advice that holds for several trials in a row is given once, after the last."""
    say(title)
    for trial, following in zip(trials, [*trials[1:], None], strict=True):
        say(f"  {'ok' if trial.works else 'MISSING':7}  {trial.name}")
        if trial.advice and not (following and following.advice == trial.advice):
            say(f"           {trial.advice}")
    return trials
