"""A class's output folder, and what it remembers from one run to the next."""

import json
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from errno import EACCES, EAGAIN
from pathlib import Path
from typing import IO, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from evenhand.errors import InputError
from evenhand.reports.html import render_report
from evenhand.result import Result
from evenhand.storage import REPORT, RESULT, claim_output, write_atomically

PAGE = "index.html"
GRADES = "grades.csv"
STUDENTS = "students"
ADJUSTMENTS = "adjustments.csv"
HAND_BACK = "reports.zip"
GRADEBOOK = "gradebook"  # with the suffix of the export
_STATE = ".evenhand-class"


class _Stored(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    schema_version: Literal[1] = Field(default=1, alias="schema")


class LastRun(_Stored):
    assignment: str = ""
    adjustments: str | None = None  # the file that --adjustments named


class Record(_Stored):
    """What is known of one student's work."""

    digest: str = ""  # of the submission
    inputs: str = ""  # a digest of all that `result` came from
    toolchain: str | None = None  # the version of its language that gave `result`
    result: Result | None = None  # without adjustments
    adjusted: dict[str, str] = {}  # each adjustment ever seen, and the digest of the submission that it was made for


Stored = TypeVar("Stored", bound=_Stored)


@dataclass(frozen=True)
class ClassFolder:
    path: Path

    def claim(self, *names: str) -> None:
        claim_output(self.path, [PAGE, GRADES, STUDENTS, _STATE, *names])

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system lifts the lock however this process ends."""
        try:
            (self.path / _STATE).mkdir(exist_ok=True)
            stream = (self.path / _STATE / "lock").open("ab")
        except OSError as error:
            raise InputError(f"Cannot write in {self.path}: {error.strerror}. Choose another --out.") from error
        with stream:
            try:
                _lock(stream)
            except OSError as error:
                if error.errno in (EACCES, EAGAIN):  # any other means a file system that has no locks
                    raise InputError(
                        f"Another run is writing to {self.path}. Wait for it, or choose another --out."
                    ) from None
            yield

    def last_run(self) -> LastRun:
        return _load(LastRun, self.path / _STATE / "run.json")

    def remember_run(self, run: LastRun) -> None:
        _store(run, self.path / _STATE / "run.json")

    def record(self, key: str) -> Record:
        return _load(Record, self.path / _STATE / STUDENTS / f"{key}.json")

    def remember(self, key: str, record: Record) -> None:
        _store(record, self.path / _STATE / STUDENTS / f"{key}.json")

    def report(self, key: str) -> Path:
        return self.path / STUDENTS / key / REPORT

    def result(self, key: str) -> Result:
        return Result.model_validate_json((self.path / STUDENTS / key / RESULT).read_bytes())

    def publish(self, key: str, result: Result, page: str | None) -> None:
        """Write a student's two files. Without a new `page`, files that are right already are left alone."""
        report, text = self.report(key), result.to_json()
        with suppress(OSError):
            if page is None and report.is_file() and report.with_name(RESULT).read_bytes() == text.encode():
                return
        write_atomically(report, page or render_report(result))
        write_atomically(report.with_name(RESULT), text)

    def remove_all_but(self, keys: Collection[str]) -> list[str]:
        """Remove the reports of students who have left the download. Their records stay, in case they return."""
        removed = []
        current = {self.report(key).parent.stat().st_ino for key in keys}
        for folder in sorted((self.path / STUDENTS).iterdir()):
            # The number tells a folder that is the same but for letter case, where the disk ignores that.
            if folder.name in keys or folder.is_symlink() or folder.stat().st_ino in current:
                continue
            with suppress(OSError):
                (folder / REPORT).unlink()
                removed.append(folder.name)
                (folder / RESULT).unlink()
                folder.rmdir()
        return removed


def _lock(stream: IO[bytes]) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)  # unlike flock, this is not passed on to workers


def _load(kind: type[Stored], path: Path) -> Stored:
    """A file that is missing, damaged or of another schema only costs a regrade."""
    try:
        return kind.model_validate(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return kind()


def _store(stored: _Stored, path: Path) -> None:
    write_atomically(path, json.dumps(stored.model_dump()))
