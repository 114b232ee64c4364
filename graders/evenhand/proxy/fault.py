"""A student's mistake, as the exception that fails a check."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from evenhand.proxy.call import Call
from evenhand.result import Finding, Status

UNSET: Any = object()  # None is a value that a check may expect


@dataclass(eq=False)
class Fault(AssertionError):
    """The student's code failed, or gave a wrong answer. A check may catch this to try another route."""

    message: str
    status: Status = Status.WRONG_ANSWER
    expected: Any = UNSET
    actual: Any = UNSET
    hint: str | None = None
    credit: Fraction = Fraction(0)  # the share of the check's points that is earned all the same
    cause: str | None = None
    place: Finding | None = None
    printed: str = ""
    trace: Sequence[Finding] = ()
    findings: Sequence[Finding] = ()
    family: Sequence[str] = ()  # of an exception: the names of its class and its superclasses
    calls: Sequence[Call] | None = field(default=None, repr=False)  # what led to it; by default all so far
    exception_message: str = ""  # of an exception: its own message, as the student's code gave it
    explanation: str | None = None  # why it was thrown, where only the agent can tell
    recursion: Sequence[Finding] = ()  # the frames of `trace` that are on the stack many times over
    remark: str | None = None  # for the last line of a reproduction, where that prints no wrong value

    def __str__(self) -> str:
        return "\n".join([self.message, *(finding.message for finding in self.findings)])


class Exhausted(Fault, StopIteration):
    """`next` found no item. That ends a loop, and anywhere else it is the student's fault."""
