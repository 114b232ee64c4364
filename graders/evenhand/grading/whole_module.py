"""Retrying failed checks with the whole code, so that no point is lost to a line that recovery left out."""

from collections.abc import Sequence
from fractions import Fraction

from evenhand.grading.identify import Submission
from evenhand.grading.suite.outcomes import Outcome, by_check
from evenhand.grading.suite.run import run_suite
from evenhand.grading.work import loaded_from, open_work
from evenhand.languages.outline import Program
from evenhand.result import Status

_ANSWERED = (Status.WRONG_ANSWER, Status.UNMET)


def retry_whole(
    submission: Submission, program: Program, outcomes: list[Outcome], charges_kills: bool
) -> list[Outcome]:
    """The better outcome of each check. `program` loses the problems that only leaving lines out had caused."""
    stock = submission.assignment.rubric.stock_checks
    failed = {
        outcome.entry.criterion
        for outcome in outcomes
        if outcome.credit != 1
        # Structure and style are read from the source, unless a member is missing.
        if outcome.entry.id not in stock or outcome.fields.get("status") == Status.MISSING
    }
    if not failed:
        return outcomes
    with open_work(submission, whole=True, charges_kills=charges_kills) as work:
        retried = by_check(run_suite(submission.assignment, work, failed))
    remaining = {problem.cause for problem in loaded_from(work).binding.program.problems}
    best = [max(cases, retried.get(entry, cases), key=_merit) for entry, cases in by_check(outcomes).items()]
    outcomes = [outcome for cases in best for outcome in cases]
    remaining |= {outcome.fields.get("cause") or "" for outcome in outcomes}
    program.problems = [problem for problem in program.problems if problem.cause in remaining]
    return outcomes


def _merit(cases: Sequence[Outcome]) -> tuple[bool, Fraction, bool]:
    """Points first. Of two failures, the one that got as far as an answer is the student's own."""
    credits = [case.credit for case in cases if case.credit is not None]
    answered = any(case.fields.get("status") in _ANSWERED for case in cases)
    return len(credits) == len(cases), sum(credits, Fraction(0)), answered
