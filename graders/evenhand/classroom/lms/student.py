"""One student of a download."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from evenhand.classroom.lms.times import parse_time
from evenhand.errors import InputError
from evenhand.intake import Entry, Upload, gather_upload, without_earlier_uploads
from evenhand.intake.tree import Node, OnDisk
from evenhand.languages import SUFFIXES

_LONGEST_NAME = 40
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class Part(NamedTuple):
    """An entry of the download, as it stands in a student's upload."""

    node: Node
    name: str = ""  # without what the LMS added; empty for a folder that is the upload itself

    def entries(self) -> list[Entry]:
        return self.node.entries(self.name if self.name or self.node.is_folder else self.node.name)


@dataclass
class Student:
    """A student, or a group that handed in as one, and the entries of the download that are theirs."""

    name: str
    parts: list[Part]
    origin: str  # the download's name for an entry of theirs
    id: str = ""
    system: str = ""  # the LMS whose id that is
    email: str = ""
    late: bool = False
    flattened: bool = False
    remarks: list[str] = field(default_factory=list)  # what was set aside, such as earlier attempts
    doubts: list[str] = field(default_factory=list)  # choices that a person should look at
    key: str = ""  # unique in the class, and safe as a folder's name
    is_in_order: bool = False  # the parts are separate uploads, the earliest first
    group: str = ""  # the same for students who share one upload
    submitted: datetime | None = None  # with a zone only where the LMS gives one
    submitted_text: str = ""  # that time as the LMS wrote it, also where it could not be read

    def set_time(self, text: str) -> None:
        self.submitted, self.submitted_text = parse_time(text), text

    @property
    def path(self) -> Path | None:
        """The folder or file on disk that is their whole upload, under its own name."""
        match self.parts:
            case [Part(OnDisk() as node, name)] if node.is_plain and name in ("", node.name):
                return node.path
        return None

    def read(self) -> Upload:
        """Raises InputError where the upload is past a limit or cannot be read."""
        entries = (entry for part in self.parts for entry in part.entries())
        try:
            upload = gather_upload(self.name, entries, SUFFIXES.values(), flattened=self.flattened)
        except OSError as error:
            raise InputError(f"Cannot read {self.origin}: {error.strerror}. Check its permissions.") from error
        return without_earlier_uploads(upload, [part.name for part in self.parts]) if self.is_in_order else upload


def give_keys(students: Sequence[Student]) -> None:
    """Set each student's key. Namesakes all get a suffix, so that a key never passes from one to another."""
    slugs = [(_slug(student.name), "" if student.id == student.name else _slug(student.id)) for student in students]
    wishes = ["_".join(filter(None, pair)) for pair in slugs]
    counts = Counter(wish.casefold() for wish in wishes)
    for student, wish in zip(students, wishes, strict=True):
        if not wish or counts[wish.casefold()] > 1 or _RESERVED_ON_WINDOWS.fullmatch(wish.partition(".")[0]):
            suffix = hashlib.sha256(ascii((student.origin, student.id, student.name)).encode()).hexdigest()[:6]
            wish = f"{wish.replace('.', '-') or 'student'}-{suffix}"
        student.key = wish
    # Names can differ on disk by an accent's encoding alone.
    seen: Counter[str] = Counter()
    for student in students:
        seen[student.key] += 1
        if seen[student.key] > 1:
            student.key += f"-{seen[student.key]}"


def _slug(text: str) -> str:
    kept = (char if unicodedata.category(char)[0] in "LMN" or char in "._" else " " for char in text[:_LONGEST_NAME])
    return "-".join("".join(kept).split()).strip(".-").encode()[:110].decode(errors="ignore")
