"""Grading again where the machine, and not the student, spoiled a run."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec

from evenhand.errors import InputError
from evenhand.proxy.client import KilledError
from evenhand.result import Result
from evenhand.sandbox import protections
from evenhand.storage import discard_damaged_bytecode

Arguments = ParamSpec("Arguments")

_TRIES = 3
_IS_LAST_TRY = ContextVar("is_last_try", default=False)


def retried(grade: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make `grade` begin again after a kill from outside, or after a fault that a damaged cache explains."""

    @wraps(grade)
    def grade_with_retries(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        for _ in range(_TRIES - 1):
            try:
                result = grade(*arguments, **options)
            except KilledError:
                continue
            except Exception as error:
                if isinstance(error, InputError) or not discard_damaged_bytecode():
                    raise
            else:
                if result.score is not None or not discard_damaged_bytecode():
                    return result
        token = _IS_LAST_TRY.set(True)
        try:
            return grade(*arguments, **options)
        finally:
            _IS_LAST_TRY.reset(token)

    return grade_with_retries


def charges_kills() -> bool:
    """Whether a kill now counts as the program's crash. Without seccomp it could kill itself to escape a score."""
    return _IS_LAST_TRY.get() and not protections()["system_calls"]
