"""The private folder in which a program may read and write."""

import errno
import os
import stat
import sys
import tempfile
import threading
import weakref
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from evenhand.errors import GraderError
from evenhand.sandbox import reaper

# What a program may add to the files that it was given.
QUOTA_BYTES = 32_000_000
QUOTA_FILES = 1_000

_LONG_AGO = 1_000_000_000  # the time of every given file, so that even the quickest write changes it


@dataclass(frozen=True)
class Given:
    """One file, under each of its names. A name is relative to the working folder, and may begin with one `../`."""

    names: tuple[str, ...]
    content: bytes


class Folder:
    """A working folder and a temporary one, under one `root` that is removed however the grader ends.

    A program may leave anything here, so this class opens none of it, and follows no link.
    """

    def __init__(self) -> None:
        try:
            self.root = Path(tempfile.mkdtemp(prefix="evenhand-")).resolve()
        except OSError as error:
            raise _unwritable(error) from error
        self.working = self.root / "work"
        self.temporary = self.root / ".tmp"
        self._release = weakref.finalize(self, _release, self.root, os.getpid())
        reaper.watch(self.root)
        self._files: list[Given] = []
        self._folders = [self.working, self.temporary]
        self._stamps: dict[str, tuple[int, ...]] = {}  # of each path, when the folder was last as given
        self._given_bytes = 0
        self._owner: int | None = None
        self._measuring = threading.Lock()
        self._lay_out()

    def give(self, files: Iterable[Given], folders: Iterable[str] = ()) -> None:
        """Add to what the folder holds at the start. Where two files have one name, the first keeps it."""
        self._files += files
        self._folders += [self._place(name) for name in folders]
        with self._measuring:  # or a new file would count as the program's
            self._lay_out()

    def hand_to(self, user: int) -> None:
        """Make another user the owner of all that it holds, now and later."""
        self._owner = user
        try:
            self._set_owner(path for path, _ in self._entries())
        except OSError as error:
            raise _unwritable(error) from error

    def names(self) -> list[str]:
        """The names of the files that it was given."""
        return [name for file in self._files for name in file.names]

    def is_changed(self) -> bool:
        try:
            seen = 0
            for path, status in self._entries():
                if self._stamps.get(path) != _stamp(status):
                    return True
                seen += 1
        except OSError:
            return True
        return seen != len(self._stamps)

    def restore(self) -> None:
        """Put everything back as it was given. What has not changed is left in place."""
        try:
            for path, status in self._entries():
                if self._stamps.get(path) != _stamp(status):
                    reaper.remove_tree(Path(path))
        except OSError as error:
            raise _unwritable(error) from error
        self._lay_out()

    def is_over_quota(self, unnamed: Collection[int] = ()) -> bool:
        """`unnamed` has the sizes of the files that the program has deleted, but still holds."""
        sizes: dict[int, int] = {}
        with self._measuring:
            try:
                for count, (_, status) in enumerate(self._entries(), len(unnamed) + 1):
                    if count > len(self._stamps) + QUOTA_FILES:
                        return True
                    sizes[status.st_ino] = _size(status)
            except OSError:  # a tree that is too deep to list could hide anything
                return True
            return sum(sizes.values()) + sum(unnamed) > self._given_bytes + QUOTA_BYTES

    def close(self) -> None:
        """Remove it. Closing again does nothing."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _place(self, name: str) -> Path:
        path = Path(os.path.normpath(self.working / name))
        if not path.is_relative_to(self.root):
            raise ValueError(f"{name} lies outside the folder.")
        return path

    def _lay_out(self) -> None:
        try:
            for folder in self._folders:
                with _unless_name_is_unusable():
                    folder.mkdir(parents=True, exist_ok=True)
            for file in self._files:
                self._write(file)
            entries = dict(self._entries())
            self._set_owner(entries)
        except OSError as error:
            raise _unwritable(error) from error
        self._stamps = {path: _stamp(status) for path, status in entries.items()}
        self._given_bytes = sum({status.st_ino: _size(status) for status in entries.values()}.values())

    def _set_owner(self, paths: Iterable[str]) -> None:
        if sys.platform == "linux" and self._owner is not None:
            for path in (str(self.root), *paths):
                os.lchown(path, self._owner, self._owner)

    def _write(self, file: Given) -> None:
        """Write a file once and hard-link its other names, so that a change under one shows under all."""
        first = None
        for path in map(self._place, file.names):
            with _unless_name_is_unusable():
                if not os.path.lexists(path):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    if not (first and _link(first, path)):
                        with path.open("xb") as stream:
                            stream.write(file.content)
                        os.utime(path, (_LONG_AGO, _LONG_AGO))
                    first = first or path

    def _entries(self) -> Iterator[tuple[str, os.stat_result]]:
        """Everything under the root, each folder before its contents. The program may be at work meanwhile."""
        pending = [str(self.root)]
        while pending:
            with suppress(FileNotFoundError, NotADirectoryError), _listing(pending.pop()) as listing:
                for entry in listing:
                    with suppress(FileNotFoundError):
                        status = os.lstat(entry.path)
                        if reaper.is_real_folder(status):
                            pending.append(entry.path)
                        yield entry.path, status


def _listing(folder: str) -> "os._ScandirIterator[str]":
    if not os.access(folder, os.R_OK | os.X_OK):  # a program may make a folder that its owner cannot read
        Path(folder).chmod(stat.S_IRWXU)
    return os.scandir(folder)


def _link(file: Path, name: Path) -> bool:
    try:
        name.hardlink_to(file)
    except OSError:  # not every file system has links
        return False
    return True


@contextmanager
def _unless_name_is_unusable() -> Iterator[None]:
    """Skip a name that is too long or invalid on this system, or that needs a folder where a file is."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ):
            raise
    except UnicodeError:
        pass


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    """Values that change when a file does. A change in a folder shows in its entries instead."""
    if stat.S_ISDIR(status.st_mode):
        return status.st_ino, status.st_mode
    return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns


def _size(status: os.stat_result) -> int:
    """The bytes that count towards the quota. A sparse file counts in full."""
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def _unwritable(error: OSError) -> GraderError:
    advice = "Make room, or set TMPDIR to another folder."
    return GraderError(f"Cannot prepare a folder for the program: {error.strerror}. {advice}")


def _release(root: Path, owner: int) -> None:
    if os.getpid() == owner:  # a fork of the grader leaves its parent's folders alone
        reaper.remove_tree(root)
        reaper.forget(root)
