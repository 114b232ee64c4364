"""Finds a class's files of adjustments, and keeps a record of them, so that no decision vanishes unannounced."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import Field, ValidationError

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, Decision, Decisions, without
from evenhand.classroom.adjustments.file import AdjustmentFile, as_table
from evenhand.classroom.adjustments.lines import Line, LineReader, merged
from evenhand.classroom.store.folder import ADJUSTMENTS, STUDENTS, ClassFolder, Stored, digest_of
from evenhand.errors import InputError
from evenhand.reports.summary import Notice
from evenhand.storage import write_atomically

_RECORD, _COPIES, _REMOVED = "adjustments.json", "applied", "removed"


class ConflictError(InputError):
    """Somebody else has changed the same decisions, or the work, since they were read."""


class _Record(Stored):
    copies: dict[str, str] = Field(default={})  # for each file that had lines, the name of its copy
    decisions: dict[str, list[Decision]] = Field(default={})  # those that were last applied or saved
    lost: dict[str, list[Decision]] = Field(default={})  # those that have gone since, and are not announced yet


@dataclass(frozen=True)
class Reading:
    """What the files of adjustments said at one moment."""

    files: list[AdjustmentFile]
    lines: dict[str, list[Line]]
    decisions: dict[str, list[Decision]]

    def uses(self, file: AdjustmentFile) -> bool:
        """Whether a file has any decision."""
        return any(line.path == file.path for own in self.lines.values() for line in own)

    def notices(self) -> Iterator[Notice]:
        ignored = [f"{file.path}: {title}" for file in self.files for title in file.ignored_columns()]
        yield Notice("Columns that count only once a cell of the header says `schema 2`", ignored)
        uses_workbook = any(file.path.name == "adjustments.xlsx" and self.uses(file) for file in self.files)
        repeats = sum(len(own) - len(self.decisions[owner]) for owner, own in self.lines.items())
        if repeats or (uses_workbook and len(self.files) > 1):
            heading = "Adjustments were taken from all of these, and a line that several have counts once"
            yield Notice(heading, [str(file.path) for file in self.files])


class Ledger:
    """The files of adjustments of one class. `named` are those that --adjustments gave, as `stored_name` has them.

    Hold the folder's lock for every call that writes.
    """

    def __init__(self, folder: ClassFolder, named: Sequence[str], reader: LineReader) -> None:
        self.folder, self.named, self.reader = folder, list(named), reader
        self._reading: Reading | None = None
        self._last_record: tuple[bytes, _Record] = b"", _Record()  # with the bytes that it was read from

    def paths(self) -> list[Path]:
        """The files that count: those that were named, or else the usual one and a workbook beside it."""
        return [self.folder.path / name for name in self.named] or usual_files(self.folder)

    def read(self, *, may_lose_files: bool = False) -> Reading:
        """Raises InputError where a line is wrong, or where a file whose lines were applied has gone."""
        if self._reading and self._is_current(self._reading):
            return self._reading
        paths = self.paths()
        files = [AdjustmentFile(path) for path in paths if may_lose_files or path.exists()]
        lines = self.reader.read(files)
        reading = Reading(files, lines, {owner: merged(own) for owner, own in lines.items()})
        if not may_lose_files:
            self._require_nothing_gone(paths, reading)
        self._reading = reading
        return reading

    def write(self, before: Reading, after: Reading) -> None:
        """Write each file that differs, unless another program has saved one since `before` was read."""
        lost = self.lost(before)
        if not self._is_current(before):
            raise ConflictError("The file of adjustments has just been saved by another program.")
        for file in after.files:
            if file not in before.files:
                write_atomically(file.path, file.table.data, durably=True)
        self._reading = after
        with suppress(InputError):  # the decisions are saved, and the next save brings the record up to date
            self._remember(after, without(lost, after.decisions))

    def lost(self, reading: Reading) -> dict[str, list[Decision]]:
        """The decisions that were applied or saved, and that the files no longer have."""
        record = self._record()
        lost = without(record.decisions, reading.decisions)
        for owner, own in without(record.lost, reading.decisions).items():
            lost[owner] = [*own, *lost.get(owner, ())]
        return lost

    def rename(self, earlier_keys: Mapping[str, str]) -> None:
        """Follow students whose keys have changed."""
        record, keys = self._record(), {old: new for new, old in earlier_keys.items() if old != new}
        if keys:
            record.decisions = {keys.get(owner, owner): own for owner, own in record.decisions.items()}
            self._store(record)

    def remember(self, reading: Reading) -> None:
        """Record that these decisions are in force, and which earlier ones have gone."""
        self._remember(reading, self.lost(reading))

    def lost_notice(self, lost: Decisions, copy: Path | None = None) -> Notice:
        labels = {EVERYONE: "Everyone", DEDUCTIONS: "Deductions"}
        items = [
            f"{labels.get(owner) or self.reader.names.cells(owner)[0]}: {decision}"
            for owner, own in lost.items()
            for decision in own
        ]
        where = [f"The old lines are kept in {copy}."] if copy else []
        return Notice("Adjustments that were changed or removed, and no longer apply", [*where, *items])

    def accept_losses(self) -> Notice:
        """Move the lost decisions from the record to a file of their own."""
        record = self._record()
        if not record.lost:
            return self.lost_notice({})
        copy = self.folder.hidden / _REMOVED / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}.csv"
        write_atomically(copy, as_table(record.lost, self.reader.names))
        self._store(record.model_copy(update={"lost": {}}))
        return self.lost_notice(record.lost, copy)

    def _is_current(self, reading: Reading) -> bool:
        """Whether the files hold the bytes that they held. A time of change would miss two saves in one tick."""
        try:
            now = [(path, path.read_bytes()) for path in self.paths()]
        except OSError:
            return False
        return now == [(file.path, file.table.data) for file in reading.files]

    def _remember(self, reading: Reading, lost: Decisions) -> None:
        """Store the record, with a copy of each file that has decisions."""
        copies = {}
        for file in filter(reading.uses, reading.files):
            name = stored_name(file.path, self.folder)
            copies[name] = file.path.name if name == file.path.name else f"{digest_of(name)[:6]}-{file.path.name}"
            write_atomically(self.folder.hidden / _COPIES / copies[name], file.table.data)
        self._store(_Record.model_construct(copies=copies, decisions=reading.decisions, lost=dict(lost)))

    def _require_nothing_gone(self, paths: Sequence[Path], reading: Reading) -> None:
        present = {stored_name(file.path, self.folder) for file in reading.files}
        record = self._record()
        gone = {
            name: self.folder.hidden / _COPIES / copy for name, copy in record.copies.items() if name not in present
        }
        if gone and without(record.decisions, reading.decisions):
            name, copy = next(iter(gone.items()))
            raise self._gone(str(self.folder.path / name), copy)
        if missing := [path for path in paths if not path.exists()]:
            raise self._gone(str(missing[0]), None)
        has_record = bool(self._last_record[0])
        may_have_lost_file = not paths or (self.folder.has_damaged_run() and not reading.decisions)
        if not has_record and may_have_lost_file and (shown := _shown_in_reports(self.folder)):
            copy = self.folder.hidden / _COPIES / "recovered.csv"
            write_atomically(copy, as_table(shown, self.reader.names))
            raise self._gone("a file", copy)

    def _gone(self, what: str, copy: Path | None) -> InputError:
        kept = f" A copy of what was applied is in {copy}." if copy else ""
        return InputError(
            f"The last run took its adjustments from {what}, which has gone.{kept} Put it back, or name it with "
            f"--adjustments. To do without it, give `--adjustments {self.folder.path / ADJUSTMENTS}`."
        )

    def _record(self) -> _Record:
        try:
            data = (self.folder.hidden / _RECORD).read_bytes()
            if data != self._last_record[0]:
                self._last_record = data, _Record.model_validate_json(data)
        except (OSError, ValidationError):
            self._last_record = b"", _Record()
        return self._last_record[1]

    def _store(self, record: _Record) -> None:
        data = record.model_dump_json().encode()
        write_atomically(self.folder.hidden / _RECORD, data)
        self._last_record = data, record


def usual_files(folder: ClassFolder) -> list[Path]:
    usual = folder.path / ADJUSTMENTS
    return [path for path in (usual, usual.with_suffix(".xlsx")) if path.exists()]


def stored_name(path: Path, folder: ClassFolder) -> str:
    """A file inside the class's folder is stored by its place there, so that a copy of the folder uses its own."""
    whole, home = path.resolve(), folder.path.resolve()
    return str(whole.relative_to(home) if whole.is_relative_to(home) else whole)


def _shown_in_reports(folder: ClassFolder) -> dict[str, list[Decision]]:
    """The adjustments in the published results, which are all the record that version 0.1.0 kept."""
    found: dict[str, list[Decision]] = {}
    for path in sorted((folder.path / STUDENTS).glob("*")):
        if result := folder.published(path.name):
            for line in result.adjustments:
                if line.days_late is None:
                    score, change = ("" if points is None else f"{points:g}" for points in (line.score, line.change))
                    found.setdefault(path.name, []).append(Decision(line.criterion or "", score, change, line.comment))
    return found
