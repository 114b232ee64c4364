"""Lists a folder on disk without leaving it, and without opening anything that could block."""

import os
import stat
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


def open_on_disk(path: str | Path) -> IO[bytes]:
    # The flags matter only if a link or a pipe has replaced the file since it was listed.
    careful = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | careful))


def list_folder(root: Path, budget: UploadBudget) -> list[Entry]:
    """The files under `root`, without going into clutter. Raises OSError if `root` itself cannot be listed."""
    entries = []
    pending = [("", _children(root, budget))]
    while pending:
        prefix, children = pending.pop()
        for child in children:
            path = checked_path(prefix + disk_name(child.name))
            entry = Entry(path, partial(open_on_disk, child.path))
            try:
                status = child.stat(follow_symlinks=False)
                if child.is_symlink() or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION:
                    entry.obstacle = LINK
                elif stat.S_ISDIR(status.st_mode):
                    pending.append((f"{path}/", _children(Path(child.path), budget)))
                    continue
                elif stat.S_ISREG(status.st_mode):
                    entry.size, entry.modified = status.st_size, status.st_mtime_ns
                else:
                    entry.obstacle = SPECIAL
            except OSError as error:
                entry.obstacle = f"unreadable ({error.strerror})"
            entries.append(entry)
    return entries


def _children(folder: Path, budget: UploadBudget) -> list[os.DirEntry[str]]:
    children = {}
    with os.scandir(folder) as listing:
        for child in listing:
            budget.list_entries(1)
            children[child.name] = child
    skipped = environment_parts(folder.name, children) | written_by_us(folder)
    return [child for name, child in sorted(children.items()) if name not in skipped and not is_clutter(name)]
