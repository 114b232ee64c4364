"""Helpers with which a stock check reports its findings."""

from collections.abc import Sequence
from fractions import Fraction

from evenhand.languages.outline import Class, Member
from evenhand.matching.binding import Binding
from evenhand.proxy.fault import Fault
from evenhand.result import Finding, Status
from evenhand.rubric.model import Rubric


def at(place: Class | Member, message: str) -> Finding:
    return Finding(message=message, file=place.file, line=place.line)


def unmet(finding: Finding, credit: Fraction = Fraction(0)) -> Fault:
    return Fault(finding.message, Status.UNMET, place=finding, credit=credit, calls=())


def demand_none(findings: Sequence[Finding], summary: str, *, credit: Fraction = Fraction(0)) -> None:
    """Fail the check if there are findings. A single one is its own message."""
    if len(findings) == 1:
        raise unmet(findings[0], credit)
    if findings:
        raise Fault(summary, Status.UNMET, place=findings[0], findings=findings, credit=credit, calls=())


def nothing_found(rubric: Rubric) -> str:
    """What to say of an upload that has nothing of the task's."""
    return f"None of the task's {parts_of(rubric)} was found."


def parts_of(rubric: Rubric) -> str:
    """What a student is asked to write, in the plural."""
    if rubric.functions:
        return "classes and functions" if rubric.classes else "functions"
    return "classes" if rubric.classes else "files"


def require_some_work(binding: Binding) -> None:
    """Tidy files that answer some other task earn nothing."""
    if not binding.program.classes:
        message = f"None of the task's {parts_of(binding.rubric)} is there yet."
        raise Fault(message, Status.BLOCKED, cause=nothing_found(binding.rubric), calls=())
