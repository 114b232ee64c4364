"""A starter repository, whose workflow grades each push."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from evenhand.authoring.bundles.students import student_bundle
from evenhand.authoring.bundles.wheel import WHEEL_NAME, own_wheel
from evenhand.authoring.renderer import render
from evenhand.errors import InputError
from evenhand.grading.supplied import requirements_of
from evenhand.rubric.course import Assignment
from evenhand.storage import OUTPUT_MARKER, write_atomically

COMMENT = b"A starter repository, written by Evenhand"
WORKFLOW = ".github/workflows/grade.yml"
_HOME = ".github/evenhand"
_CHECKS = "checks.zip"


def repository_files(assignment: Assignment, language: str, fail_under: float | None) -> dict[str, bytes]:
    """Each file's content, by its path in the repository."""
    starter = assignment.starter(language)
    flags = ["--course", f"{_HOME}/{_CHECKS}", "--assignment", assignment.name, "--language", language, "--as-packed"]
    if fail_under is not None:
        flags += ["--fail-under", f"{fail_under:g}"]
    values = {
        "title": assignment.rubric.title,
        "language": language,
        "wheel": f"{_HOME}/{WHEEL_NAME}",
        "flags": shlex.join(flags),
        "libraries": requirements_of(assignment) if language == "python" else [],
        "task": assignment.task(language),
    }
    return {
        # Intake skips what this lists, so Evenhand's own sources are never taken for the student's.
        f"{_HOME}/{OUTPUT_MARKER}": f"{_CHECKS}\n{WHEEL_NAME}\n".encode(),
        f"{_HOME}/{_CHECKS}": student_bundle(assignment),
        f"{_HOME}/{WHEEL_NAME}": own_wheel(assignment),
        WORKFLOW: render("grade.yml", **values),
        ".gitignore": render("gitignore"),
        "EVENHAND.md" if "readme.md" in map(str.lower, starter) else "README.md": render("README.md", **values),
        **starter,
    }


def write_repository(files: Mapping[str, bytes], folder: Path, record: str) -> list[str]:
    """Write a new repository, or renew the checks and `record` in an earlier one. Return the edited files kept."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    there = [name for name in files if os.path.lexists(folder / name)]
    if there and f"{_HOME}/{OUTPUT_MARKER}" not in there:
        raise InputError(f"{folder / there[0]} was not written by Evenhand. Move it, or choose another --out.")
    kept = [name for name in there if not name.startswith(_HOME) and name not in (WORKFLOW, record)]
    for name in files:
        if name not in kept:
            write_atomically(folder / name, files[name])
    for earlier in (folder / _HOME).glob("evenhand-*.whl"):
        if earlier.name != WHEEL_NAME:
            earlier.unlink()
    return [name for name in kept if not (folder / name).is_file() or (folder / name).read_bytes() != files[name]]
