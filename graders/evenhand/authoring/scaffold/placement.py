"""Putting a new assignment into a course, without overwriting anything."""

import re
from collections.abc import Mapping
from pathlib import Path

import evenhand
from evenhand.errors import InputError
from evenhand.rubric.course import RUBRIC_FILE, Course, bundled_course, enclosing_course
from evenhand.storage import write_atomically

_PARTS = ("rubric", "reference", "student_template")


def require_room(folder: Path, name: str) -> None:
    """Raise InputError unless an assignment of this name can be added to the course in `folder`."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name):
        raise InputError(
            f"'{name}' cannot name an assignment. Use up to 60 letters, digits, '_' and '-', as in bank-account."
        )
    if folder == bundled_course().folder or folder.is_relative_to(Path(evenhand.__file__).resolve().parent):
        raise InputError(
            f"{folder} belongs to Evenhand itself. Make a folder for your own course, and run the command there."
        )
    if (course := enclosing_course(folder)) and any(folder.is_relative_to(course.folder / part) for part in _PARTS):
        raise InputError(f"{folder} lies inside a course. Run the command at its top, in {course.folder}.")
    for assignment in Course(folder).assignments:
        if assignment.name.lower() == name.lower():
            raise InputError(f"This course has an assignment '{assignment.name}' already. Choose another name.")


def place(files: Mapping[str, bytes], folder: Path) -> list[str]:
    """Write those of `files` that are not there yet, and give their names."""
    for name, content in files.items():
        path = folder / name
        if path.is_symlink() or (path.exists() and not (path.is_file() and path.read_bytes() == content)):
            raise InputError(f"{path} is there already, so nothing was written. Move it, or choose another name.")
        if blocker := next(filter(Path.is_file, path.parents), None):
            raise InputError(f"{blocker} is a file, where the course needs a folder. Move it, or work elsewhere.")
    missing = [name for name in files if not (folder / name).exists()]
    # The rubric goes last: without it there is no assignment, so a run that was cut short can be made again.
    for name in sorted(missing, key=lambda name: name.endswith(RUBRIC_FILE)):
        write_atomically(folder / name, files[name])
    return sorted(missing)
