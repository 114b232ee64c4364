"""Grades each student whose work, or whose grader, has changed since the last run."""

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
from evenhand.classroom.store import ClassFolder, StudentState
from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.grading.runner import Task, grade_all
from evenhand.grading.scoring import blank_result
from evenhand.intake import Upload
from evenhand.languages import language_named
from evenhand.reports import wording
from evenhand.reports.pages.report import render_report
from evenhand.reports.summary import StudentId, StudentSummary, summarise
from evenhand.result import Adjustment, Result
from evenhand.rubric.course import Assignment, files_under
from evenhand.sandbox import protections

Graded = tuple[Result, str]  # the automatic result, and the report with its adjustments


def engine_digest() -> str:
    """A digest of Evenhand's own code, which can change while its version stays the same."""
    files = files_under(Path(evenhand.__file__).parent)
    code = {name: path for name, path in files.items() if not name.startswith("course/")}  # a wheel carries one
    return _digest([(name, _digest(path.read_bytes())) for name, path in code.items()])


def _digest(data: object) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else ascii(data).encode()).hexdigest()


@dataclass
class _Job:
    """A student whose work has been read, but whose files are not written yet."""

    student: Student
    state: StudentState
    adjustments: list[Adjustment]
    unread: Sequence[str] = ()


@dataclass
class IncrementalGrader:
    """Grades a class into its folder, and reuses each result whose inputs have not changed."""

    assignment: Assignment
    folder: ClassFolder
    adjustments: Mapping[str, Sequence[Adjustment]]
    language: str | None = None
    regrade: bool = False
    on_summary: Callable[[StudentSummary], None] = lambda summary: None
    _summaries: dict[str, StudentSummary] = field(default_factory=dict)
    _jobs: dict[str, _Job] = field(default_factory=dict)

    def run(self, students: Sequence[Student], workers: int, executor: Executor | None = None) -> list[StudentSummary]:
        """Write every student's files, each as soon as it can be, and return their summaries in the same order."""
        with closing(grade_all(self._tasks(students), self.assignment, workers, executor)) as outcomes:
            for key, outcome in outcomes:
                job = self._jobs.pop(key)
                if isinstance(outcome, EvenhandError):
                    self._fail(job, outcome)
                else:
                    result, page = outcome
                    job.state.toolchain = language_named(result.language).toolchain()
                    self._publish(job, result, page)
        return [self._summaries[student.key] for student in students]

    @cached_property
    def _grader(self) -> str:
        return _digest([self.assignment.digest(), engine_digest(), sys.version, self.language, protections()])

    def _tasks(self, students: Sequence[Student]) -> Iterator[Task[Graded]]:
        for student in students:
            last = self.folder.state(student.key)
            upload = _read(student)
            if isinstance(upload, EvenhandError):
                # After a grader error, assume that the submission has not changed.
                digest = _digest(str(upload)) if isinstance(upload, InputError) else last.digest
                self._fail(self._job(student, last, digest), upload)
                continue
            job = self._job(student, last, upload.digest)
            job.unread = upload.notes
            seen = student.name, upload.name, upload.digest, upload.others, upload.notes, upload.flattened
            job.state.inputs = _digest([self._grader, seen, upload.data_digest])
            if last.result and last.inputs == job.state.inputs and not (self.regrade or _has_new_toolchain(last)):
                job.state.toolchain = last.toolchain
                self._publish(job, last.result, is_kept=True)
            else:
                self._jobs[student.key] = job
                yield Task(student.key, upload, partial(_finish, student.name, job.adjustments), self.language)

    def _job(self, student: Student, last: StudentState, digest: str) -> _Job:
        state, adjustments = StudentState(digest=digest, adjusted=last.adjusted), []
        for adjustment in self.adjustments.get(student.key, ()):
            line = _digest([adjustment.criterion, adjustment.score, adjustment.change, adjustment.comment])
            # A new line was written for the work that the instructor last saw graded.
            made_for = state.adjusted.setdefault(line, last.digest or digest)
            adjustments.append(adjustment.model_copy(update={"outdated": made_for != digest}))
        return _Job(student, state, adjustments)

    def _fail(self, job: _Job, error: EvenhandError) -> None:
        result = blank_result(self.assignment, job.student.name)
        result.digest = job.state.digest
        if isinstance(error, InputError):
            result.ungradable = str(error)
        self._publish(job, result, grader_error="" if result.ungradable else str(error))

    def _publish(
        self, job: _Job, automatic: Result, page: str | None = None, *, grader_error: str = "", is_kept: bool = False
    ) -> None:
        student = job.student
        grader_error = grader_error or next((check.message for check in wording.grader_errors(automatic)), "")
        result = adjust(automatic, job.adjustments)
        self.folder.publish(student.key, result, page)
        if job.adjustments or not is_kept:
            job.state.result = None if automatic.score is None else automatic
            self.folder.remember_state(student.key, job.state)
        student_id = StudentId(student.key, student.name, student.id, student.late, tuple(student.remarks))
        summary = summarise(
            student_id, result, grader_error=grader_error, doubts=[*student.doubts, *job.unread], is_kept=is_kept
        )
        self._summaries[student.key] = summary
        self.on_summary(summary)


def _has_new_toolchain(last: StudentState) -> bool:
    """Whether the compiler has changed. If it has gone, the old result is kept, since no new one could be had."""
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
    """Name the result and render its report. This runs in the worker, since rendering is slow."""
    result.submission = name
    return result, render_report(adjust(result, adjustments))
