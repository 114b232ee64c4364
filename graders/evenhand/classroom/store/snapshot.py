"""A graded class with its decisions, as its folder held them at one moment."""

from dataclasses import dataclass
from functools import cached_property

from evenhand.classroom.adjustments.decisions import Decision, Decisions, bearing_on
from evenhand.classroom.store.folder import StudentState, digest_of
from evenhand.classroom.store.publisher import Publisher, points_of
from evenhand.classroom.store.roster import Entry, Roster
from evenhand.errors import InputError
from evenhand.result import Result, Source


@dataclass(frozen=True)
class Snapshot:
    """Answers every question from one reading of the files. An owner is a student's key, EVERYONE or DEDUCTIONS."""

    roster: Roster
    entries: dict[str, Entry]  # by key, in the class's order. For scores with today's decisions, ask `entry`
    publisher: Publisher
    lost: Decisions  # those that were saved or applied, and that another program has since changed or removed

    @property
    def blank(self) -> Result:
        """The rubric, with nothing scored."""
        return self.publisher.blank

    @property
    def decisions(self) -> Decisions:
        return self.publisher.decisions

    @property
    def is_behind(self) -> bool:
        """Whether the reports and the tables lack one of today's decisions."""
        return self.roster.decisions != self.decisions

    def decisions_of(self, owner: str) -> list[Decision]:
        return list(self.decisions.get(owner, ()))

    def version(self, owner: str) -> str:
        """Changes with the owner's decisions, with their work, and with the rubric's points."""
        entry = self.entries.get(owner)
        work = entry and (entry.digest, entry.upload)
        return digest_of([sorted(self.decisions_of(owner)), work, self._points])[:16]

    @cached_property
    def _points(self) -> str:
        return digest_of(points_of(self.blank))

    def entry(self, key: str) -> Entry:
        """A student's scores and concerns. Their result is loaded only if a decision has changed those."""
        if self.entries[key].decisions != bearing_on(self.decisions, key):
            student, state = self.entries[key].student, self.state(key)
            _, self.entries[key] = self.publisher.summarise(student, state, self.publisher.result(student, state))
        return self.entries[key]

    def result(self, key: str) -> Result:
        """A student's result with today's decisions and late penalty."""
        return self.publisher.result(self.entries[key].student, self.state(key))

    def files(self, key: str) -> list[Source]:
        """All that a student handed in as text, the graded sources first."""
        return self.publisher.files(key, self.state(key))

    def state(self, key: str) -> StudentState:
        state = self.publisher.folder.state(key)
        if not state.result:
            raise InputError("A stored result is damaged. Run `evenhand batch` again.")
        if points_of(state.result) != points_of(self.blank) or state.result.digest != self.entries[key].digest:
            raise InputError("`evenhand batch` has begun to grade this class again. Let it finish, or run it again.")
        return state
