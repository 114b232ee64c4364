"""The outcome of grading one submission. Every output is drawn from a `Result` alone."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

# Whole points are written as 50, not 50.0.
Points = Annotated[float, PlainSerializer(lambda points: int(points) if points == int(points) else points)]


def add_up(points: Iterable[float | None]) -> float:
    """Add points in decimal, so that 0.1 + 0.2 is 0.3. A null counts for nothing."""
    return float(sum(Decimal(str(value)) for value in points if value is not None))


class Status(StrEnum):
    """How a check ended."""

    PASSED = "passed"
    WRONG_ANSWER = "wrong_answer"
    UNMET = "unmet"  # a demand on structure or style, rather than on behaviour
    EXCEPTION = "exception"
    MISSING = "missing"
    COMPILE_ERROR = "compile_error"
    EXITED = "exited"
    CRASHED = "crashed"
    CPU_LIMIT = "cpu_limit"
    WALL_LIMIT = "wall_limit"
    MEMORY_LIMIT = "memory_limit"
    THREAD_LIMIT = "thread_limit"
    OUTPUT_LIMIT = "output_limit"
    REPLY_LIMIT = "reply_limit"
    BLOCKED = "blocked"
    FAILED = "failed"  # a hidden check, whose way of failing is not revealed
    GRADER_FAULT = "grader_fault"

    @property
    def is_limit(self) -> bool:
        return self.value.endswith("_limit")


class _Model(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True, defer_build=True)


class Finding(_Model):
    """A remark, tied to the student's source where the place is known."""

    message: str
    file: str | None = None
    line: int | None = None


class Problem(Finding):
    """Something that kept code from being run. `message` is the compiler's own."""

    explanation: str | None = Field(default=None, description="The same in plain words.")

    @property
    def cause(self) -> str:
        """What `Check.cause` holds for the checks that wait on this problem."""
        return f"{self.file}:{self.line}" if self.file else self.message


class Todo(Finding):
    """One thing that is not written yet. `message` says what to do, as in "Write Card.getValue"."""

    group: str = Field(description="The class, or the section, that it belongs to.")
    label: str = Field(description="Its short name within the group.")


class Check(_Model):
    """One test of the suite."""

    id: str
    title: str
    status: Status
    message: str = Field(default="", description="What went wrong, in a sentence. Empty for a pass.")
    score: Points | None = Field(description="Null after a fault of the grader.")
    max_score: Points
    hidden: bool = False
    expected: str | None = None
    actual: str | None = None
    expected_items: list[str] | None = Field(default=None, description="Where two sequences differ, their items.")
    actual_items: list[str] | None = None
    expected_count: int | None = Field(default=None, description="How many items there are, as only some may be kept.")
    actual_count: int | None = None
    reproduction: str | None = Field(default=None, description="A short program in the student's language and names.")
    printed: str | None = Field(default=None, description="What the failing call printed, trimmed.")
    file: str | None = None
    line: int | None = None
    trace: list[Finding] = Field(default=[], description="The student's own frames of an exception, innermost first.")
    findings: list[Finding] = Field(default=[], description="Each place at fault, for a check on structure or style.")
    hint: str | None = None
    cause: str | None = Field(default=None, description="Equal for checks that fail for one reason.")
    relies_on: str | None = Field(default=None, description="A member that this code calls, and that fails too.")
    unwritten: bool = Field(default=False, description="It fails because something in `todo` is not written yet.")

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED


class Criterion(_Model):
    """One line of the rubric."""

    id: str
    title: str
    score: Points | None = Field(description="Null while a person has yet to score it, or if it was not run.")
    max_score: Points
    checks: list[Check] = []
    manual: bool = Field(default=False, description="Only a person scores it.")
    unchecked: Points = Field(default=0, description="Points of checks that were not run, such as absent hidden ones.")
    adjusted: bool = Field(default=False, description="A person set or changed `score`.")
    automatic_score: Points | None = Field(default=None, description="Where it is adjusted, the score before that.")


class Section(_Model):
    """A group of criteria."""

    id: str
    title: str
    score: Points | None
    max_score: Points
    criteria: list[Criterion]


class DiagramMember(_Model):
    """A declared member, spelt for the submission's language, and what was found for it."""

    signature: str
    kind: Literal["field", "method", "value"]
    state: Literal["found", "different", "missing"]
    detail: str | None = Field(default=None, description="How it differs.")
    file: str | None = None
    line: int | None = None


