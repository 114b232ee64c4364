"""Helpers with which a stock check reports its findings."""

from collections.abc import Sequence
from fractions import Fraction

from evenhand.languages.outline import Class, Member
from evenhand.proxy.fault import Fault
from evenhand.result import Finding, Status

NOTHING_FOUND = "None of the task's classes was found."


def at(place: Class | Member, message: str) -> Finding:
    return Finding(message=message, file=place.file, line=place.line)


def demand_none(findings: Sequence[Finding], summary: str, *, credit: Fraction = Fraction(0)) -> None:
    """Fail the check if there are findings. A single one is its own message."""
    if len(findings) == 1:
        raise Fault(findings[0].message, Status.UNMET, place=findings[0], credit=credit, calls=())
    if findings:
        raise Fault(summary, Status.UNMET, place=findings[0], findings=findings, credit=credit, calls=())


def require_some_work(classes: Sequence[Class]) -> None:
    """Tidy files that answer some other task earn nothing."""
    if not classes:
        raise Fault("None of the task's classes is there yet.", Status.BLOCKED, cause=NOTHING_FOUND, calls=())
