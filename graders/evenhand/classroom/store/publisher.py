"""Turns a student's automatic result into their final one, with the decisions and the late penalty."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from evenhand.classroom.adjustments.decisions import Decision, Decisions, adjustments_of, bearing_on, full_points
from evenhand.classroom.adjustments.late import LateRule
from evenhand.classroom.adjustments.totals import adjust
from evenhand.classroom.lms import Student
from evenhand.classroom.store.folder import ClassFolder, StudentState, digest_of
from evenhand.classroom.store.roster import Entry, Scores
from evenhand.reports.summary import StudentId, StudentSummary, summarise
from evenhand.reports.text import clip, split_lines
from evenhand.result import Adjustment, Result, Source, Status

_LARGEST_TEXT = 500_000
_LONGEST_QUOTE = 300


def points_of(result: Result) -> list[tuple[str, float, bool]]:
    """What a result shares with every other that was graded by the same rubric."""
    return [(criterion.id, criterion.max_score, criterion.manual) for criterion in result.criteria]


@dataclass(frozen=True)
class Publisher:
    """Applies a class's decisions and late rule to each result, and writes the student's files."""

    folder: ClassFolder
    blank: Result
    decisions: Decisions
    late: LateRule

    def files(self, key: str, state: StudentState) -> list[Source]:
        """The graded sources, and then every other file that is text. Their paths are unique."""
        found = {source.path: source for source in state.result.sources} if state.result else {}
        graded = {(source.path.rpartition("/")[2], source.text) for source in found.values()}
        upload = self.folder.upload(key, state)
        for file in (*upload.files, *upload.data_files) if upload else ():
            archive = next(reversed(file.archives), None)
            is_listed = file.path in found and found[file.path].archive == archive
            if is_listed or len(file.data) > _LARGEST_TEXT or "\0" in file.text or (file.name, file.text) in graded:
                continue
            path = "/".join([*file.archives, file.path]) if file.path in found else file.path
            found.setdefault(path, Source(path=path, text=file.text, archive=archive))
        return list(found.values())

    def pin(self, key: str, state: StudentState, stored_as: str = "") -> None:
        """Note in `state` that each decision which is new was made for the work, and the points, that it holds."""
        texts = self._texts(stored_as or key, state)
        for decision, adjustment in adjustments_of(self.decisions, key, self.blank):
            name = _name(decision, adjustment)
            if name not in state.adjusted:
                state.adjusted[name] = _subject(adjustment, state, texts)
            state.out_of.setdefault(name, full_points(self._rubric_of(state, adjustment), adjustment.criterion))

    def adjustments(self, student: Student, state: StudentState) -> list[Adjustment]:
        """A student's adjustments, each flagged if what it was made for has changed, and then their late penalty."""
        found, texts = [], self._texts(student.key, state)
        for decision, adjustment in adjustments_of(self.decisions, student.key, self.blank):
            name, subject = _name(decision, adjustment), _subject(adjustment, state, texts)
            adjustment.outdated = not adjustment.for_everyone and state.adjusted.get(name, subject) != subject
            most = full_points(self.blank, adjustment.criterion)
            is_in_points = adjustment.percent is None and (adjustment.score, adjustment.change) != (None, None)
            if is_in_points and state.out_of.get(name, most) != most:
                adjustment.outdated, adjustment.made_out_of = True, state.out_of[name]
            if adjustment.file:
                _quote(adjustment, texts())
            found.append(adjustment)
        penalty = self.late.judge(student, self.decisions, self.blank.max_score).penalty
        return [*found, penalty] if penalty else found

    def identify(self, student: Student) -> StudentId:
        is_late = self.late.judge(student, self.decisions, self.blank.max_score).is_late
        return StudentId(student.key, student.name, student.id, is_late, tuple(student.remarks))

    def result(self, student: Student, state: StudentState) -> Result:
        assert state.result
        return adjust(state.result, self.adjustments(student, state))

    def publish(
        self, student: Student, state: StudentState, page: str | None = None, *, is_kept: bool = False
    ) -> tuple[StudentSummary, Entry]:
        """Write a student's report and result. The caller stores `state`, which this brings up to date."""
        self.pin(student.key, state)
        result = self.result(student, state)
        state.report = self.folder.publish(student.key, result, page, state.report)
        return self.summarise(student, state, result, is_kept=is_kept)

    def summarise(
        self, student: Student, state: StudentState, result: Result, *, is_kept: bool = False
    ) -> tuple[StudentSummary, Entry]:
        """What the class's tables, and its roster, say of a student with this final result."""
        automatic, doubts = state.result, [*student.doubts, *state.unread]
        assert automatic
        summary = summarise(
            self.identify(student), result, grader_error=state.grader_error, doubts=doubts, is_kept=is_kept
        )
        return summary, Entry(
            student=student,
            final=Scores.of(result),
            automatic=Scores.of(automatic),
            digest=automatic.digest,
            upload=state.upload,
            decisions=bearing_on(self.decisions, student.key),
            concerns=[concern.value for concern in summary.concerns],
            has_repair=automatic.repaired_score is not None,
            failed_criteria=list(dict.fromkeys(criterion.id for criterion, _ in automatic.failures())),
            failures={
                check.id: digest_of([check.status.value, check.message, check.expected, check.actual])[:12]
                for _, check in automatic.failures()
                if check.status is not Status.GRADER_FAULT
            },
        )

    def _rubric_of(self, state: StudentState, adjustment: Adjustment) -> Result:
        """The rubric that `state` was graded by, unless the criterion is newer than that."""
        known = [None, *(criterion.id for criterion in state.result.criteria)] if state.result else []
        return state.result if state.result and adjustment.criterion in known else self.blank

    def _texts(self, key: str, state: StudentState) -> Callable[[], Mapping[str, str]]:
        """A student's files by path, loaded only if they are asked for."""
        return cache(lambda: {file.path: file.text for file in self.files(key, state)})


def _name(decision: Decision, adjustment: Adjustment) -> str:
    """What a decision is remembered by. To edit its line gives it a new name, and so clears its flag."""
    if decision._replace(criterion="", set="", add="", comment="", marker="") == Decision() and (
        adjustment.percent is None and not adjustment.accepts_repair and not adjustment.for_everyone
    ):
        return digest_of([adjustment.criterion, adjustment.score, adjustment.change, adjustment.comment])  # as in 0.1.0
    return digest_of([decision._replace(marker=""), adjustment.for_everyone])


def _subject(adjustment: Adjustment, state: StudentState, texts: Callable[[], Mapping[str, str]]) -> str:
    """A digest of what an adjustment is about: its file, or else the whole submission."""
    return digest_of(texts().get(adjustment.file)) if adjustment.file else state.digest


def _quote(adjustment: Adjustment, texts: Mapping[str, str]) -> None:
    text = texts.get(adjustment.file or "")
    lines = split_lines(text or "")
    if text is None or (adjustment.line or 0) > len(lines):
        adjustment.outdated = True
    elif adjustment.line:
        adjustment.quote = clip(lines[adjustment.line - 1], _LONGEST_QUOTE)