class DiagramClass(_Model):
    """A declared class, and what was found for it."""

    name: str
    kind: Literal["class", "enum", "interface", "program", "functions"]
    state: Literal["found", "different", "missing"]
    detail: str | None = None
    extends: str | None = None
    implements: list[str] = []
    members: list[DiagramMember] = []
    file: str | None = None
    line: int | None = None


class Source(_Model):
    """A graded file. `path` is what every `file` field refers to."""

    path: str
    text: str
    archive: str | None = Field(default=None, description="The archive that held it.")


class Output(_Model):
    """What one run of the program printed."""

    program: str
    text: str
    ending: str | None = Field(default=None, description="Why it stopped early, if it did.")


class Adjustment(_Model):
    """A person's decision, or remark, on a criterion or on the whole."""

    criterion: str | None = Field(default=None, description="Its id. Null for the total.")
    score: Points | None = Field(default=None, description="The score that it sets, if it does.")
    change: Points | None = Field(default=None, description="The points that it adds, if it does; negative to deduct.")
    comment: str = ""
    outdated: bool = Field(default=False, description="The work, or the points, have changed since it was made.")
    made_out_of: Points | None = Field(default=None, description="Where the points have changed, what they were.")
    percent: Points | None = Field(default=None, description="Where `score` or `change` is a share of the full points.")
    accepts_repair: bool = Field(default=False, description="`repaired_score` counts, and `change` is the penalty.")
    for_everyone: bool = False
    days_late: int | None = Field(default=None, description="Where it is the late penalty. `comment` has the sum.")
    marker: str = Field(default="", description="Who made it.")
    file: str | None = None
    line: int | None = None
    quote: str | None = Field(default=None, description="The text of that line, since the file need not be a source.")

    @property
    def affects_score(self) -> bool:
        return self.score is not None or self.change is not None or self.accepts_repair

    @property
    def warning(self) -> str:
        """Why it is outdated, in a sentence."""
        if self.made_out_of is not None:
            return f"This was written when the full points were {self.made_out_of:g}."
        return f"{self.file or 'The submission'} has changed since this was written." if self.outdated else ""


@dataclass(frozen=True)
class Fix:
    """One thing to mend, and the checks that wait on it."""

    points: float
    checks: list[tuple[Criterion, Check]]
    problem: Problem | None = None

    @property
    def unwritten(self) -> bool:
        """It is a thing to write, rather than a mistake in what is written."""
        return bool(self.checks) and all(check.unwritten for _, check in self.checks)

    @property
    def is_error(self) -> bool:
        """Code that does not compile, or that is written and goes wrong. Structure and style are no errors."""
        quiet = (Status.UNMET, Status.FAILED)
        went_wrong = any(
            check.status not in quiet and (check.status is not Status.BLOCKED or check.reproduction or check.trace)
            for _, check in self.checks
        )
        return not self.unwritten and (bool(self.problem and self.problem.file) or went_wrong)


