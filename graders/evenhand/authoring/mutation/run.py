"""Grading mutants, and judging whether the rubric caught each."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from evenhand.authoring.claims import hidden_failures, is_in_the_code
from evenhand.authoring.mutation.plan import IN_BEHAVIOUR, IN_STYLE, NamedMutant
from evenhand.errors import EvenhandError
from evenhand.grading.runner import Task, grade_all
from evenhand.languages.mutation import Kind
from evenhand.result import Result, Status
from evenhand.rubric.course import Assignment


class Fate(Enum):
    CAUGHT = auto()
    SURVIVED = auto()
    UNBUILT = auto()  # it does not compile or load, which shows nothing about the checks
    UNGRADED = auto()  # a check broke on it, as it would on a student's work


class Verdict(NamedTuple):
    """What became of one mutant."""

    fate: Fate
    criteria: tuple[str, ...] = ()  # those that caught it
    why: str = ""  # the error, where it was not graded


def judge(result: Result, kind: Kind, style_checks: Collection[str]) -> Verdict:
    """The verdict on a graded mutant. Style checks count only for mutants of style, and other checks for the rest."""
    failures = list(result.failures())
    for _, check in failures:
        if check.status is Status.GRADER_FAULT:
            return Verdict(Fate.UNGRADED, why=f"{check.id}: {check.message}")
    catches = [(part.id, check.status) for part, check in failures if (check.id in style_checks) == (kind in IN_STYLE)]
    if any(map(is_in_the_code, result.problems)):
        # Removing a member breaks its callers. It is caught only by a check that misses the member itself.
        catches = [(criterion, status) for criterion, status in catches if status in (Status.MISSING, Status.UNMET)]
        if kind in IN_BEHAVIOUR or not catches:
            return Verdict(Fate.UNBUILT)
    criteria = dict.fromkeys(criterion for criterion, status in catches if status is not Status.BLOCKED)
    return Verdict(Fate.CAUGHT if catches else Fate.SURVIVED, tuple(criteria))


def grade_mutants(mutants: Sequence[NamedMutant], assignment: Assignment, jobs: int) -> Iterator[tuple[str, Verdict]]:
    """Each mutant's name, with its verdict, as soon as that is ready."""
    stock = assignment.rubric.stock_checks
    style_checks = {name for name, declared in stock.items() if declared.check in ("doc_comments", "conventions")}
    by_name = {named.name: named for named in mutants}
    tasks = (
        Task(name, named.upload, partial(judge, kind=named.mutant.kind, style_checks=style_checks), named.language)
        for name, named in by_name.items()
    )
    for name, verdict in grade_all(tasks, assignment, jobs):
        if isinstance(verdict, EvenhandError):
            verdict = Verdict(Fate.UNGRADED, why=str(verdict))
        elif verdict.fate is Fate.UNGRADED:
            hidden = hidden_failures(by_name[name].upload, assignment, by_name[name].language)
            reasons = (outcome.fields["message"] for outcome in hidden if outcome.credit is None)
            verdict = Verdict(Fate.UNGRADED, why=next(reasons, verdict.why))
        yield name, verdict
