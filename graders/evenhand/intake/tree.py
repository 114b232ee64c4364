"""Browses a class's download, on disk or in a zip. No link is followed, and no pipe is opened.

It only lists: each student's files then go to `gather_upload`, under a budget of their own.
`zipfile.Path` cannot do this, as it neither cleans names nor refuses links.
"""

import io
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from evenhand.errors import InputError
from evenhand.intake import zip_members
from evenhand.intake.archives import DAMAGE, DAMAGED
from evenhand.intake.entries import SPECIAL, Entry, UnreadableError, is_clutter
from evenhand.intake.folders import disk_entry, disk_name, is_real_folder, list_folder
from evenhand.intake.limits import MB, UploadBudget
from evenhand.intake.names import clean_path
from evenhand.storage import written_by_us

_MAX_INDEX_BYTES = 48 * MB
_MAX_MEMBERS = 250_000


class Node(Protocol):
    """A file or a folder."""

    @property
    def name(self) -> str: ...

    @property
    def is_folder(self) -> bool: ...

    def children(self) -> list["Node"]:
        """What a folder holds, without clutter and without Evenhand's own output."""

    def entries(self, path: str) -> list[Entry]:
        """A file by itself, or every file under a folder, with this node at `path`."""


@dataclass(frozen=True)
class OnDisk:
    """A Node in the file system."""

    path: Path

    @property
    def name(self) -> str:
        return clean_path(disk_name(self.path.name)).replace("/", "_") or "_"

    @property
    def is_folder(self) -> bool:
        return is_real_folder(self.path)

    @property
    def is_plain(self) -> bool:
        """Whether it is a real folder or an ordinary file, and so no link, pipe or device."""
        return self.is_folder or not disk_entry(self.path, self.name).obstacle

    def children(self) -> list[Node]:
        return [OnDisk(path) for path in _foreign_paths(self.path)]

    def entries(self, path: str) -> list[Entry]:
        if not self.is_folder:
            return [disk_entry(self.path, path)]
        return [replace(entry, path=f"{path}/{entry.path}") for entry in list_folder(self.path, UploadBudget())]


def _foreign_paths(folder: Path) -> list[Path]:
    """What a folder holds, apart from clutter and Evenhand's output."""
    ours = written_by_us(folder)
    return [path for path in sorted(folder.iterdir()) if path.name not in ours and not is_clutter(path.name)]


def is_output(path: Path, depth: int = 3) -> bool:
    """Whether a folder holds Evenhand's output and nothing else. A student's may hold some beside the work."""
    try:
        if not depth or not is_real_folder(path):
            return False
        others = _foreign_paths(path)
        return all(is_output(other, depth - 1) for other in others) if others else bool(written_by_us(path))
    except OSError:
        return False


@dataclass(frozen=True)
class InZip:
    """A Node in a zip."""

    name: str
    archive: zipfile.ZipFile
    members: list[tuple[str, zipfile.ZipInfo]]  # by their paths from here; the node's own has an empty one

    @property
    def is_folder(self) -> bool:
        return any(path or zip_members.is_folder(member) for path, member in self.members)

    def children(self) -> list[Node]:
        found = defaultdict(list)
        for path, member in self.members:
            name, _, rest = path.partition("/")
            if name and not is_clutter(name):
                found[name].append((rest, member))
        return [InZip(name, self.archive, members) for name, members in sorted(found.items())]

    def entries(self, path: str) -> list[Entry]:
        files = [(rest, member) for rest, member in self.members if not zip_members.is_folder(member)]
        return [zip_members.zip_entry(self.archive, member, f"{path}/{rest}") for rest, member in files]


def read_start(node: Node, limit: int) -> bytes:
    """A file's first `limit` bytes. Raises UnreadableError."""
    if node.is_folder:
        raise UnreadableError(SPECIAL)
    entry = node.entries(node.name)[-1]
    if entry.obstacle:
        raise UnreadableError(entry.obstacle)
    try:
        with entry.open() as stream:
            return stream.read(limit)
    except DAMAGE as error:
        raise UnreadableError(getattr(error, "strerror", None) or DAMAGED) from error


class _BoundedIndex(io.BufferedReader):
    """A zip file that refuses a huge index, which `zipfile` would read whole."""

    def read(self, size: int | None = -1) -> bytes:
        is_too_long = size is not None and size > _MAX_INDEX_BYTES
        data = b"" if is_too_long else super().read(size)
        if is_too_long or data.count(b"PK\x01\x02") > _MAX_MEMBERS:
            raise InputError(f"{self.name} holds too many files to list. Unpack it, and give the folder.")
        return data


@contextmanager
def open_tree(path: Path) -> Iterator[Node]:
    """Open the folder or the zip at `path`. The user named it, so it alone may be a link."""
    advice = "Give a folder of submissions, or the zip that your LMS made."
    if path.is_dir():
        yield OnDisk(Path(os.path.realpath(path)))
        return
    if not path.is_file():
        raise InputError(f"{path} {'is ' + SPECIAL if path.exists() else 'does not exist'}. {advice}")
    with _BoundedIndex(io.FileIO(path)) as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except DAMAGE:
            raise InputError(f"{path} is not a zip, or is cut off or damaged. {advice}") from None
        if zip_members.is_encrypted(archive):
            raise InputError(f"{path} is encrypted. Unpack it, and give the folder.")
        yield InZip(path.name, archive, [(zip_members.member_path(member), member) for member in archive.infolist()])