class Result(_Model):
    """A graded submission, as `result.json` holds it."""

    schema_version: Literal[1] = Field(default=1, validation_alias="schema", serialization_alias="schema")
    assignment: str
    title: str
    language: str
    submission: str = Field(description="The name of the folder or file, or of the student.")
    digest: str = Field(default="", description="Changes whenever the submission does.")
    score: Points | None = Field(description="The sum of what is scored. Null after a fault of the grader.")
    max_score: Points
    repaired_score: Points | None = Field(default=None, description="The score once `repairs` are made, if any.")
    repairs: list[Finding] = Field(default=[], description="The small edits that make the code compile.")
    repair_penalty: Points | None = Field(
        default=None, description="Where the repaired code was graded instead, the points that `score` lost for that."
    )
    adjustments: list[Adjustment] = Field(default=[], description="Every score here includes them already.")
    automatic_score: Points | None = Field(default=None, description="Where there are adjustments, the score without.")
    ungradable: str | None = Field(default=None, description="In a class, why this work could not be graded.")
    problems: list[Problem] = []
    notes: list[Finding] = Field(default=[], description="Remarks that cost nothing.")
    caveats: list[Finding] = Field(default=[], description="What the grader itself did that may have cost points.")
    todo: list[Todo] = Field(default=[], description="In unfinished work, what is left to write, in order.")
    sections: list[Section]
    classes: list[DiagramClass] = []
    output: Output | None = None
    sources: list[Source] = []
    protections: dict[str, bool] = Field(default={}, description="Which layers of the sandbox were in force.")

    @property
    def criteria(self) -> list[Criterion]:
        return [criterion for section in self.sections for criterion in section.criteria]

    @property
    def checks(self) -> list[Check]:
        return [check for criterion in self.criteria for check in criterion.checks]

    @property
    def pending(self) -> float:
        """The points that a person has yet to score."""
        if any(line.criterion is None and line.score is not None for line in self.adjustments):
            return 0
        return add_up(part.max_score for part in self.criteria if part.manual and part.score is None)

    @property
    def unchecked(self) -> float:
        """The points of checks that were not run."""
        return add_up(criterion.unchecked for criterion in self.criteria)

    def failures(self) -> Iterator[tuple[Criterion, Check]]:
        """Every check that did not pass, in the rubric's order."""
        return ((criterion, check) for criterion in self.criteria for check in criterion.checks if not check.passed)

    def fixes(self) -> list[Fix]:
        """What to mend, in order: code that does not compile, then causes before effects, by the points at stake.

        In unfinished work the errors come first, then the things to write, and only then structure and style.
        """
        waiting: dict[str, list[tuple[Criterion, Check]]] = defaultdict(list)
        for criterion, check in self.failures():
            if check.status is not Status.GRADER_FAULT:
                # A criterion's wrong answers are likely to have one cause, but its demands on structure are not.
                group = check.id if check.status is Status.UNMET else criterion.id
                waiting[check.cause or group].append((criterion, check))
        problems = {problem.cause: problem for problem in reversed(self.problems)}
        waiting = {cause: waiting[cause] for cause in (*(problem.cause for problem in self.problems), *waiting)}
        fixes = [
            Fix(_at_stake(checks), sorted(checks, key=lambda pair: _indirectness(pair[1])), problems.get(cause))
            for cause, checks in waiting.items()
        ]
        if self.repair_penalty is not None:
            # The penalty goes only when all of the code compiles, so the errors that were mended count as one.
            mended = [fix for fix in fixes if fix.problem and fix.problem.file and not fix.checks]
            fixes = [fix for fix in fixes if fix not in mended]
            fixes[:0] = [replace(fix, points=self.repair_penalty) for fix in mended[:1]]
        fixes.sort(key=_urgency)
        if self.todo:
            fixes.sort(key=lambda fix: (fix.problem is None, not fix.is_error, self._place_in_todo(fix)))
        return fixes

    def _place_in_todo(self, fix: Fix) -> int:
        """Things to write go in the list's order, since the later ones build on the earlier."""
        if not fix.unwritten:
            return len(self.todo) + 1
        places = {(check.file, check.line) for _, check in fix.checks if check.file}
        causes = {check.cause for _, check in fix.checks}  # a class that is missing has no place
        for number, item in enumerate(self.todo):
            if (item.file, item.line) in places or f"{item.group} is missing" in causes:
                return number
        return len(self.todo)

    def to_json(self) -> str:
        try:
            return self.model_dump_json(indent=1) + "\n"
        except ValueError:  # students' text may hold half a surrogate pair
            text = json.dumps(self.model_dump(), indent=1, ensure_ascii=False)
            return text.encode("utf-8", "replace").decode() + "\n"


def _at_stake(checks: list[tuple[Criterion, Check]]) -> float:
    """What the checks lost, less what a person has given back."""
    stakes = []
    for criterion in {id(criterion): criterion for criterion, _ in checks}.values():
        lost = add_up(_shortfall(check) for owner, check in checks if owner is criterion)
        stakes.append(min(lost, _shortfall(criterion)) if criterion.adjusted else lost)
    return add_up(stakes)


def _shortfall(part: Check | Criterion) -> float:
    return add_up([part.max_score, -(part.score or 0)])


def _indirectness(check: Check) -> tuple[bool, bool, int]:
    """Of the checks with one cause, the one that meets it most directly shows it best."""
    return check.status is Status.BLOCKED, check.relies_on is not None, len(check.trace)


def _urgency(fix: Fix) -> tuple[bool, bool, bool, float]:
    nothing_to_act_on = all(check.hidden or check.status is Status.BLOCKED for _, check in fix.checks)
    may_mend_itself = any(check.relies_on for _, check in fix.checks[:1])
    return fix.problem is None, nothing_to_act_on, may_mend_itself, -fix.points
