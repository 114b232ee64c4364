"""Writes an assignment's template into a folder, beside whatever is there already."""

from pathlib import Path
from typing import NamedTuple

from evenhand.errors import InputError
from evenhand.intake import File
from evenhand.languages import language_named
from evenhand.rubric.bundle import unpack_bundle
from evenhand.rubric.course import Assignment
from evenhand.storage import write_atomically
from evenhand.student.record import RECORD_FILE, Record, find_record, read_record
from evenhand.student.workspace import choose_language, holds_everything, loose_sources, shown


class Start(NamedTuple):
    """What `start` did."""

    folder: Path
    language: str
    written: list[str]
    kept: list[str]  # starter files for which the student has something already


def start_work(assignment: Assignment, folder: Path | None, language: str | None, bundle: bytes | None) -> Start:
    """Add the missing starter files to `folder`. `bundle` is the course, unless Evenhand carries it."""
    folder = folder or _default_folder(assignment)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{shown(folder)} is a file. Name a folder: evenhand start {assignment.name} DIR")
    if holds_everything(folder.resolve()):
        raise InputError(f"{folder.resolve()} holds all your files. Leave DIR out, and a new folder is made.")
    earlier = read_record(folder)
    if earlier and (earlier.assignment, earlier.language) != (assignment.name, language or earlier.language):
        raise InputError(
            f"{shown(folder)} holds your work on {earlier.assignment} in {earlier.language}. "
            "Name another folder after the assignment."
        )
    language = choose_language(assignment, earlier.language if earlier else language)
    starters = assignment.starter(language)
    kept = _already_there(starters, folder, language)
    written = [name for name in starters if name not in kept]
    if bundle:
        unpack_bundle(bundle, assignment.name)  # `check` trusts a course that is in the cache already
    write_atomically(folder / RECORD_FILE, Record(assignment.name, language, bundle).to_bytes())
    for name in written:
        write_atomically(folder / name, starters[name])
    return Start(folder, language, written, kept)


def _default_folder(assignment: Assignment) -> Path:
    """A new folder, unless the command was typed inside work on the same assignment."""
    if started := find_record(Path.cwd()):
        folder, record = started
        return folder if record.assignment == assignment.name else folder.parent / assignment.name
    return Path(assignment.name)


def _already_there(starters: dict[str, bytes], folder: Path, language_name: str) -> list[str]:
    """The starters whose file or class the student has. A second copy of a class might be graded instead."""
    if not folder.exists():
        return []
    language = language_named(language_name)

    def names(file: File) -> set[str]:
        if not file.plain_name.endswith(language.suffix):
            return set()
        return {*language.survey(file).declares, file.plain_name.lower().replace("_", "")}

    # Several starters may be an empty `__init__.py`, so having one does not mean having the others.
    own = [file for file in loose_sources(folder).files if file.path not in starters or language.survey(file).declares]
    taken = {name for file in own for name in names(file)}
    return [
        name
        for name, content in starters.items()
        if (folder / name).exists() or (folder / name).is_symlink() or names(File(name, content)) & taken
    ]
