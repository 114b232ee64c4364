"""The words and phrases that all outputs share."""

from collections.abc import Iterable
from decimal import ROUND_DOWN, Decimal
from functools import lru_cache
from typing import Literal

from evenhand.reports.text import clip
from evenhand.result import Adjustment, Check, Criterion, Finding, Fix, Problem, Result, Section, Status, Todo, add_up

Standing = Literal["full", "partial", "none", "waiting", "error"]

CAVEATS = "The grader itself may have cost you points"
CAVEATS_ADVICE = "If you think that it did, tell your instructor."
PENALTY = "Penalty for the repair"

LABELS = {
    Status.PASSED: "Passed",
    Status.WRONG_ANSWER: "Wrong answer",
    Status.UNMET: "Not met",
    Status.EXCEPTION: "Threw an exception",
    Status.MISSING: "Not found",
    Status.COMPILE_ERROR: "Cannot run",
    Status.EXITED: "Ended the program",
    Status.CRASHED: "Crashed",
    Status.CPU_LIMIT: "Ran too long",
    Status.WALL_LIMIT: "Waited too long",
    Status.MEMORY_LIMIT: "Used too much memory",
    Status.THREAD_LIMIT: "Started too many threads",
    Status.OUTPUT_LIMIT: "Printed too much",
    Status.REPLY_LIMIT: "Returned too much data",
    Status.BLOCKED: "Blocked",
    Status.FAILED: "Not passed",
    Status.GRADER_FAULT: "Grader error",
}


@lru_cache
def number(value: float | None) -> str:
    """At most two decimals, rounded down so that nothing short of full marks reads as full marks."""
    if value is None:
        return "–"
    return f"{Decimal(str(round(value, 9))).quantize(Decimal('0.01'), ROUND_DOWN).normalize():f}"


def count(amount: float, noun: str) -> str:
    return f"{number(amount)} {noun}{'' if amount == 1 else 's'}"


def share(part: Result | Section | Criterion) -> float:
    """The part of the points that was earned, from 0 to 1."""
    if part.score is None:
        return 0
    if not part.max_score:
        return 1 if standing(part) == "full" else 0
    return min(1, max(0, part.score / part.max_score))


def standing(part: Result | Section | Criterion) -> Standing:
    """How a part has fared, which decides its colour and its icon."""
    criteria = [part] if isinstance(part, Criterion) else part.criteria
    statuses = {check.status for criterion in criteria if not criterion.adjusted for check in criterion.checks}
    if Status.GRADER_FAULT in statuses:
        return "error"
    if part.score is None:
        return "waiting"
    if statuses <= {Status.PASSED}:
        if part.score >= part.max_score:
            return "full"
        if any(criterion.unchecked or criterion.score is None for criterion in criteria):
            return "waiting"
    return "partial" if part.score > 0 else "none"


def label(check: Check) -> str:
    """How a check ended. A hidden one does not reveal its way of failing."""
    if check.unwritten and not check.hidden and check.status is not Status.MISSING:
        return "Not written yet"
    discreet = check.hidden and check.status not in (Status.PASSED, Status.GRADER_FAULT)
    return LABELS[Status.FAILED if discreet else check.status]


def headline(result: Result) -> str:
    """The few words beside the score."""
    if result.score is None:
        return "This could not be scored"
    if not result.checks and result.adjustments:
        return "Scored by your instructor"
    if result.todo:
        if errors := sum(fix.is_error for fix in result.fixes()):
            return f"{count(errors, 'thing')} to fix, and {len(result.todo)} to write"
        return f"{count(len(result.todo), 'thing')} to write"
    if fixes := len(result.fixes()):
        things = f"{count(fixes, 'thing')} to fix"
        if result.score >= result.max_score:
            return f"Full marks, with {count(fixes, 'thing')} to look at"
        return f"Nearly there: {things}" if share(result) >= 0.8 else things
    return "Full marks. Well done!" if result.score >= result.max_score else "Every check that ran has passed"


def score_remarks(result: Result) -> list[str]:
    """Sentences to show under the score: why there is none, or what it leaves out."""
    said = []
    if result.ungradable:
        said.append(result.ungradable)
    elif result.score is None:
        said.append(
            "The grader had an error of its own. It is not your mistake, and it is not a zero. "
            "Please tell your instructor."
        )
    if result.pending and result.score is not None:
        said.append(f"Pending: {count(result.pending, 'point')} that a person has yet to score.")
    if result.unchecked:
        said.append(f"This score covers the visible checks only: {count(result.unchecked, 'point')} not checked here.")
    return said


def repair(result: Result, *, with_score: bool = True) -> str:
    """What the small edits in `result.repairs` are worth. They follow this sentence."""
    if result.repaired_score is None:
        return ""
    edits = "one small edit" if len(result.repairs) == 1 else f"{len(result.repairs)} small edits"
    score = f"{number(result.repaired_score)} / {number(result.max_score)}"
    if result.repair_penalty is None:
        worth = f", and would score {score}" if with_score and result.repaired_score != result.score else ""
        return f"With {edits} your code would compile{worth}."
    earned = f"It earned {score}, less" if with_score else "That costs"
    return (
        f"Your code does not compile, so it was graded with {edits}. "
        f"{earned} a penalty of {count(result.repair_penalty, 'point')}."
    )


