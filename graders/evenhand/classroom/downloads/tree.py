"""A download's files and folders, alike on disk and in a zip. No link is followed, and no pipe is opened."""

import io
import os
import stat
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Protocol

from evenhand.errors import InputError
from evenhand.intake import zip_member_path
from evenhand.intake.archives import DAMAGE
from evenhand.intake.entries import LINK, MAX_MARKER_BYTES, SPECIAL, UnreadableError, is_clutter
from evenhand.intake.folders import disk_name, list_folder, open_on_disk
from evenhand.intake.limits import MB, Budget
from evenhand.intake.names import clean_path
from evenhand.storage import OUTPUT_MARKER, written_by_us

Opener = Callable[[], IO[bytes]]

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

    def files(self) -> list[tuple[str, Opener]]:
        """Every file under a folder, by its path from there."""

    def open(self) -> IO[bytes]:
        """A file's content. Raises UnreadableError, or one of intake's DAMAGE."""


@dataclass(frozen=True)
class OnDisk:
    path: Path

    @property
    def name(self) -> str:
        return clean_path(disk_name(self.path.name)).replace("/", "_") or "_"

    @property
    def is_folder(self) -> bool:
        return not self.path.is_symlink() and self.path.is_dir()

    @property
    def obstacle(self) -> str:
        if self.path.is_symlink():
            return LINK
        return "" if self.path.is_dir() or self.path.is_file() else SPECIAL

    def children(self) -> list[Node]:
        return [OnDisk(path) for path in _others_than_ours(self.path)]

    def files(self) -> list[tuple[str, Opener]]:
        entries = list_folder(self.path, Budget())
        return [(each.path, partial(_refuse, each.obstacle) if each.obstacle else each.open) for each in entries]

    def open(self) -> IO[bytes]:
        return _refuse(self.obstacle) if self.obstacle else open_on_disk(self.path)


def _others_than_ours(folder: Path) -> list[Path]:
    ours = written_by_us(folder) if _has_marker(folder) else set()
    return [path for path in sorted(folder.iterdir()) if path.name not in ours and not is_clutter(path.name)]


def _has_marker(folder: Path) -> bool:
    marker = folder / OUTPUT_MARKER
    return not marker.is_symlink() and marker.is_file() and marker.stat().st_size <= MAX_MARKER_BYTES


def is_output(path: Path, depth: int = 3) -> bool:
    """Whether a folder holds Evenhand's output and nothing else. A student's may hold some beside the work."""
    try:
        if not depth or not OnDisk(path).is_folder:
            return False
        others = _others_than_ours(path)
        return all(is_output(each, depth - 1) for each in others) if others else _has_marker(path)
    except OSError:
        return False


def _refuse(obstacle: str) -> IO[bytes]:
    raise UnreadableError(obstacle)


@dataclass(frozen=True)
class InZip:
    name: str
    archive: zipfile.ZipFile
    members: list[tuple[str, zipfile.ZipInfo]]  # by their paths from here; the node's own has an empty one

    @property
    def is_folder(self) -> bool:
        return any(path or _is_folder(member) for path, member in self.members)

    def children(self) -> list[Node]:
        found = defaultdict(list)
        for path, member in self.members:
            name, _, rest = path.partition("/")
            if name and not is_clutter(name):
                found[name].append((rest, member))
        return [InZip(name, self.archive, members) for name, members in sorted(found.items())]

    def files(self) -> list[tuple[str, Opener]]:
        return [(path, partial(self._open, member)) for path, member in self.members if not _is_folder(member)]

    def open(self) -> IO[bytes]:
        return self._open(self.members[-1][1])

    def _open(self, member: zipfile.ZipInfo) -> IO[bytes]:
        if member.create_system == 3 and stat.S_ISLNK(member.external_attr >> 16):
            raise UnreadableError(LINK)
        # `zipfile` puts no bound on what one read of the other methods may yield.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableError("encrypted, or compressed by an unusual method")
        return self.archive.open(member)


def _is_folder(member: zipfile.ZipInfo) -> bool:
    return member.orig_filename.endswith(("/", "\\"))


class _BoundedIndex(io.BufferedReader):
    """`zipfile` reads a zip's index in one go, however large the zip says that it is."""

    def read(self, size: int | None = -1) -> bytes:
        is_too_long = size is not None and size > _MAX_INDEX_BYTES
        data = b"" if is_too_long else super().read(size)
        if is_too_long or data.count(b"PK\x01\x02") > _MAX_MEMBERS:
            raise InputError(f"{self.name} holds too many files to list. Unpack it, and give the folder.")
        return data


@contextmanager
def open_tree(path: Path) -> Iterator[Node]:
    """The folder or the zip at `path`, which the user named and so may be a link."""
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
        members = archive.infolist()
        files = [member for member in members if not _is_folder(member)]
        if files and all(member.flag_bits & 1 for member in files):
            raise InputError(f"{path} is encrypted. Unpack it, and give the folder.")
        yield InZip(path.name, archive, [(zip_member_path(member), member) for member in members])
