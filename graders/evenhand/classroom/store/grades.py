"""grades.csv, and the zip of reports to hand back."""

import io
import zipfile
from collections.abc import Sequence

from evenhand.classroom.lms import Student, canvas
from evenhand.classroom.lms.layouts import CANVAS, MOODLE, moodle_folder
from evenhand.classroom.store.folder import ClassFolder
from evenhand.classroom.tables import to_csv
from evenhand.reports.summary import StudentSummary
from evenhand.result import Result
from evenhand.storage import REPORT

_BEFORE = ("student", "id", "status", "score", "max_score")
_AFTER = ("late", "language", "automatic_score", "reason", "comment", "key")


def grades_table(summaries: Sequence[StudentSummary], blank: Result) -> str:
    """A row for each student. `blank` is a result with no scores, which gives the criteria and the points."""
    ids = [criterion.id for criterion in blank.criteria]
    criteria = [f"criterion.{name}" if name in _BEFORE + _AFTER else name for name in ids]
    rows: list[list[str | float | None]] = []
    for summary in summaries:
        late = "late" if summary.student.late else ""
        before = [summary.student.name, summary.student.id, summary.status, summary.score, blank.max_score]
        after = [late, summary.language, summary.automatic_score, summary.reason, summary.comment, summary.student.key]
        rows.append([*before, *summary.scores, *after])
    return to_csv([[*_BEFORE, *criteria, *_AFTER], *rows])


def hand_back(students: Sequence[Student], summaries: Sequence[StudentSummary], folder: ClassFolder) -> bytes:
    """A zip of the reports, less those that a grader error left without a score."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for student, summary in zip(students, summaries, strict=True):
            if summary.status != "grader_fault":
                archive.write(folder.report(student.key), _report_name(student))
    return content.getvalue()


def _report_name(student: Student) -> str:
    """The name by which the LMS's upload of feedback knows whose report it is."""
    if student.system == MOODLE:
        return f"{moodle_folder(student)}/{REPORT}"
    name = canvas.feedback_name(student.origin, student.id, REPORT) if student.system == CANVAS else None
    return name or f"{student.key}.html"
