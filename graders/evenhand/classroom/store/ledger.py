"""Finds a class's files of adjustments, and keeps a record of them, so that no decision vanishes unannounced."""

import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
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
_SECONDS_TO_WAIT = 30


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

    def notices(self) -> Iterator[Notice]:
        ignored = [f"{file.path}: {title}" for file in self.files for title in file.ignored_columns()]
        yield Notice("Columns that count only once a cell of the header says `schema 2`", ignored)
        used = {line.path for own in self.lines.values() for line in own}
        repeats = sum(len(own) - len(self.decisions[owner]) for owner, own in self.lines.items())
        if repeats or (any(path.name == "adjustments.xlsx" for path in used) and len(self.files) > 1):
            heading = "Adjustments were taken from all of these, and a line that several have counts once"
            yield Notice(heading, [str(file.path) for file in self.files])


class Ledger:
    """The files of adjustments of one class. `named` are those that --adjustments gave, as `stored_name` has them."""

    def __init__(self, folder: ClassFolder, named: Sequence[str], reader: LineReader) -> None:
        self.folder, self.named, self.reader = folder, list(named), reader
        self._cached: tuple[bytes, _Record] = b"", _Record()

    def paths(self) -> list[Path]:
        """The files that count: those that were named, or else the usual one and a workbook beside it."""
        return [self.folder.path / name for name in self.named] or usual_files(self.folder)

    def locked(self) -> AbstractContextManager[None]:
        return self.folder.locked("adjustments.lock", _SECONDS_TO_WAIT)

    def read(self, *, may_lose_files: bool = False) -> Reading:
        """Raises InputError where a line is wrong, or where a file whose lines were applied has gone."""
        paths = self.paths()
        files = [AdjustmentFile(path) for path in paths if may_lose_files or path.exists()]
        lines = self.reader.read(files)
        reading = Reading(files, lines, {owner: merged(own) for owner, own in lines.items()})
        if not may_lose_files:
            self._require_nothing_gone(paths, reading)
        return reading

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

    def remember(self, reading: Reading, lost: Decisions) -> None:
        """Record what is in force, with a copy of each file. Hold the lock."""
        copies = {}
        used = {line.path for own in reading.lines.values() for line in own}
        for file in reading.files:
            if file.path in used:
                name = stored_name(file.path, self.folder)
                copies[name] = file.path.name if name == file.path.name else f"{digest_of(name)[:6]}-{file.path.name}"
                write_atomically(self.folder.hidden / _COPIES / copies[name], file.table.data)
        self._store(_Record.model_construct(copies=copies, decisions=reading.decisions, lost=dict(lost)))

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
        with self.locked():
            record = self._record()
            if not (lost := record.lost):
                return self.lost_notice({})
            copy = self.folder.hidden / _REMOVED / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}.csv"
            write_atomically(copy, as_table(lost, self.reader.names))
            self._store(record.model_copy(update={"lost": {}}))
            return self.lost_notice(lost, copy)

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
        has_record = bool(self._cached[0])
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
            if data != self._cached[0]:
                self._cached = data, _Record.model_validate_json(data)
        except (OSError, ValidationError):
            self._cached = b"", _Record()
        return self._cached[1]

    def _store(self, record: _Record) -> None:
        data = record.model_dump_json().encode()
        write_atomically(self.folder.hidden / _RECORD, data)
        self._cached = data, record


def usual_files(folder: ClassFolder) -> list[Path]:
    usual = folder.path / ADJUSTMENTS
    return [path for path in (usual, usual.with_suffix(".xlsx")) if path.exists()]


def stored_name(path: Path, folder: ClassFolder) -> str:
    """A file inside the class's folder is stored by its place there, so that a copy of the folder uses its own."""
    whole, home = path.resolve(), folder.path.resolve()
    return str(whole.relative_to(home) if whole.is_relative_to(home) else whole)


def write_durably(path: Path, content: bytes) -> None:
    """Replace a file whole, and return only once the disk has it. A link to it, and its permissions, stay."""
    path = path.resolve()
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. If it is open in a spreadsheet, close it.") from error
    finally:
        partial.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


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
