"""Who is in a stored class and what they scored, and how a new download changes that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, PlainSerializer, PlainValidator

from evenhand.classroom.adjustments.decisions import Decision
from evenhand.classroom.lms import Student
from evenhand.classroom.store.folder import GRADES, STUDENTS, ClassFolder, Stored
from evenhand.classroom.tables import read_table
from evenhand.errors import InputError
from evenhand.reports.summary import Notice, ScoreChange, StudentId
from evenhand.result import Result, add_up

ROSTER = "class.json"


class Scores(BaseModel):
    """A total, and the score of each criterion by its id."""

    total: float | None = None
    criteria: dict[str, float | None] = {}

    @classmethod
    def of(cls, result: Result) -> "Scores":
        return cls(total=result.score, criteria={criterion.id: criterion.score for criterion in result.criteria})


def _stored(student: Student) -> dict[str, Any]:
    """All but the `parts`, which are entries of a download that is no longer open."""
    return {**asdict(replace(student, parts=[])), "submitted": student.submitted and student.submitted.isoformat()}


def _loaded(stored: Student | dict[str, Any]) -> Student:
    if isinstance(stored, Student):
        return stored
    try:
        known = {field.name: stored[field.name] for field in fields(Student) if field.name in stored}
        known["submitted"] = stored["submitted"] and datetime.fromisoformat(stored["submitted"])
        return Student(**known)
    except (KeyError, TypeError) as error:
        raise ValueError(error) from error


class Entry(BaseModel):
    """One student, with enough of their result to list a whole class without loading anybody's."""

    student: Annotated[Student, PlainValidator(_loaded), PlainSerializer(_stored)]
    final: Scores = Scores()
    automatic: Scores = Scores()
    digest: str = ""  # of the graded files
    upload: str = ""  # and of all that was handed in
    decisions: list[Decision] | None = None  # those that gave `final` and `concerns`
    concerns: list[str] = []
    has_repair: bool = False
    failed_criteria: list[str] = []
    failures: dict[str, str] = {}  # by check, a digest that is equal for those who fail it in the same way


class Roster(Stored):
    """The class as the last finished run left it."""

    blank: Result | None = None  # the rubric, with nothing scored
    entries: list[Entry] = Field(default=[])
    notices: list[Notice] = Field(default=[])  # on the download, which the class page shows until the next run
    changes: list[ScoreChange] = Field(default=[])
    # For each student whose work came with --add, the digests of the work that it replaced.
    added: dict[str, list[str]] = Field(default={})
    decisions: dict[str, list[Decision]] | None = None  # those that the outputs show

    @property
    def students(self) -> list[Student]:
        return [entry.student for entry in self.entries]

    def agrees_with(self, grades: Path) -> bool:
        """Whether a grades.csv has these totals and no others. This finds an edit where no digest is stored."""
        try:
            table = read_table(grades, lambda table: table.column("key") is not None, "")
            key, score = table.column("key"), table.column("score")
            totals = {row[key]: float(row[score]) if row[score] else None for row in table.rows}
        except (InputError, ValueError):
            return False
        return totals == {entry.student.key: entry.final.total for entry in self.entries}


def load_roster(folder: ClassFolder) -> Roster:
    """The stored roster. Where there is none, as in a folder of version 0.1.0, the outputs say who was there."""
    roster = folder.load(Roster, ROSTER)
    if roster.blank or not (folder.hidden / STUDENTS).is_dir():
        return roster
    rows = {}
    with suppress(InputError):
        table = read_table(folder.path / GRADES, lambda table: table.column("key") is not None, "")
        key, number, late = (table.column(title) for title in ("key", "id", "late"))
        rows = {row[key]: (row[number], bool(row[late])) for row in table.rows}
    for path in sorted((folder.path / STUDENTS).glob("*")):
        if result := folder.published(path.name):
            own_id, is_late = rows.get(path.name, ("", False))
            student = Student(result.submission, [], result.submission, own_id, late=is_late, key=path.name)
            roster.entries.append(Entry(student=student, final=Scores.of(result), digest=result.digest))
    return roster


def earlier_keys(earlier: Sequence[Student], students: Sequence[Student]) -> dict[str, str]:
    """For each student who was there before, the key that they had. A new name with the same id is the same person."""
    keys = {student.key for student in earlier}
    found = {student.key: student.key for student in students if student.key in keys}
    gone = [student for student in earlier if student.id and student.key not in found]
    new = [student for student in students if student.id and student.key not in found]
    uses = Counter(student.id for student in (*gone, *new))
    by_id = {student.id: student for student in gone}
    for student in new:
        if uses[student.id] == 2 and (old := by_id.get(student.id)) and old.system in ("", student.system):
            found[student.key] = old.key
    return found


def score_changes(before: Roster, entries: Sequence[Entry], blank: Result) -> Iterator[ScoreChange]:
    """Whose scores have moved. To score a manual criterion for the first time is no change."""
    keys = earlier_keys(before.students, [entry.student for entry in entries])
    earlier = {entry.student.key: entry.final for entry in before.entries}
    manual = {criterion.id for criterion in blank.criteria if criterion.manual}
    for entry in entries:
        if entry.student.key not in keys:
            continue
        old, new = earlier[keys[entry.student.key]], entry.final
        moved = {
            name: (old.criteria.get(name), new.criteria.get(name))
            for name in {**new.criteria, **old.criteria}
            if old.criteria.get(name) != new.criteria.get(name)
        }
        first_marks = [after for name, (was, after) in moved.items() if name in manual and was is None]
        expected = old.total if old.total is None else add_up([old.total, *first_marks])
        if new.total != expected or (new.total is not None and len(moved) > len(first_marks)):
            student = StudentId(entry.student.key, entry.student.name, entry.student.id)
            yield ScoreChange(student, old.total, new.total, {} if None in (old.total, new.total) else moved)
