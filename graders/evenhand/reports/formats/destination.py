"""Tests, before any work is done, that an output file can be written."""

import os
from pathlib import Path

from evenhand.errors import InputError


def require_writable(path: Path) -> None:
    """Raise InputError if `path` could not be written. Nothing is made."""
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        raise InputError(f"Cannot write {path}: {folder} is not a folder. Choose another place.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write {path}: {folder} is read-only. Choose a place that you can write to.")
