"""Running the real command, and making submissions for it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = [pytest.param("java", marks=pytest.mark.java), "python"]


def evenhand(*arguments, cwd, env=None):
    """`env` is laid over this process's environment, less what would make the command believe that it is in Actions."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
    return subprocess.run(
        [sys.executable, "-m", "evenhand", *map(str, arguments)],
        cwd=cwd,
        env=inherited | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def copy_reference(assignment, language, folder, edits=()):
    """A reference solution in `folder`. Each edit is a file's name, text that is in it once, and what replaces that."""
    shutil.copytree(ROOT / "reference" / assignment / language, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name, old, new in edits:
        [path] = folder.rglob(name)
        text = path.read_text("utf-8")
        assert text.count(old) == 1, f"{old!r} is in {name} {text.count(old)} times"
        path.write_text(text.replace(old, new), "utf-8")
    return folder


def lost(result):
    """The ids of the criteria that are short of full marks."""
    return {each.id for each in result.criteria if each.score != each.max_score}


def write(folder, files):
    """Fill `folder` from a mapping of paths to text or bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
