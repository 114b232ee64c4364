"""Reads an upload, by walking through its folders and archives."""

import errno
import io
import os
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from evenhand.errors import InputError
from evenhand.intake import limits
from evenhand.intake.archives import ARCHIVE_SUFFIXES, DAMAGE, DAMAGED, HEAD_BYTES, archive_kind, list_archive
from evenhand.intake.data_files import NEVER_DATA, DataFiles
from evenhand.intake.entries import Entry, UnreadableError, build_folder, checked_path, without_clutter
from evenhand.intake.folders import disk_name, list_folder, open_on_disk
from evenhand.intake.limits import MB, LimitError, UploadBudget
from evenhand.intake.names import clean_path, plain_suffix
from evenhand.intake.resubmissions import without_earlier_copies
from evenhand.intake.upload import MAX_OTHERS, File, Upload
from evenhand.storage import MAX_MARKER_BYTES

_MAX_NOTES = 20
# Not opened even to see whether they are archives, though some of them are zips inside.
_NEVER_OPENED = (
    NEVER_DATA
    | {".xlsx", ".ods", ".key", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".wav"}
    | {".html", ".css", ".js", ".xml", ".json", ".md", ".properties"}
)
_NOT_TEXT = "not text in an encoding that is recognised, so it may be misread (save it as UTF-8)"

_Archives = tuple[str, ...]


def read_upload(path: Path, suffixes: Collection[str]) -> Upload:
    """Read a folder, an archive or a single file, keeping the files that have one of `suffixes`."""
    try:
        target = Path(os.path.realpath(path))
        name = clean_path(disk_name(path.name if path.name not in ("", "..") else target.name)) or "upload"
        mode = target.stat().st_mode
        walk = _Walk(name, suffixes)
        if stat.S_ISDIR(mode):
            return walk.run(lambda: list_folder(target, walk.budget))
        if not stat.S_ISREG(mode):
            raise InputError(f"{path} is not an ordinary file. Give a folder, an archive or a source file.")
        open_on_disk(target).close()
        return walk.run(lambda: [Entry(name, partial(open_on_disk, target), on_disk=True)])
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path} does not exist. Give a folder, an archive or a source file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error


def gather_upload(name: str, entries: Iterable[Entry], suffixes: Collection[str], *, flattened: bool = False) -> Upload:
    """Read one student's files out of a class's download."""
    walk = _Walk(name, suffixes)

    def listing() -> list[Entry]:
        found = [replace(entry, path=checked_path(entry.path)) for entry in entries]
        walk.budget.list_entries(len(found))
        return walk.tidy(found)

    return walk.run(listing, flattened=flattened)


class _TooLargeToHoldError(LimitError):
    """An inner archive does not fit in memory. That refuses the upload only if it has no other sources."""


