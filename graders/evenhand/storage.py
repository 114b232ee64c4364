"""Writes output files safely, and finds the cache folder."""

import atexit
import marshal
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType

from platformdirs import user_cache_path

from evenhand.errors import InputError

# This file lists what Evenhand wrote in a folder: those names may be overwritten, and intake skips them.
OUTPUT_MARKER = ".evenhand-output"
MAX_MARKER_BYTES = 100_000
RESULT = "result.json"
REPORT = "report.html"

_BYTECODE_HEADER = 16


def write_atomically(path: Path, content: str | bytes, *, durably: bool = False) -> None:
    """Write `path` so that a reader, or a crash, meets either the old file or the whole new one.

    `durably` is for a file that cannot be made again: the call returns only once the disk has it. A link to that
    file, and its permissions, stay.
    """
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path = path.resolve() if durably else path
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as stream:
                stream.write(data)
                if durably:
                    stream.flush()
                    os.fsync(stream.fileno())
                    with suppress(OSError):
                        shutil.copymode(path, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        advice = "If it is open in another program, close it." if durably else "Choose a place that you can write to."
        raise InputError(f"Cannot write {path}: {error.strerror}. {advice}") from error
    if durably:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def require_writable(path: Path) -> None:
    """Raise InputError if `path` could not be written. Nothing is made."""
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        raise InputError(f"Cannot write {path}: {folder} is not a folder. Choose another place.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write {path}: {folder} is read-only. Choose a place that you can write to.")


def claim_output(folder: Path, names: list[str]) -> None:
    """Make sure that writing `names` into `folder` overwrites nothing but Evenhand's own files."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    marker = folder / OUTPUT_MARKER
    ours = set(marker.read_text("utf-8", "replace").splitlines()) if marker.is_file() else set()
    for name in names:
        if name not in ours and (folder / name).exists():
            raise InputError(f"{folder / name} was not written by Evenhand. Move it, or choose another --out.")
    if not ours.issuperset(names):
        write_atomically(marker, "".join(f"{name}\n" for name in sorted({*ours, *names})))


def written_by_us(folder: Path) -> set[str]:
    """The names in `folder` that are Evenhand's output. A student may have made the marker, so it is checked."""
    marker = folder / OUTPUT_MARKER
    with suppress(OSError):
        if marker.is_file() and not marker.is_symlink() and marker.stat().st_size <= MAX_MARKER_BYTES:
            return {OUTPUT_MARKER, *marker.read_text("utf-8", "replace").splitlines()}
    return set()


def cache_folder() -> Path:
    """The user's cache or, where the home folder is read-only, a private temporary one."""
    folder = Path(os.environ.get("EVENHAND_CACHE") or user_cache_path("evenhand"))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if folder.is_dir() and os.access(folder, os.W_OK) else _temporary_cache()


def discard_damaged_bytecode() -> bool:
    """Remove each compiled module in the cache that Python cannot read, and say whether there was one."""
    found = False
    for path in (cache_folder() / "suites").rglob(f"*.{sys.implementation.cache_tag}*.pyc"):
        try:
            is_whole = isinstance(marshal.loads(path.read_bytes()[_BYTECODE_HEADER:]), CodeType)
        except (OSError, EOFError, ValueError, TypeError, SystemError):
            is_whole = False
        if not is_whole:
            with suppress(OSError):
                path.unlink()
                found = True
    return found


@cache
def _temporary_cache() -> Path:
    """No library offers a private temporary folder that lasts, and a new one would rebuild the Java agent each run."""
    if hasattr(os, "getuid"):
        folder = Path(tempfile.gettempdir(), f"evenhand-cache-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        # We run what is cached, so nobody else may be able to plant it.
        if status.st_uid == os.getuid() and not status.st_mode & 0o077:
            return folder
    folder = Path(tempfile.mkdtemp(prefix="evenhand-cache-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
