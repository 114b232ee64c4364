"""The vocabulary of a suite. docs/authoring.md shows it at work."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

import pytest

from evenhand.grading.driving.encoding import encode
from evenhand.grading.driving.programs import Run, without_addresses
from evenhand.grading.driving.proxies import ClassProxy, Instance, Method
from evenhand.grading.driving.record import Call
from evenhand.grading.driving.throwing import expecting
from evenhand.grading.driving.values import Described, Option, Snapshot
from evenhand.grading.fault import UNSAID, Fault
from evenhand.grading.work import Work
from evenhand.languages.outline import Class, Member
from evenhand.result import Finding, Status

__all__ = [
    "REPEATS",
    "Fault",
    "Option",
    "Run",
    "Snapshot",
    "Status",
    "Work",
    "after",
    "constants",
    "criterion",
    "either",
    "fail",
    "fields",
    "hint",
    "like",
    "literals",
    "names_in",
    "note",
    "outline",
    "printed",
    "raises",
    "reaches",
    "repeat",
    "run",
    "runs",
    "without_addresses",
]

Outcome = TypeVar("Outcome")

# A fault that shows one time in five slips through this many tries less than once in a million: 0.8 ** 64.
REPEATS = 64


def criterion(id: str) -> pytest.MarkDecorator:
    """Mark a test as a check for this criterion. Its docstring is its title."""
    return pytest.mark.criterion(id)


def fail(
    message: str, *, expected: Any = UNSAID, actual: Any = UNSAID, credit: float | Fraction = 0, blocked: bool = False
) -> NoReturn:
    """Fail the check in your own words.

    `credit` is the share of its points that is earned all the same. It is `blocked` if the fault lies in something
    that the check needs, rather than in its own subject.
    """
    if not 0 <= credit < 1:
        raise ValueError(f"credit must be at least 0 and less than 1, not {credit}")
    status = Status.BLOCKED if blocked else Status.UNMET if expected is UNSAID else Status.WRONG_ANSWER
    share = Fraction(credit).limit_denominator(10_000)
    calls = () if expected is UNSAID else None
    raise Fault(message, status, expected, actual, credit=share, cause=message if blocked else None, calls=calls)


def either(*routes: Callable[[], Outcome]) -> Outcome:
    """Take each route in turn until one meets no fault of the student's, and give what it returns."""
    for route in routes[:-1]:
        with suppress(Fault):
            return route()
    return routes[-1]()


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
    binding = work._driver.binding
    if work._programs.may_be_shown or binding.rubric.reveal == "everything":
        binding.program.notes.append(Finding(message=message))


class like(Described):
    """Equal to any text that the regular expression matches in full. The student is shown `example`."""

    def __init__(self, example: str, pattern: str, flags: int = 0) -> None:
        super().__init__(example)
        self.pattern = re.compile(pattern, flags)

    def __eq__(self, text: object) -> bool:
        return isinstance(text, str) and self.pattern.fullmatch(text) is not None

    def __repr__(self) -> str:
        return f"like({self.words!r})"


def printed(method: Method, *arguments: Any) -> str:
    """Call a method and give what it printed, without the white space around it."""
    method(*arguments)
    return method._driver.calls[-1].printed.strip()


def repeat(times: int, method: Method, *arguments: Any) -> None:
    """Call a quick method many times, for its effect. All of them together have the time limit of one call."""
    if times > 0:
        method._call(arguments, times=times)


def after(method: Method, *arguments: Any, which: int = 0) -> Any:
    """Call a method and give what its list, set or map holds afterwards. Of several, `which` picks one, from 0."""
    places = [index for index, each in enumerate(arguments) if isinstance(each, list | set | dict)]
    if not 0 <= which < len(places):
        raise TypeError(f"`after` needs at least {which + 1} list, set or dict among the arguments.")
    return method._call(arguments, places[which] - len(arguments))


def raises(work: Work, *kinds: str | ClassProxy, saying: str = "") -> AbstractContextManager[None]:
    """The student's code has to throw in the block: one of these kinds if any is given, with `saying` in its message.

    A kind is a declared class, or "argument", "state", "index", "missing", "arithmetic" or "file".
    """
    if not isinstance(work, Work):
        raise TypeError('`raises` takes `work` first, as in raises(work, "argument").')
    return expecting(work._driver, kinds, saying)


def run(program: ClassProxy, *arguments: str, typed: str = "") -> Run:
    """Run a program with these arguments and this input. Objects that were made before are gone afterwards."""
    return next(runs(program, *arguments, typed=typed, most=1))


def runs(program: ClassProxy, *arguments: str, typed: str = "", most: int = REPEATS, least: int = 1) -> Iterator[Run]:
    """Many runs of a program that uses chance. They stop after `least` if it hangs, or is very slow."""
    return program._programs.runs(program._bound, list(map(str, arguments)), typed, most, least)


def fields(target: Instance | ClassProxy) -> Snapshot:
    """An object's fields, or a class's static ones, read without running the student's code."""
    driver = target._driver
    if isinstance(target, Instance):
        return driver.snapshot({"on": encode(target, driver.agent)}, target._class_name)
    found = driver.require_class(target._bound)
    return driver.snapshot({"class": found.id}, found.name)


def outline(target: ClassProxy, member: str | None = None) -> Any:
    """The student's declaration of a class, or of one of its declared members."""
    found: Class = target._driver.require_class(target._bound)
    if member is None:
        return found
    bound = target._bound.named(member)[0]
    if bound.member is None:
        raise target._driver.missing(bound, target._bound)
    return bound.member


def reaches(target: ClassProxy, member: str) -> list[Member]:
    """A declared member, and all of the student's members that it may call."""
    return target._driver.binding.reached_from(outline(target, member))


def names_in(target: ClassProxy) -> frozenset[str]:
    """Every identifier in the file of a class, even in parts that do not compile."""
    binding, found = target._driver.binding, outline(target)
    return next(binding.language.survey(file).mentions for file in binding.program.files if file.path == found.file)


def constants(work: Work) -> dict[str, Any]:
    """The values of all the named constants in the student's code."""
    driver, values = work._driver, {}
    for owner in driver.binding.program.classes:
        for member in owner.members:
            if member.static and member.kind in ("constant", "value"):
                call = Call({"op": "get", "class": owner.id, "member": member.name}, f"{owner.name}.{member.name}")
                with suppress(Fault):
                    values[call.label] = driver.result_of(call, None)
    return values


def literals(work: Work) -> frozenset[str | int]:
    """The strings, characters and integers that are written in the student's code."""
    return work._driver.binding.program.literals
