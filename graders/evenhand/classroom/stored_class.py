"""A graded class, opened from its folder alone: its results, its decisions, and a safe way to change them."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, Decision, adjustments_of, bearing_on, without
from evenhand.classroom.adjustments.file import template
from evenhand.classroom.adjustments.lines import LineReader
from evenhand.classroom.adjustments.names import Names
from evenhand.classroom.adjustments.totals import adjust
from evenhand.classroom.similarity import stored_overview
from evenhand.classroom.store.editor import rewritten_files
from evenhand.classroom.store.folder import ADJUSTMENTS, HAND_BACK, ClassFolder, LastRun, StudentState, digest_of
from evenhand.classroom.store.ledger import Ledger, Reading, write_durably
from evenhand.classroom.store.outputs import Finished, Outputs, stored_export
from evenhand.classroom.store.publisher import Publisher, has_same_points, text_files
from evenhand.classroom.store.roster import ROSTER, Entry, Roster, score_changes
from evenhand.errors import InputError
from evenhand.reports.summary import StudentId, StudentSummary
from evenhand.result import Result, Source
from evenhand.storage import write_atomically, written_by_us


class ConflictError(InputError):
    """Somebody else has changed the same decisions, or the work, since they were read."""


@dataclass(frozen=True)
class _Class:
    """What the last run stored."""

    stamp: object
    run: LastRun
    roster: Roster
    entries: dict[str, Entry]
    ledger: Ledger
    summaries: dict[str, tuple[object, StudentSummary]] = field(default_factory=dict)  # each with its decisions


@dataclass(frozen=True)
class _View:
    """The class with its decisions, as the files are now."""

    stored: _Class
    contents: list[bytes | None]  # of the files of adjustments
    reading: Reading
    publisher: Publisher


class StoredClass:
    """A class in its `--out` folder. Threads may share it, and each call sees what other programs have changed.

    An owner is a student's key, EVERYONE, or DEDUCTIONS. Any call raises InputError while a file has a wrong line.
    """

    def __init__(self, out: Path) -> None:
        self.folder = ClassFolder(out)
        self._lock = threading.RLock()
        self._last: _View | None = None
        self._held: _View | None = None
        self._stored = self._load()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Answer every call from one reading of the files, which is consistent and quick. Do not save inside it."""
        with self._lock:
            outer, self._held = self._held, self._view()
            try:
                yield
            finally:
                self._held = outer

    @property
    def blank(self) -> Result:
        """The rubric, with nothing scored."""
        return self._class().ledger.reader.blank

    @property
    def students(self) -> list[StudentId]:
        view = self._view()
        return [view.publisher.identify(student) for student in view.stored.roster.students]

    @property
    def late_rule(self) -> str:
        return self._class().run.late.describe()

    @property
    def is_behind(self) -> bool:
        """Whether the reports and the tables lack one of today's decisions."""
        view = self._view()
        return view.stored.roster.inputs != view.publisher.digest

    def automatic(self, key: str) -> Result:
        return self._state(key)[1]

    def result(self, key: str) -> Result:
        """A student's result with today's decisions and late penalty."""
        view, (state, automatic) = self._view(), self._state(key)
        return adjust(automatic, view.publisher.adjustments(view.stored.entries[key].student, state))

    def summary(self, key: str) -> StudentSummary:
        """A student's scores and concerns. It is kept until their decisions change, so a whole class is quick."""
        with self._lock:
            view = self._view()
            inputs = bearing_on(view.publisher.decisions, key)
            known = view.stored.summaries
            if key not in known or known[key][0] != inputs:
                state, automatic = self._state(key)
                student = view.stored.entries[key].student
                result = adjust(automatic, view.publisher.adjustments(student, state))
                known[key] = inputs, view.publisher.summarise(student, state, result)
            return known[key][1]

    def scored_criteria(self, key: str) -> set[str]:
        """The criteria that decisions score for a student, with "" if they set the total."""
        view = self._view()
        found = (adjustment for _, adjustment in adjustments_of(view.publisher.decisions, key, view.publisher.blank))
        own = (line for line in found if line.score is not None or (line.affects_score and not line.for_everyone))
        return {line.criterion or "" for line in own if line.criterion or line.score is not None}

    def has_automatic_score(self, key: str) -> bool:
        return self._class().entries[key].automatic.total is not None

    def failed_criteria(self, key: str) -> list[str]:
        return self._class().entries[key].failed_criteria

    def files(self, key: str) -> list[Source]:
        """All that a student handed in as text, the graded sources first."""
        state, automatic = self._state(key)
        return text_files(automatic, self.folder.upload(key, state))

    def failures(self) -> dict[str, dict[str, str]]:
        """For each student and failed check, a signature that is equal for those who fail it in the same way."""
        return {key: entry.failures for key, entry in self._class().entries.items()}

    def all_decisions(self) -> Mapping[str, Sequence[Decision]]:
        return self._view().reading.decisions

    def decisions(self, owner: str) -> list[Decision]:
        return list(self.all_decisions().get(owner, ()))

    def version(self, owner: str) -> str:
        """Changes whenever the owner's decisions do, or their work. Ask for it before the decisions."""
        return _version(self._view(), owner)

    def save(self, changes: Mapping[str, tuple[str, Sequence[Decision]]]) -> None:
        """Give each owner a new list of decisions, if their version is still the given one. On return it is on disk."""
        with self._lock, self._class().ledger.locked():
            view = self._view_with_a_csv()
            ledger, names = view.stored.ledger, view.stored.ledger.reader.names
            for owner, (version, _) in changes.items():
                if version != _version(view, owner):
                    whose = names.cells(owner)[0] if owner in view.stored.entries else "the class"
                    raise ConflictError(f"The decisions or the work of {whose} have changed meanwhile. Look again.")
            lost = ledger.lost(view.reading)
            texts = rewritten_files(view.reading, ledger.reader, {owner: new for owner, (_, new) in changes.items()})
            if _contents(ledger) != view.contents:
                raise ConflictError("The file of adjustments has just been saved by another program. Try again.")
            for path, text in texts.items():
                write_durably(path, text.encode())
            reading = self._view().reading
            ledger.remember(reading, without(lost, reading.decisions))

    def lost(self) -> dict[str, list[Decision]]:
        """Decisions that were saved or applied, and that another program has since changed or removed."""
        with self._lock:
            view = self._view()
            return view.stored.ledger.lost(view.reading)

    def accept_losses(self) -> None:
        with self._lock:
            ledger = self._class().ledger
            with ledger.locked():
                ledger.remember(self._view().reading, self.lost())
            ledger.accept_losses()

    def reaffirm(self, key: str) -> None:
        """Say that a student's decisions hold for their work and the points as they are now."""
        with self._lock, self.folder.locked():
            stored, (state, _) = self._class(), self._state(key)
            state.adjusted, state.out_of = {}, {}
            self._view().publisher.pin(key, state)
            self.folder.remember_state(key, state)
            stored.roster.inputs = ""
            stored.summaries.pop(key, None)

    def update(self) -> Finished:
        """Bring the reports, grades.csv, the class page, the gradebook and reports.zip up to date, without grading."""
        folder = self.folder
        with folder.locked():
            with self._lock, self._class().ledger.locked():
                view, lost = self._view(), self.lost()
                view.stored.ledger.remember(view.reading, lost)
            run, before, publisher = folder.last_run(), view.stored.roster, view.publisher
            outputs = Outputs(folder, stored_export(folder, run), HAND_BACK in written_by_us(folder.path))
            folder.require_closed(outputs.names)
            folder.claim(*outputs.names)
            finished = Finished([], [None] * len(before.entries), [view.stored.ledger.lost_notice(lost)])
            roster = before.model_copy(update={"entries": []})
            for student in before.students:
                state, _ = self._state(student.key)
                was = state.report, len(state.adjusted)
                summary, entry = publisher.publish(student, state, is_kept=True)
                if was != (state.report, len(state.adjusted)):
                    folder.remember_state(student.key, state)
                finished.summaries.append(summary)
                roster.entries.append(entry)
            roster.changes = list(score_changes(before, roster.entries, publisher.blank)) or before.changes
            finished.notices += [*view.reading.notices(), outputs.keep_edits(run, before)]
            outputs.write(finished, publisher, roster, run, stored_overview(folder.path))
            return finished

    def _stamp(self) -> object:
        paths = [self.folder.hidden / name for name in (ROSTER, "run.json")]
        return [(status.st_ino, status.st_mtime_ns) for path in paths if path.exists() for status in [path.stat()]]

    def _load(self) -> _Class:
        stamp, run, roster = self._stamp(), self.folder.last_run(), self.folder.load(Roster, ROSTER)
        if not self.folder.hidden.is_dir():
            raise InputError(f"{self.folder.path} holds no graded class. Give the folder that was --out of `batch`.")
        if not roster.blank or roster.blank.assignment != run.assignment:
            raise InputError(
                f"{self.folder.path} is from an older Evenhand, or from a run that did not finish. "
                "Run the same `evenhand batch` once more. Your adjustments are kept."
            )
        ledger = Ledger(self.folder, run.adjustments, LineReader(Names(roster.students), roster.blank))
        return _Class(stamp, run, roster, {entry.student.key: entry for entry in roster.entries}, ledger)

    def _class(self) -> _Class:
        with self._lock:
            if not self._held and self._stored.stamp != self._stamp():
                self._stored = self._load()
            return self._stored

    def _view(self) -> _View:
        with self._lock:
            if self._held:
                return self._held
            stored = self._class()
            contents = _contents(stored.ledger)
            if not self._last or self._last.stored is not stored or self._last.contents != contents:
                reading = stored.ledger.read()
                publisher = Publisher(self.folder, stored.ledger.reader.blank, reading.decisions, stored.run.late)
                self._last = _View(stored, [file.table.data for file in reading.files], reading, publisher)
            return self._last

    def _view_with_a_csv(self) -> _View:
        """New lines go into a CSV file. Where there is none, the usual one is added."""
        view = self._view()
        if any(not file.table.is_workbook for file in view.reading.files):
            return view
        if not (self.folder.path / ADJUSTMENTS).exists():
            write_atomically(self.folder.path / ADJUSTMENTS, template([], view.publisher.blank))
        if view.stored.run.adjustments:
            view.stored.run.adjustments.append(ADJUSTMENTS)
            self.folder.remember_run(view.stored.run)
        return self._view()

    def _state(self, key: str) -> tuple[StudentState, Result]:
        if key not in self._class().entries:
            raise InputError(f"There is no student '{key}' in this class.")
        state = self.folder.state(key)
        if not state.result:
            raise InputError(f"The stored result of {key} is damaged. Run `evenhand batch` again.")
        if not has_same_points(state.result, self.blank):
            raise InputError("`evenhand batch` has begun to grade by a changed rubric. Let it finish, or run it again.")
        return state, state.result


def _contents(ledger: Ledger) -> list[bytes | None]:
    try:
        return [path.read_bytes() for path in ledger.paths()]
    except OSError:
        return [None]  # reading them as tables says what is wrong


def _version(view: _View, owner: str) -> str:
    entry = view.stored.entries.get(owner)
    if not entry and owner not in (EVERYONE, DEDUCTIONS):
        raise InputError(f"There is no student '{owner}' in this class.")
    return digest_of([sorted(map(ascii, view.reading.decisions.get(owner, ()))), entry and entry.digest])[:16]