def repair_in_brief(result: Result) -> str:
    """What the repairs are worth, and the edits themselves, for an instructor."""
    if result.repaired_score is None:
        return ""
    if result.repair_penalty is None:
        worth = f"{number(result.automatic_score if result.adjustments else result.score)} as it is, "
        worth += f"{number(result.repaired_score)} once mended."
    else:
        worth = f"{number(result.repaired_score)} once mended, less a penalty of {number(result.repair_penalty)}."
    return f"{worth} {in_a_row(result.repairs)}"


def in_a_row(findings: Iterable[Finding]) -> str:
    """Findings as running text, each after its place."""
    return " ".join(f"{place(found)}: {found.message}" if found.file else found.message for found in findings)


def todo_groups(result: Result) -> dict[str, list[Todo]]:
    groups: dict[str, list[Todo]] = {}
    for item in result.todo:
        groups.setdefault(item.group, []).append(item)
    return groups


def first_heading(fix: Fix) -> str:
    return "Write this next" if fix.unwritten and not fix.problem else "Fix this first"


def adjusted(result: Result, adjustment: Adjustment) -> Criterion | None:
    """The criterion that an adjustment is about, unless it is about the total."""
    return next((criterion for criterion in result.criteria if criterion.id == adjustment.criterion), None)


def effect(adjustment: Adjustment) -> str:
    """What an adjustment does to the points."""
    percent = "" if adjustment.percent is None else f" ({number(abs(adjustment.percent))}%)"
    if adjustment.score is not None:
        return f"set to {number(adjustment.score)}{percent}"
    if adjustment.change is None:
        return "repaired score" if adjustment.accepts_repair else ""
    change = f"{'−' if adjustment.change < 0 else '+'}{count(abs(adjustment.change), 'point')}{percent}"
    return f"repaired score, {change}" if adjustment.accepts_repair else change


def subject(result: Result, adjustment: Adjustment) -> str:
    """What an adjustment is about."""
    if adjustment.days_late is not None:
        return "Late work"
    if adjustment.accepts_repair:
        return "Graded as if your code compiled"
    if criterion := adjusted(result, adjustment):
        return criterion.title
    return "On your code" if adjustment.file else "The whole assignment"


def protections_off(result: Result) -> str:
    off = [name.replace("_", " ") for name, in_force in result.protections.items() if not in_force]
    return f"Graded without some of the sandbox's protections: {', '.join(off)}." if off else ""


def place(where: Finding | Check | Adjustment) -> str:
    """`Card.java:12`, which editors and terminals can follow."""
    if not where.file:
        return ""
    return f"{where.file}:{where.line}" if where.line else where.file


def lead(fix: Fix) -> Check | None:
    """The check that shows a fix best. None where the fix is a compile problem, which is shown instead."""
    return None if fix.problem else clearest(fix)


def fix_title(fix: Fix) -> str:
    return problem_title(fix.problem) if fix.problem else clearest(fix).title


def fix_in_brief(fix: Fix) -> str:
    """A fix in one line. Where something is missing, that is named, since any one check's title would mislead."""
    check = lead(fix)
    is_absent = check and (check.status is Status.MISSING or check.unwritten) and check.cause and not check.hidden
    return check.message if check and is_absent and check.message else fix_title(fix)


def problem_title(problem: Problem) -> str:
    if not problem.file:
        return clip(problem.message.partition("\n")[0], 300)
    return f"An error {f'at line {problem.line} of' if problem.line else 'in'} {problem.file.rpartition('/')[2]}"


def clearest(fix: Fix) -> Check:
    """The first visible check that waits on a fix, or else its first hidden one."""
    return next((check for _, check in fix.checks if not check.hidden), fix.checks[0][1])


def stake(fix: Fix) -> str:
    """How many points wait on a fix. Empty for a problem with the whole submission, where that is not known."""
    if fix.problem and not fix.problem.file:
        return ""
    if not fix.points:
        return "No points wait on this"
    checks = f", in {len(fix.checks)} checks" if len(fix.checks) > 1 else ""
    return f"{count(fix.points, 'point')} {'waits' if fix.points == 1 else 'wait'} on this{checks}"


def aside(fix: Fix) -> str:
    """The points that wait on a fix, in brackets, to follow a heading."""
    return f" ({stake(fix).lower()})" if stake(fix) else ""


def knock_on(check: Check) -> str:
    """A note that this failure may come from another one, though it may also be a second mistake."""
    if not check.relies_on:
        return ""
    return f"This code calls `{check.relies_on}`, which fails a check of its own. Mend that first, then look again."


def grader_errors(result: Result) -> list[Check]:
    return [check for _, check in result.failures() if check.status is Status.GRADER_FAULT]


def score_of(result: Result) -> str:
    return "No score" if result.score is None else points_of(result)


def points_of(part: Result | Section) -> str:
    return f"{number(part.score)} / {number(part.max_score)}"


def tally(result: Result) -> str:
    return f"{sum(check.passed for check in result.checks)} of {count(len(result.checks), 'check')} passed"


def still_open(part: Result | Section) -> float:
    """The points that are neither earned nor lost: pending, or not checked."""
    return add_up(line.max_score if line.manual and line.score is None else line.unchecked for line in part.criteria)
