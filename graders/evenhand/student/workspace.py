"""Finds the student's work from wherever the command was typed, and reads it."""

import os
import shlex
import subprocess
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.errors import InputError
from evenhand.grading.identify import Submission, identify
from evenhand.intake import File, Upload, read_upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.matching.selection import Candidates
from evenhand.rubric.bundle import bundle_home, is_bundle
from evenhand.rubric.course import Assignment, Course, find_course
from evenhand.student.record import RECORD_FILE, Record, find_record

_HOW_TO_BEGIN = (
    "\nGo to the folder that holds your work, or begin with:\n  evenhand start ASSIGNMENT --language LANGUAGE"
)
_MOST_SUGGESTED = 5
_COURSE_FOLDERS = ("rubric/", "student_template/", "reference/")


@dataclass(frozen=True)
class Workspace:
    """Where a student's work is, and what it is graded against."""

    root: Path  # a folder, unless the student named an archive or a source file
    course: Course
    assignment: Assignment | None  # None where it has to be detected
    language: str | None
    started: bool  # `start` made it

    def read(self) -> Submission:
        """The work as it is now."""
        upload = loose_sources(self.root) if self.root.is_dir() else read_upload(self.root, SUFFIXES.values())
        if self.started and self.assignment and self.language:
            language = language_named(self.language)
            if not upload.sources(language.suffix):
                # Nothing written yet is where every assignment begins, so it is no error.
                selection = Candidates(upload, language).select(self.assignment.rubric)
                return self._in_other_language(upload) or Submission(upload, self.assignment, language, selection)
        elif not upload.files and self.root.is_dir():
            suffixes = " or ".join(SUFFIXES.values())
            raise InputError(f"There is no {suffixes} file in {self.root}.{_HOW_TO_BEGIN}")
        submission = identify(upload, self.course, self.assignment, self.language)
        return submission if submission.selection.found else self._in_other_language(upload) or submission

    def _in_other_language(self, upload: Upload) -> Submission | None:
        """The work, if the student has changed languages since `start`."""
        with suppress(InputError):
            if self.started and (submission := identify(upload, self.course, self.assignment, None)).selection.found:
                return submission
        return None


def loose_sources(folder: Path) -> Upload:
    """A folder's own sources. Those in an archive are an earlier state, and those in a dot-folder are a tool's."""
    upload = read_upload(folder, SUFFIXES.values())
    records = [path for path in upload.others if path.endswith(f"/{RECORD_FILE}") and (folder / path).is_file()]
    apart = [path.removesuffix(RECORD_FILE) for path in records]  # other assignments
    if Course(folder).assignments:  # the checks may lie beside the work
        apart += _COURSE_FOLDERS

    def own(files: tuple[File, ...]) -> tuple[File, ...]:
        loose = [file for file in files if not file.archives and "/." not in f"/{file.path}"]
        return tuple(file for file in loose if not file.path.startswith(tuple(apart)))

    return replace(upload, files=own(upload.files), data_files=own(upload.data_files))


def open_workspace(path: Path | None, assignment: str | None, language: str | None, course: Path | None) -> Workspace:
    """The work at or around `path`, by default the current folder. Whatever is given outranks what `start` stored."""
    if path and is_bundle(path):
        path, course = None, path
    if path and not path.exists():
        raise InputError(f"{path} does not exist.{_HOW_TO_BEGIN}")
    here = (path or Path()).resolve()
    if started := find_record(here):
        home, record = started
        found = find_course(course) if course else _course_of(record, home)
        chosen = found.assignment(assignment or record.assignment)
        is_source = here.suffix in SUFFIXES.values()
        root = home if here.is_dir() or is_source else here
        language = choose_language(chosen, language or record.language)
        return Workspace(root, found, chosen, language, started=root == home)
    if here.is_dir():
        _refuse_wrong_folder(here)
    found = find_course(course)
    only = found.assignments[0] if len(found.assignments) == 1 else None
    return Workspace(here, found, found.assignment(assignment) if assignment else only, language, started=False)


def choose_language(assignment: Assignment, language: str | None) -> str:
    """`language` if the rubric allows it, or else the rubric's only one."""
    allowed = assignment.rubric.languages
    if language is None and len(allowed) > 1:
        raise InputError(f"Choose a language: add {' or '.join(f'--language {name}' for name in allowed)}.")
    if language is not None and language not in allowed:
        raise InputError(f"{assignment.name} can be done in {' or '.join(allowed)}, not in '{language}'.")
    return language or allowed[0]


def holds_everything(folder: Path) -> bool:
    """Whether this is the home folder or one above it, which cannot be one assignment's."""
    home = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111, since Path.home raises where there is none
    return folder in (home, *home.parents)


def shown(path: Path) -> str:
    """A path as the student would type it here."""
    try:
        text = os.path.relpath(path)
    except ValueError:  # on another drive
        text = str(path)
    text = str(path.absolute()) if text.count("..") > 2 else text
    return shlex.quote(text) if os.name == "posix" else subprocess.list2cmdline([text])


def _course_of(record: Record, home: Path) -> Course:
    # A suite runs unconfined, so a submission that brings its own must not be run by merely being named.
    if record.bundle and not Path.cwd().resolve().is_relative_to(home) and not bundle_home(record.bundle).is_dir():
        raise InputError(
            f"{shown(home)} brings checks of its own, which would run with all your rights. If it is your folder, "
            "run this command inside it. For somebody else's work, use `evenhand grade`."
        )
    return record.course()


def _refuse_wrong_folder(folder: Path) -> None:
    has_sources = any(path.is_file() for suffix in SUFFIXES.values() for path in folder.glob(f"*{suffix}"))
    if has_sources and not holds_everything(folder):
        return
    below = sorted(path.parent for depth in ("*", "*/*") for path in folder.glob(f"{depth}/{RECORD_FILE}"))
    if below:
        commands = "".join(f"\n  cd {shown(work)}" for work in below[:_MOST_SUGGESTED])
        raise InputError(f"Your work is in another folder. Go there, and try again:{commands}")
    if holds_everything(folder):
        raise InputError(f"{folder} holds all your files, not one assignment.{_HOW_TO_BEGIN}")
    if Course(folder).assignments and (folder / "reference").is_dir():
        raise InputError(f"{folder} is a course, not a student's work.{_HOW_TO_BEGIN}")
