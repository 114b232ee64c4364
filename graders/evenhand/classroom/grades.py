"""What leaves a finished run: the table of grades, and the reports to hand back."""

import io
import zipfile
from collections.abc import Sequence

from evenhand.classroom.lms import Student
from evenhand.classroom.lms.layouts import MOODLE, moodle_folder
from evenhand.classroom.store import ClassFolder
from evenhand.classroom.tables import to_csv
from evenhand.reports.summary import Mark
from evenhand.rubric.model import Rubric
from evenhand.storage import REPORT

_BEFORE = ("student", "id", "status", "score", "max_score")
_AFTER = ("late", "language", "automatic_score", "reason", "comment", "key")


def grades_table(marks: Sequence[Mark], rubric: Rubric) -> str:
    criteria = [f"criterion.{each}" if each in _BEFORE + _AFTER else each for each in rubric.criteria]
    rows = [
        [
            *(mark.who.name, mark.who.id, mark.status, mark.score, float(rubric.points)),
            *mark.scores,
            *("late" * mark.who.late, mark.language, mark.automatic_score, mark.reason, mark.comment, mark.who.key),
        ]
        for mark in marks
    ]
    return to_csv([[*_BEFORE, *criteria, *_AFTER], *rows])


def hand_back(students: Sequence[Student], marks: Sequence[Mark], folder: ClassFolder) -> bytes:
    """A zip of the reports, but for those that a fault of ours has left without a score."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for student, mark in zip(students, marks, strict=True):
            if mark.status != "grader_fault":
                name = f"{moodle_folder(student)}/{REPORT}" if student.system == MOODLE else f"{student.key}.html"
                archive.write(folder.report(student.key), name)
    return content.getvalue()
