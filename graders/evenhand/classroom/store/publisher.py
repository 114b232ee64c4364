"""Turns a student's automatic result into their final one, with the decisions and the late penalty."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from pydantic_core import to_json

from evenhand.classroom.adjustments.decisions import Decision, Decisions, adjustments_of, bearing_on, full_points
from evenhand.classroom.adjustments.late import LateRule
from evenhand.classroom.adjustments.totals import adjust
from evenhand.classroom.lms import Student
from evenhand.classroom.store.folder import ClassFolder, StudentState, digest_of
from evenhand.classroom.store.roster import Entry
from evenhand.intake import Upload
from evenhand.reports.summary import StudentId, StudentSummary, summarise
from evenhand.reports.text import clip, split_lines
from evenhand.result import Adjustment, Result, Source

_LARGEST_TEXT = 500_000
_LONGEST_QUOTE = 300


def text_files(result: Result | None, upload: Upload | None) -> list[Source]:
    """The graded sources, and then every other file that is text. Their paths are unique."""
    found = {source.path: source for source in result.sources} if result else {}
    graded = {(source.path.rpartition("/")[2], source.text) for source in found.values()}
    for file in (*upload.files, *upload.data_files) if upload else ():
        if len(file.data) > _LARGEST_TEXT or "\0" in file.text or (file.name, file.text) in graded:
            continue
        path = "/".join([*file.archives, file.path]) if file.path in found else file.path
        found.setdefault(path, Source(path=path, text=file.text, archive=next(reversed(file.archives), None)))
    return list(found.values())


def has_same_points(result: Result, blank: Result) -> bool:
    """Whether a result has the criteria and the points of this rubric."""
    return _points(result) == _points(blank)


def _points(result: Result) -> list[tuple[str, float, bool]]:
    return [(criterion.id, criterion.max_score, criterion.manual) for criterion in result.criteria]


@dataclass(frozen=True)
class Publisher:
    """Applies a class's decisions and late rule to each result, and writes the student's files."""

    folder: ClassFolder
    blank: Result
    decisions: Decisions
    late: LateRule

    @cached_property
    def digest(self) -> str:
        """Changes with any decision."""
        return digest_of(to_json([sorted(self.decisions.items()), self.late]))

    @cached_property
    def points(self) -> str:
        """Changes with the rubric's criteria and their points."""
        return digest_of(_points(self.blank))

    def inputs(self, key: str) -> str:
        """Changes with any decision that bears on a student."""
        return digest_of(to_json([bearing_on(self.decisions, key), self.late]))[:16]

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
        doubts = [*student.doubts, *state.unread]
        summary = summarise(
            self.identify(student), result, grader_error=state.grader_error, doubts=doubts, is_kept=is_kept
        )
        concerns = [concern.value for concern in summary.concerns]
        return summary, Entry.of(student, state, result, self.inputs(student.key), concerns)

    def _rubric_of(self, state: StudentState, adjustment: Adjustment) -> Result:
        """The rubric that `state` was graded by, unless the criterion is newer than that."""
        known = [None, *(criterion.id for criterion in state.result.criteria)] if state.result else []
        return state.result if state.result and adjustment.criterion in known else self.blank

    def _texts(self, key: str, state: StudentState) -> Callable[[], Mapping[str, str]]:
        """A student's files by path, loaded only if they are asked for."""
        return cache(
            lambda: {file.path: file.text for file in text_files(state.result, self.folder.upload(key, state))}
        )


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
