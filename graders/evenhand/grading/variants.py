"""Tries failed checks again with other top-level lines run on import, so that our guess at demo code costs no point."""

from collections.abc import Sequence
from fractions import Fraction

from evenhand.grading.identify import Submission
from evenhand.grading.suite.outcomes import Outcome, by_check
from evenhand.grading.suite.run import run_suite
from evenhand.grading.work import loaded_from, open_work
from evenhand.matching.binding import Binding
from evenhand.result import Status

_ANSWERED = (Status.WRONG_ANSWER, Status.UNMET)


def retry_variants(
    submission: Submission, binding: Binding, outcomes: list[Outcome], charges_kills: bool
) -> list[Outcome]:
    """The best outcome of each check. `binding` forgets the problems and the gaps that leaving lines out caused."""
    program = binding.program
    real = {problem.cause for problem in program.problems}
    for variant in program.variants:
        if not (failed := _failed_criteria(submission, outcomes)):
            break
        with open_work(submission, variant=variant, charges_kills=charges_kills) as work:
            retried = by_check(run_suite(submission.assignment, work, failed))
        if variant.is_whole:
            whole = loaded_from(work).binding.program
            real = {problem.cause for problem in whole.problems}
            binding.learn_from(whole)
        merit = _merit_or_answer if variant.is_whole else _merit
        best = [max(cases, retried.get(entry, cases), key=merit) for entry, cases in by_check(outcomes).items()]
        outcomes = [outcome for cases in best for outcome in cases]
    real |= {outcome.fields.get("cause") or "" for outcome in outcomes}
    program.problems = [problem for problem in program.problems if problem.cause in real]
    return outcomes


def _failed_criteria(submission: Submission, outcomes: Sequence[Outcome]) -> set[str]:
    stock = submission.assignment.rubric.stock_checks
    return {
        outcome.entry.criterion
        for outcome in outcomes
        if outcome.credit != 1
        # Structure and style are read from the source, unless a member is missing.
        if outcome.entry.id not in stock or outcome.fields.get("status") == Status.MISSING
    }


def _merit(cases: Sequence[Outcome]) -> tuple[bool, Fraction, int]:
    """Points first. Of two failures, the student's own is the one that got further."""
    credits = [case.credit for case in cases if case.credit is not None]
    return len(credits) == len(cases), sum(credits, Fraction(0)), max(case.calls for case in cases)


def _merit_or_answer(cases: Sequence[Outcome]) -> tuple[bool, Fraction, int, bool]:
    """Where the whole module gets as far as an answer, an exception without it came of the lines that we left out."""
    return *_merit(cases), any(case.fields.get("status") in _ANSWERED for case in cases)
