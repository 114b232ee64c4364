"""What the outputs for a class know of each student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Literal

from evenhand.reports import wording
from evenhand.reports.text import clip, split_lines
from evenhand.result import Check, Result, Status, add_up

GradeStatus = Literal["graded", "pending", "ungradable", "grader_fault"]

_LOW_SHARE = 0.4


class Concern(Enum):
    """Why a person should look at a submission, the most urgent first."""

    GRADER_ERROR = "The grader had an error"
    UNGRADABLE = "Could not be graded"
    ADJUSTMENT = "An adjustment needs another look"
    CAVEAT = "The grader itself may have cost points"
    DOUBT = "Some of the upload was not graded"
    PENDING = "Waiting for your score"
    REPAIR = "A small slip keeps the code from compiling"
    PROBLEM = "Some of the code could not run"
    NO_WORK = "None of the assignment is written"
    LIMIT = "Stopped at a limit"
    LOW = f"Scored under {_LOW_SHARE:.0%}"
    LATE = "Handed in late"


@dataclass(frozen=True)
class Notice:
    """Something about the run as a whole, with the names that it concerns."""

    heading: str
    items: Sequence[str]


@dataclass(frozen=True)
class StudentId:
    """Who a result belongs to, and what the download says of their submission."""

    key: str
    name: str
    id: str = ""
    late: bool = False
    remarks: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id not in ("", self.name) else self.name


@dataclass(frozen=True)
class ScoreChange:
    """How one student's score has moved since the run before."""

    student: StudentId
    before: float | None
    after: float | None
    criteria: dict[str, tuple[float | None, float | None]]  # those that moved, by id: before and after

    @property
    def difference(self) -> str:
        return "" if self.before is None or self.after is None else _signed(add_up([self.after, -self.before]))

    @property
    def on_total(self) -> str:
        """The part of the difference that is in no criterion, such as a late penalty."""
        if self.before is None or self.after is None:
            return ""
        undone = (points for before, after in self.criteria.values() for points in (before, -(after or 0)))
        rest = add_up([self.after, -self.before, *undone])
        return _signed(rest) if rest else ""

    def __str__(self) -> str:
        said = f"{self.student.label}: {_moved(self.before, self.after)}"
        parts = [f"{name} {_moved(*scores)}" for name, scores in self.criteria.items()]
        if self.on_total:
            parts.append(f"adjustments or penalties on the total {self.on_total}")
        return f"{said} ({self.difference}), in {', '.join(parts)}" if self.difference else said


def _signed(points: float) -> str:
    return f"{'+' if points > 0 else '-'}{wording.number(abs(points))}" if points else "0"


def _moved(*scores: float | None) -> str:
    return " to ".join("no score" if score is None else wording.number(score) for score in scores)


@dataclass(frozen=True)
class ClassEntry:
    """One student's whole result, or the reason why there is none."""

    student: StudentId
    result: Result | None
    reason: str = ""
    has_grader_error: bool = False
    path: Path | None = None  # the submission's own folder or file, if it has one on disk


@dataclass(frozen=True)
class StudentSummary:
    """One student's scores, without sources or feedback, so that a large class fits in memory."""

    student: StudentId
    status: GradeStatus
    score: float | None
    automatic_score: float | None
    scores: tuple[float | None, ...]  # of each criterion, in the rubric's order
    language: str
    reason: str  # why there is no automatic score
    has_grader_error: bool
    is_adjusted: bool
    comment: str
    failed: tuple[str, ...]  # the checks that failed on their own account, by id
    concerns: dict[Concern, str]
    unprotected: str  # a sentence on the protections that were missing, if any were
    is_kept: bool  # from an earlier run
    repaired_score: float | None = None
    is_repaired: bool = False  # the score is that of the mended code


def status_of(result: Result | None, *, has_grader_error: bool) -> GradeStatus:
    if result and result.score is not None:
        return "pending" if result.pending else "graded"
    return "grader_fault" if has_grader_error else "ungradable"