class _Walk:
    """Collects the sources, data files and obstacles of one upload."""

    def __init__(self, name: str, suffixes: Collection[str]) -> None:
        self.name = name
        self.suffixes = {suffix.lower() for suffix in suffixes}
        self.budget = UploadBudget()
        self.files: list[File] = []
        self.others: list[tuple[int, str]] = []  # with the depth, so that a library's classes crowd nothing out
        self.obstacles: list[tuple[str, str]] = []
        self.data_files = DataFiles()
        self.source_bytes = 0
        self.held_bytes = 0
        self.set_aside: LimitError | None = None  # a limit that refuses the upload only if it has no sources

    def run(self, listing: Callable[[], list[Entry]], *, flattened: bool = False) -> Upload:
        """`listing` is called here, since it too can pass a limit."""
        try:
            self._visit_all(listing(), ())
            if self.set_aside and not self.files:
                raise self.set_aside
        except LimitError as error:
            advice = "Hand in only the source files, without libraries, data or build output."
            raise InputError(f"{self.name} {error}. {advice}") from None
        files = sorted(_without_built_copies(self.files), key=lambda file: (file.archives, file.path))
        others = sorted(path for _, path in sorted(self.others)[:MAX_OTHERS])
        obstacles = sorted(set(self.obstacles))
        told = tuple(obstacles[:_MAX_NOTES])
        notes = [f"{path} is {what}." for path, what in told]
        if obstacles[_MAX_NOTES:]:
            notes.append(f"And {len(obstacles) - _MAX_NOTES:,} more could not be read.")
        upload = Upload(self.name, tuple(files), tuple(others), tuple(notes), flattened, told, self.data_files.kept())
        return without_earlier_copies(upload)

    def tidy(self, entries: list[Entry]) -> list[Entry]:
        return without_clutter(entries, self.budget, self._read_marker)

    def _read_marker(self, entry: Entry) -> bytes:
        self.budget.open_file()
        try:
            with entry.open() as stream:
                return b"" if entry.obstacle else stream.read(MAX_MARKER_BYTES)
        except (UnreadableError, *DAMAGE):
            return b""

    def _visit_all(self, entries: list[Entry], archives: _Archives) -> None:
        latest = {entry.path: entry for entry in entries}
        is_library = _in_jar(archives) and not any(plain_suffix(path) in self.suffixes for path in latest)
        for entry in sorted(entries, key=_libraries_last):
            if latest[entry.path] is entry:
                self._visit(entry, archives, is_library)
            elif plain_suffix(entry.path) in self.suffixes | ARCHIVE_SUFFIXES:
                self.obstacles.append((entry.path, "there more than once, and only the last copy is read"))

    def _visit(self, entry: Entry, archives: _Archives, in_library: bool) -> None:
        suffix = plain_suffix(entry.path)
        files_before, bytes_before = len(self.files), self.source_bytes
        obstacle = entry.obstacle
        try:
            if not obstacle and self._is_worth_opening(suffix, archives):
                self.budget.open_file()
                with entry.open() as stream:
                    self._read(entry, stream, archives)
            elif not obstacle and not in_library:
                self.data_files.read(entry, archives)
        except UnreadableError as error:
            obstacle = str(error)
        except DAMAGE as error:
            code = getattr(error, "errno", None) or errno.EINVAL  # which is what a seek to a false offset gives
            obstacle = DAMAGED if code == errno.EINVAL else f"unreadable ({os.strerror(code)})"
        except LimitError as error:
            # A huge library is no reason to refuse the sources beside it.
            is_library = suffix == ".jar" and not _in_jar(archives)
            if not (is_library or isinstance(error, _TooLargeToHoldError)):
                raise
            self.set_aside = error
            obstacle = "too large to be opened"
        if obstacle:
            del self.files[files_before:]
            self.source_bytes = bytes_before
            self.data_files.discard_archive((*archives, entry.path))
            self.obstacles.append((entry.path, obstacle))
        if len(self.files) == files_before:
            self.others.append((len(archives), entry.path))

    def _is_worth_opening(self, suffix: str, archives: _Archives) -> bool:
        if suffix in self.suffixes or suffix in ARCHIVE_SUFFIXES:
            return True
        return suffix not in _NEVER_OPENED and not _in_jar(archives) and not self.set_aside

    def _read(self, entry: Entry, stream: IO[bytes], archives: _Archives) -> None:
        head = stream.read(HEAD_BYTES)
        suffix = plain_suffix(entry.path)
        if not head and suffix in ARCHIVE_SUFFIXES:
            raise UnreadableError("empty")
        if kind := archive_kind(entry.path, head):
            if len(archives) >= limits.MAX_NESTING:
                raise LimitError(f"holds archives nested more than {limits.MAX_NESTING} deep")
            if entry.on_disk:
                stream.seek(0)
                self._unpack(entry.path, kind, stream, archives)
            else:
                self._unpack_in_memory(entry, kind, head, stream, archives)
        elif suffix in self.suffixes:
            self._keep(entry.path, head, stream, archives)
        elif suffix in ARCHIVE_SUFFIXES:
            raise UnreadableError(DAMAGED)
        else:
            self.data_files.read_rest(entry, archives, head, stream)

    def _keep(self, path: str, head: bytes, stream: IO[bytes], archives: _Archives) -> None:
        content = self._copy(head, stream, limits.MAX_SOURCE_BYTES)
        if content is None:
            raise LimitError(f"holds a source file of more than {limits.MAX_SOURCE_BYTES // MB} MB, {path}")
        self.source_bytes += content.tell()
        if self.source_bytes > limits.MAX_ALL_SOURCE_BYTES:
            raise LimitError(f"holds more than {limits.MAX_ALL_SOURCE_BYTES // MB} MB of source files")
        file = File(path, content.getvalue(), archives)
        self.files.append(file)
        if b"\0" in file.data and "\0" in file.text:
            self.obstacles.append((path, _NOT_TEXT))

    def _unpack_in_memory(self, entry: Entry, kind: str, head: bytes, stream: IO[bytes], archives: _Archives) -> None:
        room = limits.MAX_INNER_ARCHIVE_BYTES - self.held_bytes
        if entry.size > room or (content := self._copy(head, stream, room)) is None:
            raise _TooLargeToHoldError(f"holds an inner archive of more than {limits.MAX_INNER_ARCHIVE_BYTES // MB} MB")
        size = content.tell()
        self.held_bytes += size
        try:
            content.seek(0)
            self._unpack(entry.path, kind, content, archives)
        finally:
            content.close()
            self.held_bytes -= size

    def _unpack(self, path: str, kind: str, stream: IO[bytes], archives: _Archives) -> None:
        entries = list_archive(path, kind, stream, self.budget)
        if not entries:
            raise UnreadableError("an empty archive")
        self._visit_all(self.tidy(entries), (*archives, path))

    def _copy(self, head: bytes, stream: IO[bytes], limit: int) -> io.BytesIO | None:
        """The whole of a stream whose `head` has been read, or None if that is more than `limit` bytes."""
        content = io.BytesIO()
        chunk = head
        while chunk:
            self.budget.unpack(len(chunk))
            content.write(chunk)
            if content.tell() > limit:
                return None
            chunk = stream.read(MB)
        return content


def _in_jar(archives: _Archives) -> bool:
    return any(plain_suffix(path) == ".jar" for path in archives)


def _libraries_last(entry: Entry) -> int:
    """A sort key that puts JARs last, by size, so that the rest is read before one can use up the budget."""
    return entry.size.bit_length() + 1 if plain_suffix(entry.path) == ".jar" else 0


def _without_built_copies(files: list[File]) -> list[File]:
    """Drop a build folder's sources only if each has a namesake elsewhere, so that nobody's only copy is lost."""
    by_folder = defaultdict(list)
    elsewhere = defaultdict(set)
    for file in files:
        if folder := build_folder(file.path):
            by_folder[file.archives, folder].append(file)
        else:
            elsewhere[file.archives].add(file.plain_name)
    kept = [file for file in files if not file.in_build_folder]
    for (archives, _), built in by_folder.items():
        if any(file.plain_name not in elsewhere[archives] for file in built):
            kept += built
    return kept
