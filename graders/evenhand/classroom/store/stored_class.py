"""A graded class, opened from its folder alone, and a safe way to change its decisions."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, Decisions
from evenhand.classroom.adjustments.file import template
from evenhand.classroom.adjustments.lines import LineReader
from evenhand.classroom.adjustments.names import Names
from evenhand.classroom.similarity import stored_overview
from evenhand.classroom.store.editor import edited
from evenhand.classroom.store.folder import ADJUSTMENTS, HAND_BACK, RUN, ClassFolder
from evenhand.classroom.store.ledger import ConflictError, Ledger, Reading
from evenhand.classroom.store.outputs import Finished, Outputs, stored_export
from evenhand.classroom.store.publisher import Publisher
from evenhand.classroom.store.roster import ROSTER, Roster, score_changes
from evenhand.classroom.store.snapshot import Snapshot
from evenhand.errors import InputError
from evenhand.storage import write_atomically, written_by_us

_BUSY = "`evenhand batch`, or another desk, is writing this class's files. Try again when it has finished."


class StoredClass:
    """A class in its `--out` folder. Each call sees what other programs have changed there.

    Any call raises InputError while a file of adjustments has a wrong line. No call writes while `batch` runs.
    """

    _roster: Roster

    def __init__(self, out: Path) -> None:
        self.folder = ClassFolder(out)
        self._load()

    def snapshot(self) -> Snapshot:
        return self._snapshot(self._read())

    def save(self, seen: Snapshot, changed: Decisions) -> Snapshot:
        """Give each owner a new list of decisions, unless they have changed since `seen`. On return it is on disk."""
        with self._locked() as reading:
            reading = self._with_a_csv(reading)
            now = self._snapshot(reading)
            for owner in changed:
                if owner not in now.entries and owner not in (EVERYONE, DEDUCTIONS):
                    raise ConflictError("That student is no longer in the class.")
                if seen.version(owner) != now.version(owner):
                    raise ConflictError("This was changed somewhere else meanwhile.")
            after = edited(reading, self._ledger.reader, changed)
            self._ledger.write(reading, after)
            return self._snapshot(after)

    def accept_losses(self) -> None:
        """Say that the decisions which went outside the desk were meant to go."""
        with self._locked() as reading:
            self._ledger.remember(reading)
            self._ledger.accept_losses()

    def reaffirm(self, key: str) -> None:
        """Say that a student's decisions hold for their work and the points as they are now."""
        with self._locked() as reading:
            now = self._snapshot(reading)
            state = now.state(key)
            state.adjusted, state.out_of = {}, {}
            now.publisher.pin(key, state)
            self.folder.remember_state(key, state)
            # The outputs still show the flag, though no decision has changed.
            stored = next(entry for entry in self._roster.entries if entry.student.key == key)
            self._roster.decisions = stored.decisions = now.entries[key].decisions = None
            self.folder.store(self._roster, ROSTER)
            self._stamps = self._stamps_now()

    def update(self) -> Finished:
        """Bring the reports, grades.csv, the class page, the gradebook and reports.zip up to date, without grading."""
        with self._locked() as reading:
            now, folder, before = self._snapshot(reading), self.folder, self._roster
            self._ledger.remember(reading)
            outputs = Outputs(folder, stored_export(folder, self._run), HAND_BACK in written_by_us(folder.path))
            folder.require_closed(outputs.names)
            folder.claim(*outputs.names)
            finished = Finished([], [None] * len(before.entries), [self._ledger.lost_notice(now.lost)])
            roster = before.model_copy(update={"entries": []})
            for student in before.students:
                state = now.state(student.key)
                was = state.report, len(state.adjusted)
                summary, entry = now.publisher.publish(student, state, is_kept=True)
                if was != (state.report, len(state.adjusted)):
                    folder.remember_state(student.key, state)
                finished.summaries.append(summary)
                roster.entries.append(entry)
            roster.changes = list(score_changes(before, roster.entries, now.blank)) or before.changes
            finished.notices += [*reading.notices(), outputs.keep_edits(self._run, before)]
            outputs.write(finished, now.publisher, roster, self._run, self.similarity)
            return finished

    def _load(self) -> None:
        """Read what the last run stored."""
        stamps, run, roster = self._stamps_now(), self.folder.last_run(), self.folder.load(Roster, ROSTER)
        if not self.folder.hidden.is_dir():
            raise InputError(f"{self.folder.path} holds no graded class. Give the folder that was --out of `batch`.")
        if not roster.blank or roster.blank.assignment != run.assignment:
            raise InputError(
                f"{self.folder.path} is from an older Evenhand, or from a run that did not finish. "
                "Run the same `evenhand batch` once more. Your adjustments are kept."
            )
        self._stamps, self._run, self._roster = stamps, run, roster
        self._entries = {entry.student.key: entry for entry in roster.entries}
        self._ledger = Ledger(self.folder, run.adjustments, LineReader(Names(roster.students), roster.blank))
        self.similarity = stored_overview(self.folder.path)

    def _stamps_now(self) -> list[tuple[int, int]]:
        """Changes whenever a run stores its roster or its settings."""
        stamps = []
        for name in (ROSTER, RUN):
            with suppress(OSError):
                status = (self.folder.hidden / name).stat()
                stamps.append((status.st_ino, status.st_mtime_ns))
        return stamps

    def _read(self) -> Reading:
        if self._stamps != self._stamps_now():
            self._load()
        return self._ledger.read()

    def _snapshot(self, reading: Reading) -> Snapshot:
        publisher = Publisher(self.folder, self._ledger.reader.blank, reading.decisions, self._run.late)
        return Snapshot(self._roster, self._entries, publisher, self._ledger.lost(reading))

    @contextmanager
    def _locked(self) -> Iterator[Reading]:
        with self.folder.locked(_BUSY):
            yield self._read()

    def _with_a_csv(self, reading: Reading) -> Reading:
        """New lines go into a CSV file. Where there is none, the usual one is added."""
        if any(not file.table.is_workbook for file in reading.files):
            return reading
        if not (self.folder.path / ADJUSTMENTS).exists():
            write_atomically(self.folder.path / ADJUSTMENTS, template([], self._ledger.reader.blank))
        if self._run.adjustments:
            self._run.adjustments.append(ADJUSTMENTS)
            self.folder.remember_run(self._run)
        return self._read()
