"""Grading each student whose work, or whose grader, has changed since the last run."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import evenhand
from evenhand.classroom.adjustments import adjust
from evenhand.classroom.lms import Student
from evenhand.classroom.store import ClassFolder, Record
from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.grading.runner import Task, grade_all
from evenhand.grading.scoring import blank_result
from evenhand.intake import Upload
from evenhand.languages import language_named
from evenhand.reports.html import render_report
from evenhand.reports.summary import Mark, StudentId, mark_of
from evenhand.result import Adjustment, Result, Status
from evenhand.rubric.course import Assignment, files_under
from evenhand.sandbox import protections

Graded = tuple[Result, str]  # the automatic result, and the report with its adjustments


def engine_digest() -> str:
    """Changes with Evenhand's own code, which its version need not."""
    files = files_under(Path(evenhand.__file__).parent)
    code = {name: path for name, path in files.items() if not name.startswith("course/")}  # a wheel carries one
    return _digest([(name, _digest(path.read_bytes())) for name, path in code.items()])


def _digest(data: object) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else ascii(data).encode()).hexdigest()


@dataclass
class _Turn:
    """A student, from when their work is read until their mark is known."""

    student: Student
    record: Record
    adjustments: list[Adjustment]
    unread: Sequence[str] = ()


@dataclass
class Marking:
    assignment: Assignment
    folder: ClassFolder
    adjustments: Mapping[str, Sequence[Adjustment]]
    language: str | None = None
    regrade: bool = False
    on_mark: Callable[[Mark], None] = lambda mark: None
    _marks: dict[str, Mark] = field(default_factory=dict)
    _turns: dict[str, _Turn] = field(default_factory=dict)

    def run(self, students: Sequence[Student], jobs: int, executor: Executor | None = None) -> list[Mark]:
        """Write every student's files, each as soon as it can be, and give their marks in the same order."""
        with closing(grade_all(self._tasks(students), self.assignment, jobs, executor)) as outcomes:
            for key, outcome in outcomes:
                turn = self._turns.pop(key)
                if isinstance(outcome, EvenhandError):
                    self._fail(turn, outcome)
                else:
                    result, page = outcome
                    turn.record.toolchain = language_named(result.language).toolchain()
                    self._settle(turn, result, page)
        return [self._marks[student.key] for student in students]

    @cached_property
    def _grader(self) -> str:
        return _digest([self.assignment.digest(), engine_digest(), sys.version, self.language, protections()])

    def _tasks(self, students: Sequence[Student]) -> Iterator[Task[Graded]]:
        for student in students:
            last = self.folder.record(student.key)
            upload = _read(student)
            if isinstance(upload, EvenhandError):
                # After a fault of ours, nothing is known to have changed.
                digest = _digest(str(upload)) if isinstance(upload, InputError) else last.digest
                self._fail(self._turn(student, last, digest), upload)
                continue
            turn = self._turn(student, last, upload.digest)
            turn.unread = upload.notes
            seen = student.name, upload.name, upload.digest, upload.others, upload.notes, upload.flattened
            turn.record.inputs = _digest([self._grader, seen, upload.data_digest])
            if last.result and last.inputs == turn.record.inputs and not (self.regrade or _has_new_toolchain(last)):
                turn.record.toolchain = last.toolchain
                self._settle(turn, last.result, is_kept=True)
            else:
                self._turns[student.key] = turn
                yield Task(student.key, upload, partial(_finish, student.name, turn.adjustments), self.language)

    def _turn(self, student: Student, last: Record, digest: str) -> _Turn:
        record, adjustments = Record(digest=digest, adjusted=last.adjusted), []
        for each in self.adjustments.get(student.key, ()):
            # A new line was written for the work that the instructor last saw graded.
            made_for = record.adjusted.setdefault(
                _digest([each.criterion, each.score, each.change, each.comment]), last.digest or digest
            )
            adjustments.append(each.model_copy(update={"outdated": made_for != digest}))
        return _Turn(student, record, adjustments)

    def _fail(self, turn: _Turn, error: EvenhandError) -> None:
        result = blank_result(self.assignment, turn.student.name)
        result.digest = turn.record.digest
        if isinstance(error, InputError):
            result.ungradable = str(error)
        self._settle(turn, result, fault="" if result.ungradable else str(error))

    def _settle(
        self, turn: _Turn, automatic: Result, page: str | None = None, *, fault: str = "", is_kept: bool = False
    ) -> None:
        student = turn.student
        faults = (check.message for _, check in automatic.failures() if check.status is Status.GRADER_FAULT)
        fault = fault or next(faults, "")
        result = adjust(automatic, turn.adjustments)
        self.folder.publish(student.key, result, page)
        if turn.adjustments or not is_kept:
            turn.record.result = None if automatic.score is None else automatic
            self.folder.remember(student.key, turn.record)
        who = StudentId(student.key, student.name, student.id, student.late, tuple(student.remarks))
        mark = mark_of(who, result, fault=fault, doubts=[*student.doubts, *turn.unread], is_kept=is_kept)
        self._marks[student.key] = mark
        self.on_mark(mark)


def _has_new_toolchain(last: Record) -> bool:
    """A newer compiler may accept more. Where there is none at all, grading again could only lose the result."""
    now = last.result and language_named(last.result.language).toolchain()
    return now not in (None, last.toolchain)


def _read(student: Student) -> Upload | EvenhandError:
    try:
        return student.read()
    except EvenhandError as error:
        return error
    except Exception as error:
        return GraderError(f"Evenhand went wrong while reading this ({type(error).__name__}: {error}).")


def _finish(name: str, adjustments: Sequence[Adjustment], result: Result) -> Graded:
    """The worker draws the report too, since that takes a while."""
    result.submission = name
    return result, render_report(adjust(result, adjustments))
