"""Waiting for the student to save."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from evenhand.errors import InputError
from evenhand.intake import File, plain_suffix
from evenhand.student.workspace import loose_sources

_QUIET_MS = 15  # an editor may take several steps to save one file
_LOOK_UP_MS = 300


def saves(root: Path, when_idle: Callable[[], None]) -> Iterator[None]:
    """Yield at once, and then whenever a source or data file under `root` is saved, added, moved or deleted."""
    seen = _sources(root)
    yield
    for turn, events in enumerate(_events(root)):
        if not root.is_dir():
            raise InputError(f"{root} is gone. Run `evenhand check --watch` again where your work is now.")
        # The watcher was not there yet during the first check, so its first turn looks even without an event.
        if turn and not events:
            when_idle()
            continue
        before, seen = seen, _sources(root)
        is_saved = seen is not None and any(root / file.path in events for file in seen)
        if is_saved or before != seen:
            yield


def _sources(root: Path) -> list[File] | None:
    try:
        upload = loose_sources(root)
    except InputError:  # which the check will meet too, and tell
        return None
    code = "".join(file.text for file in upload.files).lower()
    # Notes that lie beside the work are data files too, so the code has to mention the name or its suffix.
    used = [file for file in upload.data_files if (plain_suffix(file.path) or file.name.lower()) in code]
    return [*upload.files, *(file for file in used if not _is_our_output(root / file.path))]


def _is_our_output(path: Path) -> bool:
    """Where the output goes to a file beside the work, each check would else set off the next."""
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in (1, 2))
    return False


def _events(root: Path, polling: bool | None = None) -> Iterator[set[Path]]:
    try:
        for changes in watchfiles.watch(
            root,
            watch_filter=None,
            step=_QUIET_MS,
            rust_timeout=_LOOK_UP_MS,
            yield_on_timeout=True,
            force_polling=polling,
            ignore_permission_denied=True,
        ):
            yield {Path(path) for _, path in changes}
    except (OSError, RuntimeError) as error:
        if polling:
            raise InputError(f"Cannot watch {root}: {error}. Run `evenhand check` after each save instead.") from error
        yield {root}
        yield from _events(root, polling=True)  # a shared machine runs out of watches
