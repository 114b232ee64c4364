"""Closes the course and the results to the separate user, for as long as student code may run."""

import fcntl
import os
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from evenhand.sandbox.linux import user
from evenhand.storage import cache_folder

_CACHED_CHECKS = ("suites", "courses")


@contextmanager
def closed(paths: Iterable[Path], out: Path | None, say: Callable[[str], None]) -> Iterator[None]:
    """Take other users' rights to each path away, say so, and give them back afterwards. `out` may not exist yet."""
    with ExitStack() as stack:
        wanted = [path.resolve() for path in paths if path.exists()]
        if out:
            _make(out.resolve(), stack)
            wanted.append(out.resolve())
        changed = []
        for path in filter(os.path.exists, wanted):
            was_open = user.is_open(path)
            with suppress(OSError):
                stack.enter_context(_closed(path))
            if user.is_open(path):
                say(f"Student code can read {path}, which cannot be closed to other users. Use a folder of your own.")
            elif was_open:
                changed.append(str(path))
        for name in _CACHED_CHECKS:
            with suppress(OSError):
                (cache_folder() / name).mkdir(exist_ok=True)
                (cache_folder() / name).chmod(stat.S_IRWXU)
        if changed:
            say(f"Landlock is missing, so these are closed to other users while grading lasts: {', '.join(changed)}")
        yield


def _make(folder: Path, stack: ExitStack) -> None:
    """Make a folder and its parents. Those that stay empty are removed again."""
    for part in [*reversed(folder.parents), folder]:
        with suppress(OSError):
            part.mkdir()
            stack.callback(_remove_if_empty, part)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _closed(path: Path) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)  # so that another run does not open it under this one
        mode = stat.S_IMODE(os.fstat(descriptor).st_mode)
        must_close = user.is_open(path) and not _is_shared(path, mode)
        if must_close:
            os.fchmod(descriptor, mode & ~stat.S_IRWXO)
        try:
            yield
        finally:
            if must_close:
                with suppress(OSError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    os.fchmod(descriptor, mode)
    finally:
        os.close(descriptor)


def _is_shared(path: Path, mode: int) -> bool:
    """Whether others need it, as they do /tmp or a folder that holds Python."""
    needed = (tempfile.gettempdir(), sys.base_prefix, "/var/cache")
    return bool(mode & stat.S_ISVTX) or any(Path(place).resolve().is_relative_to(path) for place in needed)
