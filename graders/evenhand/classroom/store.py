"""A class's output folder, and what it remembers from one run to the next."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field

from evenhand.errors import InputError
from evenhand.reports.pages.report import write_result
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
    """The settings that the next run on this folder carries on with."""

    assignment: str = ""
    adjustments: str | None = None  # the file that --adjustments named


class StudentState(_Stored):
    """What the last run knew of one student's work."""

    digest: str = ""  # of the submission
    inputs: str = ""  # a digest of all that `result` came from
    toolchain: str | None = None  # the version of its language that gave `result`
    result: Result | None = None  # without adjustments
    adjusted: dict[str, str] = {}  # each adjustment ever seen, and the digest of the submission that it was made for


Stored = TypeVar("Stored", bound=_Stored)


@dataclass(frozen=True)
class ClassFolder:
    """The `--out` folder of `batch`."""

    path: Path

    def claim(self, *names: str) -> None:
        claim_output(self.path, [PAGE, GRADES, STUDENTS, _STATE, *names])

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The lock ends with this process, and forked workers do not inherit it."""
        lock = FileLock(self.path / _STATE / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is writing to {self.path}. Wait for it, or choose another --out.") from None
        except OSError:
            pass  # some network drives have no locks, and a folder that is read-only is refused at the first write
        try:
            yield
        finally:
            lock.release()

    def last_run(self) -> LastRun:
        return _load(LastRun, self.path / _STATE / "run.json")

    def remember_run(self, run: LastRun) -> None:
        _store(run, self.path / _STATE / "run.json")

    def state(self, key: str) -> StudentState:
        return _load(StudentState, self.path / _STATE / STUDENTS / f"{key}.json")

    def remember_state(self, key: str, state: StudentState) -> None:
        _store(state, self.path / _STATE / STUDENTS / f"{key}.json")

    def report(self, key: str) -> Path:
        return self.path / STUDENTS / key / REPORT

    def result(self, key: str) -> Result:
        return Result.model_validate_json((self.path / STUDENTS / key / RESULT).read_bytes())

    def publish(self, key: str, result: Result, page: str | None) -> None:
        """Write a student's two files. Without a new `page`, files that are right already are left alone."""
        report = self.report(key)
        with suppress(OSError):
            if page is None and report.is_file() and report.with_name(RESULT).read_bytes() == result.to_json().encode():
                return
        write_result(result, report.parent, page)

    def remove_all_but(self, keys: Collection[str]) -> list[str]:
        """Remove the reports of students who have left the download. Their state stays, in case they return."""
        removed = []
        current = {self.report(key).parent.stat().st_ino for key in keys}
        for folder in sorted((self.path / STUDENTS).iterdir()):
            # Where the disk ignores letter case, only the inode shows that a folder is still a student's.
            if folder.name in keys or folder.is_symlink() or folder.stat().st_ino in current:
                continue
            with suppress(OSError):
                (folder / REPORT).unlink()
                removed.append(folder.name)
                (folder / RESULT).unlink()
                folder.rmdir()
        return removed


def _load(kind: type[Stored], path: Path) -> Stored:
    """Read a stored file. One that is missing, damaged or of another schema is empty, which costs a regrade."""
    try:
        return kind.model_validate(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return kind()


def _store(stored: _Stored, path: Path) -> None:
    write_atomically(path, json.dumps(stored.model_dump()))
