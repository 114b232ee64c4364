"""The record that `start` leaves in a folder, so that `check` and `pack` need no arguments."""

import base64
import json
from pathlib import Path
from typing import NamedTuple

from evenhand.errors import InputError
from evenhand.rubric.bundle import unpack_bundle
from evenhand.rubric.course import Course, bundled_course, find_course

# Intake unpacks no .json file, so the course inside is never taken for the student's work.
RECORD_FILE = ".evenhand.json"
_SCHEMA = 1


class Record(NamedTuple):
    """The assignment and the language that a folder was started for."""

    assignment: str
    language: str
    bundle: bytes | None = None  # the course, unless Evenhand carries it

    def course(self) -> Course:
        if self.bundle is None:
            return bundled_course()
        return Course(unpack_bundle(self.bundle, f"The course in {RECORD_FILE}"))

    def to_bytes(self) -> bytes:
        fields = {"schema": _SCHEMA, "assignment": self.assignment, "language": self.language}
        if self.bundle:
            fields["bundle"] = base64.b64encode(self.bundle).decode()
        return f"{json.dumps(fields, indent=1)}\n".encode()


def course_here(given: Path | None) -> tuple[Course, str | None]:
    """The course to work with in the current folder, and the language if `start` chose one. `given` is --course."""
    if given is None and (started := find_record(Path.cwd())):
        return started[1].course(), started[1].language
    return find_course(given), None


def find_record(place: Path) -> tuple[Path, Record] | None:
    """The nearest started folder at or above `place`, and its record."""
    for folder in (place, *place.parents):
        if (folder / RECORD_FILE).is_file() and (record := read_record(folder)):
            return folder, record
    return None


def read_record(folder: Path) -> Record | None:
    path = folder / RECORD_FILE
    try:
        fields = json.loads(path.read_bytes())
        if fields["schema"] > _SCHEMA:
            raise InputError(f"{path} was written by a newer Evenhand. Ask your instructor for that version.")
        bundle = base64.b64decode(fields.get("bundle", ""), validate=True)
        return Record(fields["assignment"].strip(), fields["language"].strip(), bundle or None)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{path} is damaged. Delete it, then run `evenhand start ASSIGNMENT . --language LANGUAGE` in that folder. "
            "Your work will be kept."
        ) from None
