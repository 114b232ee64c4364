"""Ways to call the student's methods and to run their programs."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any

from evenhand.grading.work import Work, loaded_from
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.exceptions import Kind, expecting
from evenhand.proxy.objects.programs import Run, without_addresses
from evenhand.proxy.objects.proxies import (
    ClassProxy,
    Method,
    bound_of,
    programs_of,
    questions_for,
    session_of,
    text_questions,
)

# A mistake that shows one time in five slips through this many tries less than once in a million: 0.8 ** 64.
REPEATS = 64
_SECONDS_OF_TRYING = 1.2


def printed(method: Method, *arguments: Any, **keywords: Any) -> str:
    """Call a method and give what it printed, without the white space around it. As in any call, `typed` is input."""
    method(*arguments, **keywords)
    return session_of(method).calls[-1].printed.strip()


def repeat(times: int, method: Method, *arguments: Any, **keywords: Any) -> None:
    """Call a quick method many times, for its effect. All of them together have the time limit of one call."""
    if times > 0:
        method.call(arguments, times=times, keywords=keywords)


def answers(method: Method | ClassProxy, cases: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    """Each case, with what a method or a constructor gives for it. A case is an argument, or a tuple of arguments.

    This is quicker than a loop of calls, because they are sent together. Each has its own time limit, and one that
    fails does so when the loop comes to it. Any other call waits until all of these have been made.
    """
    if not isinstance(method, Method | ClassProxy):
        raise TypeError("`answers` takes a method without its brackets, or a class, as in answers(deck.get, range(9)).")
    yield from questions_for(method, cases)


def texts_of(kind: ClassProxy, cases: Iterable[Any]) -> dict[Any, str]:
    """Each case, with the text of an object that is made from it, less any address and the white space around it.

    A case for which the student's code fails is left out. The check fails if none is left, or if that code hangs.
    """
    cases = list(dict.fromkeys(cases))
    with suppress(Fault):
        # Objects that wrongly share their data all read alike once the last one is made.
        if cases and len(set((texts := _texts(kind, cases)).values())) == len(cases):
            return texts
    texts, faults = {}, []
    for case in cases:
        try:
            texts |= _texts(kind, [case])
        except Fault as fault:
            if fault.status.is_limit:  # which would cost as much time for every other case
                raise
            faults.append(fault)
    if faults and not texts:
        raise faults[0]
    return texts


def _texts(kind: ClassProxy, cases: list[Any]) -> dict[Any, str]:
    case_of = {made: case for case, made in answers(kind, cases)}
    return {case_of[made]: without_addresses(text).strip() for made, text in text_questions(list(case_of))}


def after(method: Method, *arguments: Any, which: int = 0, **keywords: Any) -> Any:
    """Call a method and give what its list, set or map holds afterwards. Of several, `which` picks one, from 0."""
    places = [index for index, argument in enumerate(arguments) if isinstance(argument, list | set | dict)]
    if not 0 <= which < len(places):
        raise TypeError(f"`after` needs at least {which + 1} list, set or dict among the arguments.")
    return method.call(arguments, places[which] - len(arguments), keywords=keywords)


def raises(work: Work, *kinds: Kind, saying: str = "") -> AbstractContextManager[None]:
    """The student's code has to throw in the block: one of these kinds if any is given, with `saying` in its message.

    A kind is a declared class, any exception class or its name, or one that every language has: "argument", "state",
    "index", "missing", "arithmetic" or "file".
    """
    if not isinstance(work, Work):
        raise TypeError('`raises` takes `work` first, as in raises(work, "argument").')
    return expecting(loaded_from(work).session, kinds, saying)


def eventually(event: Callable[[], object], tries: int = 12) -> bool:
    """Whether `event` is true in any of so many tries.

    The tries are spread over a second, because a generator that is seeded from the clock repeats itself that long.
    """
    for _ in range(tries):
        if event():
            return True
        time.sleep(_SECONDS_OF_TRYING / tries)
    return False


def run(program: ClassProxy, *arguments: str, typed: str = "") -> Run:
    """Run a program anew, with these arguments and this input. Objects that were made before are gone afterwards."""
    return programs_of(program).run(bound_of(program), list(map(str, arguments)), typed)


def runs(program: ClassProxy, *arguments: str, typed: str = "", most: int = REPEATS, least: int = 1) -> Iterator[Run]:
    """Many runs of a program that uses chance. They stop after `least` if it hangs, or is very slow.

    Every call with the same arguments and input gives the same runs, so that several checks can share them.
    """
    return programs_of(program).runs(bound_of(program), list(map(str, arguments)), typed, most, least)
