"""The class as one marker sees it: the students' order and labels, who is left to mark, and who fails alike."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from evenhand.classroom.adjustments.decisions import EVERYONE, REPAIRED, definitions
from evenhand.classroom.review.anonymity import Mask, handle
from evenhand.classroom.store.snapshot import Snapshot
from evenhand.reports.summary import StudentId

WHOLE = ""  # in place of a criterion's id


class Group(NamedTuple):
    """One way of failing one check, and the keys of the students who share it."""

    name: str
    check: str
    keys: list[str]


class Lineup:
    """Answers from the roster and the decisions alone. It loads nobody's result, so a large class is quick."""

    def __init__(self, snapshot: Snapshot, *, hides_names: bool) -> None:
        self.snapshot, self.hides_names = snapshot, hides_names
        # The alphabet would give hidden names away.
        self.keys = sorted(snapshot.entries, key=handle) if hides_names else list(snapshot.entries)
        self.positions = {key: index for index, key in enumerate(self.keys)}

    def find(self, name: str) -> str | None:
        """The key of the student whom an address names."""
        return next((key for key in self.keys if handle(key) == name), None)

    def label(self, key: str) -> str:
        if self.hides_names:
            return f"Submission {self.positions[key] + 1}"
        student = self.snapshot.entries[key].student
        return StudentId(key, student.name, student.id).label

    def mask(self, owner: str) -> Mask:
        entry = self.snapshot.entries.get(owner)
        return Mask(entry.student if entry and self.hides_names else None)

    def beside(self, key: str, step: int) -> str:
        return self.keys[(self.positions[key] + step) % len(self.keys)]

    def left(self, criterion: str) -> list[str]:
        """The keys of those who wait for a decision on a criterion.

        Everybody waits on a manual criterion, and whoever fails a check on an automatic one. On the whole, those
        wait who lack a manual score, or whose work could not be graded.
        """
        criteria, entries = self.snapshot.blank.criteria, self.snapshot.entries
        manual = {known.id for known in criteria if known.manual}
        undecided = [key for key, scored in self._scored.items() if WHOLE not in scored and criterion not in scored]
        if criterion in manual:
            return undecided
        if criterion != WHOLE:
            return [key for key in undecided if criterion in entries[key].failed_criteria]
        every = {known.id for known in criteria}
        return [
            key for key in undecided if (every if entries[key].automatic.total is None else manual) - self._scored[key]
        ]

    def next_left(self, criterion: str, after: str | None) -> str | None:
        """The key of the next student who waits on a criterion, going round the class."""
        waiting = self.left(criterion)
        start = self.positions[after] if after else -1
        return next((key for key in waiting if self.positions[key] > start), waiting[0] if waiting else None)

    def groups(self) -> list[Group]:
        """Every group of two or more, the largest first."""
        found = defaultdict(list)
        for key in self.keys:
            for way in self.snapshot.entries[key].failures.items():
                found[way].append(key)
        groups = (_group(check, signature, keys) for (check, signature), keys in found.items() if len(keys) > 1)
        return sorted(groups, key=lambda group: -len(group.keys))

    def group_of(self, key: str, check: str) -> Group | None:
        """Those who fail a check as this student does, if anybody else does."""
        entries = self.snapshot.entries
        if signature := entries[key].failures.get(check):
            keys = [other for other in self.keys if entries[other].failures.get(check) == signature]
            return _group(check, signature, keys) if len(keys) > 1 else None
        return None

    @cached_property
    def _scored(self) -> dict[str, set[str]]:
        """For each student, the criteria that decisions score, with WHOLE if they set the total."""
        decisions, entries = self.snapshot.decisions, self.snapshot.entries
        defined = definitions(decisions)
        automatic = {criterion.id for criterion in self.snapshot.blank.criteria if not criterion.manual}
        shared = {decision.criterion for decision in decisions.get(EVERYONE, ()) if decision.set not in ("", REPAIRED)}
        found = {}
        for key in self.keys:
            found[key] = scored = set(shared)
            for decision in decisions.get(key, ()):
                meant = defined.get(decision.deduction, decision)
                if meant.set == REPAIRED:
                    scored |= automatic if entries[key].has_repair else set()
                elif meant.set or (meant.add and meant.criterion):
                    scored.add(meant.criterion)
        return found


def _group(check: str, signature: str, keys: list[str]) -> Group:
    return Group(handle(f"{check} {signature}"), check, keys)
