"""Marking a test as a check, and saying how it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

import pytest

from evenhand.grading.work import Work, loaded_from
from evenhand.proxy.fault import UNSET, Fault
from evenhand.result import Finding, Status

Outcome = TypeVar("Outcome")


def criterion(id: str) -> pytest.MarkDecorator:
    """Mark a test as a check for this criterion. Its docstring is its title."""
    return pytest.mark.criterion(id)


def depends_on(check: Callable[..., object]) -> pytest.MarkDecorator:
    """Mark a check as blocked where `check`, a test that comes before it, has failed."""
    return pytest.mark.depends_on.with_args(check)


def fail(
    message: str, *, expected: Any = UNSET, actual: Any = UNSET, credit: float | Fraction = 0, blocked: bool = False
) -> NoReturn:
    """Fail the check in your own words.

    `credit` is the share of its points that is earned all the same. It is `blocked` if the fault lies in something
    that the check needs, rather than in its own subject.
    """
    if not 0 <= credit < 1:
        raise ValueError(f"credit must be at least 0 and less than 1, not {credit}")
    status = Status.BLOCKED if blocked else Status.UNMET if expected is UNSET else Status.WRONG_ANSWER
    share = Fraction(credit).limit_denominator(10_000)
    calls = () if expected is UNSET else None
    raise Fault(message, status, expected, actual, credit=share, cause=message if blocked else None, calls=calls)


def either(*routes: Callable[[], Outcome]) -> Outcome:
    """Take each route in turn until one meets no fault of the student's, and give what it returns."""
    for route in routes[:-1]:
        with suppress(Fault):
            return route()
    return routes[-1]()


def works(attempt: Callable[..., object], *arguments: Any) -> bool:
    """Call `attempt`, and tell whether it met no fault of the student's and did not give False."""
    return either(lambda: attempt(*arguments) is not False, lambda: False)


@contextmanager
def hint(text: str | None) -> Iterator[None]:
    """Give this hint if the student's code runs in the block, but does the wrong thing."""
    try:
        yield
    except AssertionError as error:
        ran = not isinstance(error, Fault) or error.status not in (Status.MISSING, Status.COMPILE_ERROR, Status.BLOCKED)
        if ran and not getattr(error, "hint", None):
            vars(error)["hint"] = text
        raise


def note(work: Work, message: str) -> None:
    """Tell the student something that costs nothing. A hidden check tells it only if the rubric reveals everything."""
    binding = loaded_from(work).binding
    if loaded_from(work).programs.may_be_shown or binding.rubric.reveal == "everything":
        binding.program.notes.append(Finding(message=message))
