"""A course: a folder with `rubric/`, `student_template/` and perhaps `reference/`."""

import difflib
import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.errors import InputError, RubricError
from evenhand.rubric.bundle import MAX_BUNDLE_BYTES, unpack_bundle
from evenhand.storage import written_by_us

if TYPE_CHECKING:
    from evenhand.rubric.model import Rubric

RUBRIC_FILE = "rubric.toml"
HIDDEN = "hidden"

_LITTER = ("__pycache__", ".class", ".pyc", "~", ".bak", ".orig", ".rej", ".swp", "#")


def files_under(folder: Path) -> dict[str, Path]:
    """The files of a course's folder by relative path, without what tools leave behind."""
    found: list[Path] = []
    for place, folders, files in os.walk(folder):
        here = Path(place)
        output = written_by_us(here)
        for names in folders, files:  # changed in place, so that the walk leaves those folders out
            names[:] = [name for name in names if not (name in output or name[0] == "." or name.endswith(_LITTER))]
        found += filter(Path.is_file, map(here.joinpath, files))
    return {path.relative_to(folder).as_posix(): path for path in sorted(found)}


def _is_jar(path: Path, language: str) -> bool:
    return language == "java" and path.suffix.lower() == ".jar"


@dataclass(frozen=True)
class Assignment:
    """One assignment of a course: its rubric, suite, starter code and references."""

    folder: Path  # rubric/<name>

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def course(self) -> "Course":
        return Course(self.folder.parents[1])

    @cached_property
    def rubric(self) -> "Rubric":
        from evenhand.rubric.loader import load_rubric  # here, since pydantic is slow to import

        return load_rubric(self.folder / RUBRIC_FILE)

    def template(self, language: str) -> Path:
        return self.course.folder / "student_template" / self.name / language

    def starter(self, language: str) -> dict[str, bytes]:
        """The files that students begin with."""
        return {name: path.read_bytes() for name, path in files_under(self.template(language)).items()}

    def task(self, language: str) -> str | None:
        """The name of the starter file that says what to write."""
        return next((name for name in files_under(self.template(language)) if name.lower().startswith("task.")), None)

    def reference(self, language: str) -> Path:
        return self.course.folder / "reference" / self.name / language

    def supplied(self, language: str, *, hidden: bool = False) -> dict[str, str]:
        """The instructor's sources that are built beside every submission. With `hidden`, those in hidden/."""
        sources = {}
        for name, path in files_under(self.sources_folder(language, hidden=hidden)).items():
            try:
                if not _is_jar(path, language):
                    sources[name] = path.read_text("utf-8-sig")
            except UnicodeDecodeError:
                raise RubricError(
                    f"{path} is not UTF-8 text. That folder takes only source files, saved as UTF-8, and Java's JARs."
                ) from None
        return sources

    def jars(self, language: str, *, hidden: bool = False) -> tuple[Path, ...]:
        """The JARs that lie beside those sources."""
        paths = files_under(self.sources_folder(language, hidden=hidden)).values()
        return tuple(path for path in paths if _is_jar(path, language))

    def sources_folder(self, language: str, *, hidden: bool = False) -> Path:
        return self.folder / HIDDEN / language if hidden else self.folder / language

    @property
    def data(self) -> Path | None:
        """The folder of files that a submission may read."""
        return self.folder / "data" if (self.folder / "data").is_dir() else None

    def files(self) -> dict[str, Path]:
        """All that grading reads, by its path in the course: the rubric's folder, and the starter code."""
        folders = [f"rubric/{self.name}", f"student_template/{self.name}"]
        return {
            f"{folder}/{name}": path
            for folder in folders
            for name, path in files_under(self.course.folder / folder).items()
        }

    def digest(self) -> str:
        """Changes whenever the rubric, the suite or the starter does."""
        contents = [(name, path.read_bytes()) for name, path in self.files().items()]
        return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Course:
    """A folder of assignments."""

    folder: Path

    @property
    def assignments(self) -> list[Assignment]:
        return [Assignment(path.parent) for path in sorted(self.folder.glob(f"rubric/*/{RUBRIC_FILE}"))]

    def assignment(self, name: str) -> Assignment:
        known = {assignment.name.lower(): assignment for assignment in self.assignments}
        if name.lower() in known:
            return known[name.lower()]
        nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.5)
        guess = f" Did you mean '{known[nearest[0]].name}'?" if nearest else ""
        names = ", ".join(assignment.name for assignment in known.values())
        raise InputError(f"There is no assignment '{name}'.{guess} This course has: {names}.")


def bundled_course() -> Course:
    """The course that comes with Evenhand."""
    package = Path(__file__).resolve().parents[1]
    # A wheel carries the course inside the package; a checkout has it at the top.
    return Course(package / "course" if (package / "course").is_dir() else package.parents[1])


def enclosing_course(folder: Path) -> Course | None:
    """The nearest course at or above `folder`."""
    courses = (Course(parent) for parent in (folder, *folder.parents))
    return next((course for course in courses if course.assignments), None)


def find_course(folder: Path | None = None) -> Course:
    """The course in a folder or a bundle; by default the one that the current folder lies in, else the bundled one."""
    if folder is None:
        return enclosing_course(Path.cwd()) or bundled_course()
    if not folder.exists():
        raise InputError(f"{folder} is not a course: there is no such folder or file.")
    course = Course(unpack_bundle(_read(folder), str(folder)) if folder.is_file() else folder.resolve())
    if not course.assignments:
        raise InputError(f"{folder} is not a course: it has no rubric/<assignment>/{RUBRIC_FILE}.")
    return course


def _read(bundle: Path) -> bytes:
    try:
        with bundle.open("rb") as stream:
            return stream.read(MAX_BUNDLE_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read {bundle}: {error.strerror}. Check its permissions.") from error
