"""Grades each student whose work, or whose grader, has changed since the last run."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import evenhand
from evenhand.classroom.adjustments.totals import adjust
from evenhand.classroom.lms import Student
from evenhand.classroom.store.folder import StudentState, digest_of
from evenhand.classroom.store.publisher import Publisher, points_of
from evenhand.classroom.store.roster import Entry
from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.grading.runner import Task, grade_all
from evenhand.grading.scoring import blank_result
from evenhand.grading.supplied import equipped
from evenhand.intake import Upload
from evenhand.languages import language_named
from evenhand.reports import wording
from evenhand.reports.pages.environment import load_templates
from evenhand.reports.pages.report import render_report
from evenhand.reports.summary import StudentSummary
from evenhand.result import Adjustment, Result
from evenhand.rubric.course import Assignment, files_under
from evenhand.sandbox import protections

Graded = tuple[Result, str]  # the automatic result, and the report with its adjustments
_NOT_REGRADED = "Their upload is not stored here, so it was not graded again. Give their download with --add."


def engine_digest() -> str:
    """A digest of Evenhand's own code, which can change while its version stays the same."""
    files = files_under(Path(evenhand.__file__).parent)
    code = {name: path for name, path in files.items() if not name.startswith("course/")}  # a wheel carries one
    return digest_of([(name, digest_of(path.read_bytes())) for name, path in code.items()])


@dataclass
class _Job:
    """A student who is being graded."""

    student: Student
    state: StudentState
    adjustments: list[Adjustment]  # with which the worker renders the report


@dataclass
class IncrementalGrader:
    """Grades a class into its folder, and reuses each result whose inputs have not changed."""

    assignment: Assignment
    publisher: Publisher
    earlier_keys: Mapping[str, str]  # by each student's key now
    absent: Collection[str] = ()  # the keys of those who are not in this download, and whose work is stored
    language: str | None = None
    regrade: bool = False
    on_summary: Callable[[StudentSummary], None] = lambda summary: None
    _done: dict[str, tuple[StudentSummary, Entry]] = field(default_factory=dict)
    _jobs: dict[str, _Job] = field(default_factory=dict)
    _toolchains: dict[str, str | None] = field(default_factory=dict)

    def run(
        self, students: Sequence[Student], workers: int, executor: Executor | None = None
    ) -> list[tuple[StudentSummary, Entry]]:
        """Write every student's files, each as soon as it can be, and return their scores in the same order."""
        load_templates()  # once, and not in each student's fork
        with closing(grade_all(self._tasks(students), self.assignment, workers, executor)) as outcomes:
            for key, outcome in outcomes:
                job = self._jobs.pop(key)
                if isinstance(outcome, EvenhandError):
                    self._fail(job.student, job.state, outcome)
                    continue
                result, page = outcome
                job.state.result, job.state.toolchain = result, self._toolchain(result.language)
                job.state.grader_error = next((check.message for check in wording.grader_errors(result)), "")
                # A comment on a line can be placed only once the graded files are known.
                is_right = job.adjustments == self.publisher.adjustments(job.student, job.state)
                self._publish(job.student, job.state, page if is_right else None)
        return [self._done[student.key] for student in students]

    @cached_property
    def _grader(self) -> str:
        return digest_of([self.assignment.digest(), engine_digest(), sys.version, self.language, protections()])

    def _tasks(self, students: Sequence[Student]) -> Iterator[Task[Graded]]:
        folder = self.publisher.folder
        for student in students:
            last = self._last_state(student.key)
            state = StudentState(digest=last.digest, adjusted=last.adjusted, out_of=last.out_of)
            upload = folder.upload(student.key, last) if student.key in self.absent else _read(student)
            if upload is None:
                self._keep(student, last)
            elif isinstance(upload, EvenhandError):
                if isinstance(upload, InputError):  # after a grader error, assume that the work has not changed
                    state.digest = digest_of(str(upload))
                self._fail(student, state, upload)
            else:
                seen = student.name, upload.name, upload.digest, upload.others, upload.notes, upload.flattened
                state.inputs = digest_of([self._grader, seen, upload.data_digest])
                state.digest, state.unread = upload.digest, list(upload.notes)
                state.upload = folder.remember_upload(student.key, upload, last)
                if last.inputs == state.inputs and not self.regrade and self._is_reusable(last):
                    self._publish(student, last.model_copy(update={"upload": state.upload}), is_kept=True)
                    continue
                job = self._jobs[student.key] = _Job(student, state, self.publisher.adjustments(student, state))
                yield Task(student.key, upload, partial(_finish, student.name, job.adjustments), self.language)

    def _toolchain(self, language: str) -> str | None:
        if language not in self._toolchains:
            self._toolchains[language] = equipped(language_named(language), self.assignment).toolchain()
        return self._toolchains[language]

    def _is_reusable(self, last: StudentState) -> bool:
        """Whether there is a score, from today's compiler and libraries. If they have gone, no new one could be had."""
        if last.result is None or last.result.score is None:
            return False
        return self._toolchain(last.result.language) in (None, last.toolchain)

    def _last_state(self, key: str) -> StudentState:
        """A line that is new was written for the work that the instructor last saw graded."""
        earlier = self.earlier_keys.get(key, key)
        last = self.publisher.folder.state(earlier)
        if last.digest:
            pins = len(last.adjusted), len(last.out_of)
            self.publisher.pin(key, last, earlier)
            if pins != (len(last.adjusted), len(last.out_of)):
                self.publisher.folder.remember_state(earlier, last)  # before the stored upload is replaced
        return last

    def _keep(self, student: Student, last: StudentState) -> None:
        """Carry on with the result of an earlier student whose upload is not stored, if it fits the rubric."""
        known = last.result or self.publisher.folder.published(student.key)
        if known and known.ungradable:
            self._fail(student, last, InputError(known.ungradable))
        elif last.result and points_of(last.result) == points_of(self.publisher.blank):
            last.unread = [_NOT_REGRADED]
            self._publish(student, last, is_kept=True)
        else:
            self._fail(student, last, GraderError(_NOT_REGRADED))

    def _fail(self, student: Student, state: StudentState, error: EvenhandError) -> None:
        state.result = result = blank_result(self.assignment, student.name)
        result.digest = state.digest
        if isinstance(error, InputError):
            result.ungradable = str(error)
        else:
            state.grader_error = str(error)
        self._publish(student, state)

    def _publish(
        self, student: Student, state: StudentState, page: str | None = None, *, is_kept: bool = False
    ) -> None:
        self._done[student.key] = summary, _ = self.publisher.publish(student, state, page, is_kept=is_kept)
        self.publisher.folder.remember_state(student.key, state)
        self.on_summary(summary)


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
