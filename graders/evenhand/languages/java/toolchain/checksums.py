"""Keeps checksums of the files in a cached build, so that a damaged one is built again."""

import zlib
from contextlib import suppress
from pathlib import Path

_NAME = "ready"
_ALWAYS_READ_BYTES = 1_000_000


def publish(file: Path, built: Path) -> None:
    """Move `file` into the build. It is entered first, so workers that build at once accept each other's files."""
    _enter(built, _entry(file))
    with suppress(PermissionError):  # on Windows, another worker's copy may be in use already
        file.replace(built / file.name)


def do_without(name: str, built: Path) -> None:
    """Record that this machine cannot make a file, so that its absence is no damage."""
    _enter(built, f"{name} absent")
    (built / name).unlink(missing_ok=True)


def is_whole(file: Path) -> bool:
    """Whether a file of a build is as it was published, or is known to be absent."""
    checksums = file.with_name(_NAME)
    try:
        entries = checksums.read_text("ascii", "replace").splitlines()
        if not file.exists():
            return f"{file.name} absent" in entries
        status = file.stat()
        # Reading a large file would slow every start, so its size will do until somebody writes to it.
        if status.st_size > _ALWAYS_READ_BYTES and status.st_mtime_ns <= checksums.stat().st_mtime_ns:
            return any(entry.startswith(f"{file.name} {status.st_size} ") for entry in entries)
        return _entry(file) in entries
    except OSError:
        return False


def _entry(file: Path) -> str:
    content = file.read_bytes()
    return f"{file.name} {len(content)} {zlib.crc32(content):08x}"


def _enter(built: Path, entry: str) -> None:
    with (built / _NAME).open("a", encoding="ascii") as checksums:
        checksums.write(f"\n{entry}\n")
