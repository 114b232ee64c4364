"""Makes one class of a download and the students who were stored before."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.classroom.lms import Student
from evenhand.classroom.store.roster import Roster, earlier_keys
from evenhand.errors import EvenhandError, InputError
from evenhand.reports.summary import Notice


@dataclass
class Merged:
    """The class that a run grades."""

    students: list[Student]
    absent: set[str] = field(default_factory=set)  # the keys of those whose work is taken from the store
    added: dict[str, list[str]] = field(default_factory=dict)  # as in `Roster`
    notices: list[Notice] = field(default_factory=list)


def add_download(before: Roster, download: Sequence[Student]) -> Merged:
    """The class with a download added. Whoever is in both has the download's work, unless that is the older."""
    keys, entries = earlier_keys(before.students, download), {entry.student.key: entry for entry in before.entries}
    taken, older, added = [], [], dict(before.added)
    for student in download:
        old = entries.get(keys.get(student.key, ""))
        if old and _is_older(student, old.student, before):
            older.append(old.student.name)
        else:
            taken.append(student)
            replaced = [*added.pop(old.student.key, []), old.digest] if old else []
            added[student.key] = sorted(set(replaced) - {_digest(student)}) if replaced else []
    replaced_keys = {keys.get(student.key) for student in taken}
    kept = [student for student in before.students if student.key not in replaced_keys]
    system = next((student.system for student in download if student.system), "")
    for student in kept:
        if student.id and not student.system:  # version 0.1.0 did not store it
            student.system = system
    notices = [Notice("Their work in this download is older than what was graded before, which stays", older)]
    return Merged(_in_order([*kept, *taken]), {student.key for student in kept}, added, notices)


def renew_download(before: Roster, download: Sequence[Student], out: Path) -> Merged:
    """The download as the class, with the work that --add brought, so that the first command can be run again."""
    now = {old: key for key, old in earlier_keys(before.students, download).items()}
    students = {student.key: student for student in download}
    kept = [
        student
        for student in before.students
        if student.key in before.added
        and (student.key not in now or _is_older(students[now[student.key]], student, before))
    ]
    leaving = sum(student.key not in now and student.key not in before.added for student in before.students)
    if leaving * 2 > len(before.students) - sum(student.key not in now for student in kept):
        raise InputError(
            f"This download lacks {leaving} of the {len(before.students)} students in {out}, who would lose their "
            "grades. Give --add to add it to the class, or --replace to make it the whole class."
        )
    for student in kept:
        students.pop(now.get(student.key, ""), None)
    notice = Notice(
        "Their work came with --add, and stays until --replace is given", [student.name for student in kept]
    )
    added = {student.key: before.added[student.key] for student in kept}
    return Merged(_in_order([*kept, *students.values()]), set(added), added, [notice])


def _is_older(student: Student, stored: Student, before: Roster) -> bool:
    """Whether a download has work that a later upload has replaced."""
    new, old = student.submitted, stored.submitted
    if new and old and bool(new.tzinfo) == bool(old.tzinfo):
        return new < old
    replaced = before.added.get(stored.key)
    return bool(replaced and _digest(student) in replaced)


def _digest(student: Student) -> str:
    try:
        return student.read().digest
    except EvenhandError:
        return ""


def _in_order(students: Sequence[Student]) -> list[Student]:
    return sorted(students, key=lambda student: (student.name.casefold(), student.id, student.origin))
