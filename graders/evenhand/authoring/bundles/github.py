"""A starter repository, whose workflow grades each push."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from evenhand.authoring.bundles.renderer import fill, libraries
from evenhand.authoring.bundles.students import student_bundle
from evenhand.authoring.bundles.wheel import WHEEL_NAME, own_wheel
from evenhand.errors import InputError
from evenhand.rubric.course import Assignment
from evenhand.storage import OUTPUT_MARKER, write_atomically

HOME = ".github/evenhand"
WORKFLOW = ".github/workflows/grade.yml"
_CHECKS = "checks.zip"


def starter_files(assignment: Assignment, language: str, fail_under: float | None) -> dict[str, bytes]:
    template = assignment.starter(language)
    flags = ["--course", f"{HOME}/{_CHECKS}", "--assignment", assignment.name, "--language", language, "--as-packed"]
    if fail_under is not None:
        flags += ["--fail-under", f"{fail_under:g}"]
    values = {
        "title": assignment.rubric.title,
        "language": language,
        "wheel": f"{HOME}/{WHEEL_NAME}",
        "flags": shlex.join(flags),
        "libraries": libraries(assignment) if language == "python" else None,
        "task": next((name for name in template if name.lower().startswith("task.")), None),
    }
    return {
        # Intake skips what this lists, so Evenhand's own sources are never taken for the student's.
        f"{HOME}/{OUTPUT_MARKER}": f"{_CHECKS}\n{WHEEL_NAME}\n".encode(),
        f"{HOME}/{_CHECKS}": student_bundle(assignment),
        f"{HOME}/{WHEEL_NAME}": own_wheel(assignment),
        WORKFLOW: fill("grade.yml", **values),
        ".gitignore": fill("gitignore"),
        "EVENHAND.md" if "readme.md" in map(str.lower, template) else "README.md": fill("README.md", **values),
        **template,
    }


def write_starter(files: Mapping[str, bytes], folder: Path, generated: str) -> list[str]:
    """Returns the files that were kept as they are. In an earlier starter, `generated` is renewed with the checks."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    there = [name for name in files if os.path.lexists(folder / name)]
    if there and f"{HOME}/{OUTPUT_MARKER}" not in there:
        raise InputError(f"{folder / there[0]} was not written by Evenhand. Move it, or choose another --out.")
    kept = [name for name in there if not name.startswith(HOME) and name not in (WORKFLOW, generated)]
    for name in files:
        if name not in kept:
            write_atomically(folder / name, files[name])
    for earlier in (folder / HOME).glob("evenhand-*.whl"):
        if earlier.name != WHEEL_NAME:
            earlier.unlink()
    return [name for name in kept if not (folder / name).is_file() or (folder / name).read_bytes() != files[name]]
