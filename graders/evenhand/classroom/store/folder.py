"""A class's output folder, and what it remembers from one run to the next."""

import base64
import hashlib
import itertools
import json
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from evenhand.classroom.adjustments.late import LateRule
from evenhand.errors import InputError
from evenhand.intake import Upload
from evenhand.reports.pages.report import render_report, write_result
from evenhand.result import Result
from evenhand.storage import REPORT, RESULT, claim_output, write_atomically

PAGE = "index.html"
GRADES = "grades.csv"
STUDENTS = "students"
ADJUSTMENTS = "adjustments.csv"
HAND_BACK = "reports.zip"
GRADEBOOK = "gradebook"  # with the suffix of the export
_STATE = ".evenhand-class"
RUN, _SPARE_RUN = "run.json", "run.spare.json"
_UPLOADS = "uploads"
_SECONDS_FOR_A_SAVE = 1  # whoever holds the lock for longer is writing the whole class


class Stored(BaseModel):
    """The content of a file in the hidden folder."""

    model_config = ConfigDict(serialize_by_alias=True, val_json_bytes="base64")

    schema_version: Literal[1] = Field(default=1, alias="schema")


StoredT = TypeVar("StoredT", bound=Stored)


class LastRun(Stored):
    """The settings that the next run on this folder carries on with."""

    assignment: str = ""
    # The files that --adjustments named. Version 0.1.0 stored one, or null.
    adjustments: Annotated[list[str], BeforeValidator(lambda old: [old] if isinstance(old, str) else old or [])] = []
    late: LateRule = LateRule()
    export: str = ""  # the name of the stored copy of --gradebook
    groups: str = ""  # and of --groups
    column: str = ""  # the header of the column that was last filled
    filled_columns: list[str] = []
    written: dict[str, str] = {}  # the digest of each table as we last saw it, which shows an edit by hand


class StudentState(Stored):
    """What the last run knew of one student's work."""

    digest: str = ""  # of the submission
    inputs: str = ""  # a digest of all that `result` came from
    toolchain: str | None = None  # the version of its language that gave `result`
    result: Result | None = None  # without adjustments
    grader_error: str = ""
    unread: list[str] = []  # what could not be read of the upload
    upload: str = ""  # a digest of the stored upload, if there is one
    report: str = ""  # a digest of report.html
    adjusted: dict[str, str] = {}  # each adjustment ever seen, and the digest of the work or file that it was made for
    out_of: dict[str, float] = {}  # and the full points at that time


class _StoredUpload(Stored):
    upload: Upload | None = None


def digest_of(data: object) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else ascii(data).encode()).hexdigest()


@dataclass(frozen=True)
class ClassFolder:
    """The `--out` folder of `batch`."""

    path: Path

    @property
    def hidden(self) -> Path:
        return self.path / _STATE

    def claim(self, *names: str) -> None:
        claim_output(self.path, [PAGE, GRADES, STUDENTS, _STATE, *names])

    def require_closed(self, names: Iterable[str]) -> None:
        """Refuse to start while another program holds a file, as Excel does on Windows."""
        for path in (self.path / name for name in names):
            try:
                path.open("r+b").close()
            except PermissionError:
                # Elsewhere, a file that is merely read-only can still be replaced.
                if os.name == "nt" or os.access(path, os.W_OK):
                    raise InputError(
                        f"{path} is open in another program, such as Excel, or is read-only. Close it, and try again."
                    ) from None
            except OSError:
                pass  # it is not there yet

    @contextmanager
    def locked(self, refusal: str = "") -> Iterator[None]:
        """Keep other writers out. The lock ends with this process, and forked workers do not inherit it."""
        lock = FileLock(self.hidden / "lock", timeout=_SECONDS_FOR_A_SAVE)
        try:
            lock.acquire()
        except Timeout:
            usual = f"Another run is writing to {self.path}. Wait for it, or choose another --out."
            raise InputError(refusal or usual) from None
        except OSError:
            pass  # some network drives have no locks, and a folder that is read-only is refused at the first write
        try:
            yield
        finally:
            lock.release()

    def load(self, kind: type[StoredT], name: str) -> StoredT:
        """Read a stored file. One that is missing, damaged or of another schema is empty."""
        try:
            return kind.model_validate(json.loads((self.hidden / name).read_bytes()))
        except (OSError, ValueError):
            return kind()

    def store(self, stored: Stored, name: str) -> None:
        # Pydantic's own JSON cannot hold half a surrogate pair, which students' text may have.
        write_atomically(self.hidden / name, json.dumps(stored.model_dump(), default=_as_text))

    def last_run(self) -> LastRun:
        run = self.load(LastRun, RUN)
        return run if run.assignment else self.load(LastRun, _SPARE_RUN)

    def has_damaged_run(self) -> bool:
        return (self.hidden / STUDENTS).is_dir() and not self.load(LastRun, RUN).assignment

    def remember_run(self, run: LastRun) -> None:
        """Stored twice, since to forget a due date or a file of adjustments would change grades."""
        self.store(run, _SPARE_RUN)
        self.store(run, RUN)

    def state(self, key: str) -> StudentState:
        return self.load(StudentState, f"{STUDENTS}/{key}.json")

    def remember_state(self, key: str, state: StudentState) -> None:
        self.store(state, f"{STUDENTS}/{key}.json")

    def upload(self, key: str, state: StudentState) -> Upload | None:
        return self.load(_StoredUpload, f"{_UPLOADS}/{key}.json").upload if state.upload else None

    def remember_upload(self, key: str, upload: Upload, last: StudentState) -> str:
        """Keep what a student handed in, for `review` and for runs with --add. Returns its digest."""
        digest = digest_of([key, upload.name, upload.digest, upload.data_digest, upload.others, upload.notes])
        if digest != last.upload or not (self.hidden / _UPLOADS / f"{key}.json").is_file():
            self.store(_StoredUpload(upload=upload), f"{_UPLOADS}/{key}.json")
        return digest

    def report(self, key: str) -> Path:
        return self.path / STUDENTS / key / REPORT

    def result(self, key: str) -> Result:
        return Result.model_validate_json((self.path / STUDENTS / key / RESULT).read_bytes())

    def published(self, key: str) -> Result | None:
        """A student's result, unless it is missing or damaged."""
        try:
            return self.result(key)
        except (OSError, ValueError):
            return None

    def publish(self, key: str, result: Result, page: str | None, last_report: str) -> str:
        """Write a student's two files, unless they are right already. Returns the digest of the report."""
        report = self.report(key)
        with suppress(OSError):
            is_whole = page is None and digest_of(report.read_bytes()) == last_report
            if is_whole and report.with_name(RESULT).read_bytes() == result.to_json().encode():
                return last_report
        page = page or render_report(result)
        write_result(result, report.parent, page)
        return digest_of(page.encode("utf-8", "replace"))

    def keep_aside(self, name: str) -> Path:
        """Copy an output to a name that nothing has yet."""
        path = self.path / name
        copies = (path.with_stem(f"{path.stem}-edited-{number}") for number in itertools.count(1))
        copy = next(copy for copy in copies if not copy.exists())
        write_atomically(copy, path.read_bytes())
        return copy

    def remove_all_but(self, keys: Collection[str]) -> list[str]:
        """Remove the reports of students who have left the class. Their state stays, in case they return."""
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


def _as_text(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode()
