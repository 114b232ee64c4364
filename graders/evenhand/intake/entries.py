"""The entries that a folder or an archive lists, and which of them are clutter."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import IO

from evenhand.intake.limits import MAX_PATH_LENGTH, LimitError, UploadBudget
from evenhand.intake.names import base_name, clean_path
from evenhand.storage import OUTPUT_MARKER

LINK = "a link, which is not followed"
SPECIAL = "not an ordinary file"

_CLUTTER = frozenset(
    {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".hg", ".svn", ".github"}
    | {".evenhand", OUTPUT_MARKER}
    | {"site-packages", "dist-packages", "node_modules", "__pycache__", ".tox", ".gradle", ".m2", ".mvn"}
    | {".idea", ".vscode", ".vs", ".settings", ".metadata", ".history", "nbproject", ".ipynb_checkpoints"}
    | {".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
)
_ENVIRONMENT_NAMES = ("venv", ".venv")
_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
# Only these are skipped, because students also make an environment in the very folder that holds their work.
_ENVIRONMENT_PARTS = frozenset(
    {"bin", "Scripts", "lib", "lib64", "Lib", "Library", "DLLs", "Tools", "include", "Include", "share", "etc", "man"}
    | set(_ENVIRONMENT_SIGNS)
)
_BUILD_FOLDER = re.compile(r"(?:.*?/)??(?:bin|target|build|out|dist|\.?venv)/", re.IGNORECASE)


class UnreadableError(Exception):
    """A file cannot be read. The message completes the sentence "The file is ..."."""


@dataclass(slots=True)
class Entry:
    """A file that has been listed, but not yet opened."""

    path: str
    open: Callable[[], IO[bytes]]
    size: int = 0  # as declared, so it may be false
    obstacle: str = ""  # why it must not be opened; completes "The file is ..."
    on_disk: bool = False  # then an archive can be read where it lies, and need not fit in memory
    modified: int = 0  # in nanoseconds, known only on disk


def is_clutter(name: str) -> bool:
    return name.startswith("._") or name.lower() in _CLUTTER


def environment_parts(folder: str, names: Iterable[str]) -> frozenset[str]:
    """The names to skip in `folder` if it is a virtual environment."""
    found = base_name(folder) in _ENVIRONMENT_NAMES or any(name in _ENVIRONMENT_SIGNS for name in names)
    return _ENVIRONMENT_PARTS if found else frozenset()


def build_folder(path: str) -> str:
    """The outermost folder on `path` that tools write to, or an empty string."""
    found = _BUILD_FOLDER.match(path)
    return found[0] if found else ""


def checked_path(path: str) -> str:
    """A clean path that is not empty. Raises LimitError if it is too long."""
    if len(path) > MAX_PATH_LENGTH:
        raise LimitError(f"holds a path of more than {MAX_PATH_LENGTH:,} characters")
    return clean_path(path) or "_"


def without_clutter(entries: list[Entry], budget: UploadBudget, read: Callable[[Entry], bytes]) -> list[Entry]:
    """An archive's entries, without clutter or Evenhand's output. `read` gives the content of an output marker."""
    environments: set[str] = set()
    output: set[str] = set()
    for entry in entries:
        folder, _, name = entry.path.rpartition("/")
        if name in _ENVIRONMENT_SIGNS:
            environments.add(folder)
        elif base_name(folder) in _ENVIRONMENT_SIGNS:
            environments.add(folder.rpartition("/")[0])
        elif name == OUTPUT_MARKER:
            listed = read(entry).decode("utf-8", "replace").splitlines()
            budget.list_entries(len(listed))
            output.update(clean_path(f"{folder}/{line}") for line in listed if clean_path(line))

    def is_skipped(folder: str, name: str) -> bool:
        in_environment = folder in environments or base_name(folder) in _ENVIRONMENT_NAMES
        path = f"{folder}/{name}" if folder else name
        return is_clutter(name) or path in output or (in_environment and name in _ENVIRONMENT_PARTS)

    @cache
    def is_in_skipped(folder: str) -> bool:
        budget.check_time()
        while folder:
            folder, _, name = folder.rpartition("/")
            if is_skipped(folder, name):
                return True
        return False

    def is_kept(entry: Entry) -> bool:
        folder, _, name = entry.path.rpartition("/")
        return not (is_in_skipped(folder) or is_skipped(folder, name))

    return list(filter(is_kept, entries))
