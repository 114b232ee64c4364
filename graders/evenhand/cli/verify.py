"""`evenhand verify`"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from evenhand.cli import options
from evenhand.cli.terminal import progress_bar, say
from evenhand.errors import InputError

if TYPE_CHECKING:
    from evenhand.rubric.course import Assignment

Item = TypeVar("Item")
_ITEMS_A_LINE = 25  # a log gets a line of progress after so many


def verify(
    assignment: Annotated[str | None, options.assignment_argument("By default, every one.")] = None,
    mutants: Annotated[
        bool, typer.Option("--mutants", help="Also make mutants of the references, and show which the rubric misses.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="TEXT", help="Try only the mutants with this in their names. May be repeated."),
    ] = None,
    language: Annotated[str | None, options.language_option("Only this language.")] = None,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="How many runs have to agree.")] = 3,
    jobs: options.JobsOption = None,
    course: options.CourseOption = None,
) -> None:
    """Check a course: its rubrics, references and templates.

    \b
    Examples:
      evenhand verify
      evenhand verify sleuth --mutants
      evenhand verify gofish --mutants --only Deck.shuffle --language python
    """
    from evenhand.authoring.verification import Verification
    from evenhand.grading.identify import require_language
    from evenhand.grading.pool import usable_cores
    from evenhand.reports.wording import count

    require_language(language)
    if only and not mutants:
        raise InputError("--only chooses among mutants, so it needs --mutants.")
    run = Verification(language, runs, jobs or usable_cores(), mutants, only or (), _track)
    for chosen in _assignments(course, assignment):
        for line in run.lines(chosen):
            say(line)
    if only and not run.failures and not any(tally.verdicts for tally in run.tallies):
        raise InputError(f"No fault has '{only[0]}' in its name. Give --only a class or a member, as in Card.equals.")
    say(f"{count(run.failures, 'failure')}." if run.failures else "Everything holds.")
    if mutants:
        caught, total = sum(tally.caught for tally in run.tallies), sum(tally.total for tally in run.tallies)
        say(f"{caught} of {total} faults caught")
    if run.failures:
        raise typer.Exit(1)


def _assignments(folder: Path | None, name: str | None) -> list["Assignment"]:
    from evenhand.rubric.course import bundled_course, find_course

    course = find_course(folder)
    if course == bundled_course() and not (course.folder / "reference").is_dir():
        raise InputError(
            "The installed course comes without its reference solutions, so it cannot be verified. Run this in your "
            "own course (`evenhand new` begins one) or in a checkout of Evenhand, or name a course with --course."
        )
    return [course.assignment(name)] if name else course.assignments


def _track(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """A bar on a terminal, and now and then a plain line in a log."""
    if sys.stderr.isatty():
        with progress_bar(total, label, sys.stderr) as bar:
            for item in items:
                bar.update(1)
                yield item
        return
    for done, item in enumerate(items, 1):
        if done % _ITEMS_A_LINE == 0 or done == total:
            say(f"{'':10}{label}: {done}/{total}", sys.stderr)
        yield item
