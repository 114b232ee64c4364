"""The class as the desk sees it: who is where, what is left to mark, and what can be undone."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, Decisions
from evenhand.classroom.review.anonymity import Mask, handle
from evenhand.classroom.stored_class import ConflictError, StoredClass
from evenhand.errors import InputError
from evenhand.reports.summary import StudentId

WHOLE = ""  # in place of a criterion's id


class Desk:
    """What lasts as long as the server: the stored class, and each change that was made to it."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.stored = StoredClass(out)
        self._changes: dict[str, tuple[Decisions, Decisions]] = {}
        self._scored: dict[str, tuple[object, set[str]]] = {}

    def scored_criteria(self) -> dict[str, set[str]]:
        """For each student, the criteria that decisions score. It is worked out again only where those changed."""
        decisions = self.stored.all_decisions()
        shared = decisions.get(EVERYONE), decisions.get(DEDUCTIONS)
        for key in self.stored.failures():
            inputs = decisions.get(key), shared
            if key not in self._scored or self._scored[key][0] != inputs:
                self._scored[key] = inputs, self.stored.scored_criteria(key)
        return {key: scored for key, (_, scored) in self._scored.items()}

    def save(self, changed: Decisions, seen: Mapping[str, str]) -> str:
        """Replace these owners' decisions, and give a name for `undo`. `seen` holds the versions that were read."""
        stored = self.stored
        before = {owner: list(stored.decisions(owner)) for owner in changed}
        stored.save({owner: (seen[owner], list(decisions)) for owner, decisions in changed.items()})
        name = secrets.token_hex(6)
        self._changes[name] = before, {owner: list(stored.decisions(owner)) for owner in changed}
        return name

    def undo(self, name: str) -> list[str]:
        """Take a change back, and give the owners whom it concerned."""
        if name not in self._changes:
            raise InputError("There is nothing to undo.")
        before, after = self._changes[name]
        versions = {owner: self.stored.version(owner) for owner in before}
        if any(list(self.stored.decisions(owner)) != decisions for owner, decisions in after.items()):
            raise ConflictError("That has been changed again since, somewhere else.")
        self.save(before, versions)
        return list(before)


@dataclass
class Lineup:
    """The students in the order in which they are marked, under the names that this marker sees."""

    desk: Desk
    hides_names: bool

    @property
    def stored(self) -> StoredClass:
        return self.desk.stored

    @cached_property
    def students(self) -> list[StudentId]:
        students = self.stored.students
        # The alphabet would give hidden names away.
        return sorted(students, key=lambda student: handle(student.key)) if self.hides_names else students

    @cached_property
    def positions(self) -> dict[str, int]:
        return {student.key: index for index, student in enumerate(self.students)}

    def find(self, wanted: str) -> StudentId | None:
        return next((student for student in self.students if handle(student.key) == wanted), None)

    def label(self, key: str) -> str:
        position = self.positions[key]
        return f"Submission {position + 1}" if self.hides_names else self.students[position].label

    def mask(self, student: StudentId) -> Mask:
        return Mask(student if self.hides_names else None)

    def beside(self, student: StudentId, step: int) -> StudentId:
        return self.students[(self.positions[student.key] + step) % len(self.students)]

    @cached_property
    def left(self) -> dict[str, list[str]]:
        """For each criterion, the keys of those who wait for a decision on it.

        Everybody waits on a manual criterion, and whoever fails a check on an automatic one. On the whole, those
        wait who lack a manual score, or whose work could not be graded.
        """
        criteria, scored_by_student = self.stored.blank.criteria, self.desk.scored_criteria()
        manual = {criterion.id for criterion in criteria if criterion.manual}
        automatic = {criterion.id for criterion in criteria} - manual
        left: dict[str, list[str]] = {WHOLE: []} | {criterion.id: [] for criterion in criteria}
        for student in self.students:
            scored = scored_by_student[student.key]
            if WHOLE in scored:
                continue
            failed = set(self.stored.failed_criteria(student.key))
            for criterion_id in (manual | failed) - scored:
                left[criterion_id].append(student.key)
            if manual - scored or not (self.stored.has_automatic_score(student.key) or automatic <= scored):
                left[WHOLE].append(student.key)
        return left

    def next_left(self, criterion: str, after: StudentId | None) -> str | None:
        """The key of the next student who waits on a criterion, going round the class."""
        waiting = self.left.get(criterion, [])
        start = self.positions[after.key] if after else -1
        return next((key for key in waiting if self.positions[key] > start), waiting[0] if waiting else None)
