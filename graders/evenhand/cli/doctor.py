"""`evenhand doctor`"""

from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say
from evenhand.errors import GraderError

if TYPE_CHECKING:
    from evenhand.sandbox import Diagnostic


def doctor(
    language: Annotated[
        str | None, options.language_option("Try only this language. By default, each that you may need here.")
    ] = None,
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Exit with 3 unless every protection is in force.")
    ] = False,
    course: options.CourseOption = None,
) -> None:
    """Try each language, library and protection, and say how to mend what is missing.

    Exits with 3 if a language or a library does not work, or if a protection fails that this system should give.

    \b
    Examples:
      evenhand doctor --language python    needs no JDK
      evenhand doctor --require-sandbox    before you grade other people's code
    """
    from evenhand.grading.diagnostics import try_languages, try_libraries
    from evenhand.grading.identify import require_language
    from evenhand.languages import SUFFIXES
    from evenhand.sandbox import diagnose_protections
    from evenhand.student.record import course_here

    require_language(language)
    found, started_in = course_here(course)
    assignments, language = found.assignments, language or started_in
    accepted = {language} if language else {name for assignment in assignments for name in assignment.rubric.languages}
    names = [name for name in SUFFIXES if name in accepted]
    languages = _show("Languages", try_languages(names))
    working = [name for name, diagnostic in zip(names, languages, strict=True) if diagnostic.works]
    offered = [
        (assignment, name) for assignment in assignments for name in working if name in assignment.rubric.languages
    ]
    libraries = [diagnostic for assignment, name in offered for diagnostic in try_libraries(assignment, name)]
    if libraries:
        _show("Libraries", libraries)
    has_all = working == names and all(diagnostic.works for diagnostic in libraries)
    missing = [diagnostic for diagnostic in _show("Protections", diagnose_protections()) if not diagnostic.works]

    if working and working != names:
        say(f"If you work only in {working[0].title()}, run `evenhand doctor --language {working[0]}`.")
    if missing:
        say("You can check your own work here, but other people's code would not be fully confined.")
    elif has_all:
        say("Everything works.")
    if not has_all or any(require_sandbox or not diagnostic.is_optional for diagnostic in missing):
        raise typer.Exit(GraderError.exit_code)


def _show(title: str, diagnostics: "list[Diagnostic]") -> "list[Diagnostic]":
    """Print the diagnostics and return them. Advice that several in a row share is given once, after the last."""
    say(title)
    for diagnostic, following in zip(diagnostics, [*diagnostics[1:], None], strict=True):
        say(f"  {'ok' if diagnostic.works else 'MISSING':7}  {diagnostic.name}")
        if diagnostic.advice and not (following and following.advice == diagnostic.advice):
            say(f"           {diagnostic.advice}")
    return diagnostics
