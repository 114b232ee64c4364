"""Lists a folder on disk without leaving it, and without opening anything that could block."""

import os
import stat
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from evenhand.intake.entries import LINK, SPECIAL, Entry, checked_path, environment_parts, is_clutter
from evenhand.intake.limits import UploadBudget
from evenhand.intake.text import decode_name
from evenhand.storage import written_by_us

_WINDOWS_JUNCTION = 0xA0000003


def disk_name(name: str) -> str:
    """A name from the file system, the same under every locale."""
    return decode_name(os.fsencode(name))


def open_on_disk(path: Path) -> IO[bytes]:
    # The flags matter only if a link or a pipe has replaced the file since it was listed.
    careful = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | careful))


def disk_entry(place: Path, path: str) -> Entry:
    """The file at `place`, to be known as `path`. A link, a pipe or a device gets an obstacle."""
    entry = Entry(path, partial(open_on_disk, place), on_disk=True)
    try:
        status = place.lstat()
    except OSError as error:
        return replace(entry, obstacle=f"unreadable ({error.strerror})")
    if _is_link(status):
        return replace(entry, obstacle=LINK)
    if stat.S_ISREG(status.st_mode):
        return replace(entry, size=status.st_size, modified=status.st_mtime_ns)
    return replace(entry, obstacle=SPECIAL)


def is_real_folder(place: Path) -> bool:
    """Whether it is a folder, and not a link to one."""
    try:
        status = place.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and not _is_link(status)


def _is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION


def list_folder(root: Path, budget: UploadBudget) -> list[Entry]:
    """The files under `root`, without going into clutter. Raises OSError if `root` itself cannot be listed."""
    entries = []
    pending = [("", _children(root, budget))]
    while pending:
        prefix, children = pending.pop()
        for child in children:
            path = checked_path(prefix + disk_name(child.name))
            if not is_real_folder(child):
                entries.append(disk_entry(child, path))
                continue
            try:
                pending.append((f"{path}/", _children(child, budget)))
            except OSError as error:
                entries.append(Entry(path, partial(open_on_disk, child), obstacle=f"unreadable ({error.strerror})"))
    return entries


def _children(folder: Path, budget: UploadBudget) -> list[Path]:
    names = []
    with os.scandir(folder) as listing:
        for child in listing:
            budget.list_entries(1)
            names.append(child.name)
    skipped = environment_parts(folder.name, names) | written_by_us(folder)
    return [folder / name for name in sorted(names) if name not in skipped and not is_clutter(name)]