def summarise(
    student: StudentId, result: Result, *, grader_error: str = "", doubts: Sequence[str] = (), is_kept: bool = False
) -> StudentSummary:
    """Summarise a result. `doubts` says which parts of the upload were not graded."""
    concerns = dict(_concerns(result, grader_error))
    if doubts and not result.ungradable:
        concerns[Concern.DOUBT] = " ".join(doubts)
    if student.late:
        concerns[Concern.LATE] = next((line.comment for line in result.adjustments if line.days_late), "")
    return StudentSummary(
        student=student,
        status=status_of(result, has_grader_error=bool(grader_error)),
        score=result.score,
        automatic_score=result.automatic_score if result.adjustments else result.score,
        scores=tuple(criterion.score for criterion in result.criteria),
        language=result.language,
        reason=grader_error or result.ungradable or "",
        has_grader_error=bool(grader_error),
        is_adjusted=any(line.affects_score and line.days_late is None for line in result.adjustments),
        comment=" / ".join(adjustment.comment for adjustment in result.adjustments if adjustment.comment),
        failed=tuple(check.id for _, check in result.failures() if _is_own_failure(check)),
        concerns={kind: clip(detail, 600) for kind, detail in concerns.items()},
        unprotected=wording.protections_off(result),
        is_kept=is_kept,
        repaired_score=result.repaired_score,
        is_repaired=result.repair_penalty is not None,
    )


def _is_own_failure(check: Check) -> bool:
    """A check that waits on another error, or on a gap in the starter code, shows nothing to teach again."""
    is_waiting = check.status in (Status.BLOCKED, Status.COMPILE_ERROR, Status.GRADER_FAULT)
    return check.status is Status.MISSING or not (is_waiting or check.unwritten)


def _doubts_on_adjustments(result: Result) -> Iterator[str]:
    lines = result.adjustments
    yield from (f"{line.warning} It still applies." for line in lines if line.outdated)
    if any(line.accepts_repair for line in lines):
        automatic = {criterion.id for criterion in result.criteria if not criterion.manual}
        if result.repaired_score is None:
            yield "It accepts a repaired score, and there is none, so it does nothing."
        elif any(line.score is not None and line.criterion in automatic for line in lines):
            yield "The repaired score counts, so what is set for an automatic criterion does not."
    if result.score is None and any(line.affects_score and not (line.for_everyone or line.days_late) for line in lines):
        yield "It gives no total until you set the total, or every criterion."
    if (result.score or 0) > result.max_score:
        yield f"The score is above {wording.number(result.max_score)}, which an LMS may refuse."


def _concerns(result: Result, grader_error: str) -> Iterator[tuple[Concern, str]]:
    """Each reason for a person to look at this result, with a detail."""
    if grader_error:
        yield Concern.GRADER_ERROR, grader_error
    if result.ungradable and result.score is None:
        yield Concern.UNGRADABLE, result.ungradable
    if doubts := dict.fromkeys(_doubts_on_adjustments(result)):
        yield Concern.ADJUSTMENT, " ".join(doubts)
    if result.score is None:
        return
    if result.caveats:
        yield Concern.CAVEAT, wording.in_a_row(result.caveats)
    if result.pending:
        yield Concern.PENDING, wording.count(result.pending, "point")
    limits = [check for _, check in result.failures() if check.status.is_limit]
    if repair := wording.repair_in_brief(result):
        if not any(line.accepts_repair for line in result.adjustments):
            yield Concern.REPAIR, repair
    elif result.problems:
        problem = result.problems[0]
        first_line = next(iter(split_lines(problem.message)), "")
        # A problem with no file may also say that the work is only the starter, or has none of the classes.
        is_blank = result.todo and not (problem.file or limits or any(check.score for check in result.checks))
        concern = Concern.NO_WORK if is_blank else Concern.PROBLEM
        yield concern, ": ".join(filter(None, [wording.place(problem), first_line]))
    if limits:
        yield Concern.LIMIT, f"{wording.LABELS[limits[0].status]}: {limits[0].title}"
    if not result.problems and not limits and result.score < (result.max_score - result.pending) * _LOW_SHARE:
        yield Concern.LOW, f"{wording.number(result.score)} out of {wording.number(result.max_score)}"
