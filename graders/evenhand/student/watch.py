"""Waits for the student to save.

The folder is polled. Unlike the system's file events, that needs no fallback on a network drive or a shared machine.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from evenhand.errors import InputError
from evenhand.intake import plain_suffix
from evenhand.intake.folders import list_folder
from evenhand.intake.limits import LimitError, UploadBudget
from evenhand.student.workspace import loose_sources

_POLL_SECONDS = 0.05
_QUIET_SECONDS = 0.015  # an editor may take several steps to save one file

_Stamps = dict[str, tuple[int, int]]  # each file's size and time of change, by its path


def saves(root: Path, when_idle: Callable[[], None]) -> Iterator[None]:
    """Yield at once, and then whenever a source or data file under `root` is saved, added, moved or deleted."""
    stamps, checked = _stamps(root), None
    while root.is_dir():
        watched = {path: stamps.get(path) for path in _watched_paths(root)}
        if watched != checked:
            checked = watched
            yield
        while _stamps(root) == stamps and root.is_dir():
            when_idle()
            time.sleep(_POLL_SECONDS)
        time.sleep(_QUIET_SECONDS)
        stamps = _stamps(root)
    raise InputError(f"{root} is gone. Run `evenhand check --watch` again where your work is now.")


def _stamps(root: Path) -> _Stamps:
    with suppress(OSError, LimitError):  # the check reports these
        return {entry.path: (entry.size, entry.modified) for entry in list_folder(root, UploadBudget())}
    return {}


def _watched_paths(root: Path) -> list[str]:
    try:
        upload = loose_sources(root)
    except InputError:  # the check reports this
        return []
    code = "".join(file.text for file in upload.files).lower()
    # Notes that lie beside the work are data files too, so the code has to mention the name or its suffix.
    used = [file.path for file in upload.data_files if (plain_suffix(file.path) or file.name.lower()) in code]
    return [file.path for file in upload.files] + [path for path in used if not _is_our_output(root / path)]


def _is_our_output(path: Path) -> bool:
    """Whether our output is redirected to `path`. Watching it would make each check set off the next."""
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in (1, 2))
    return False
