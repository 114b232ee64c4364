"""A course: a folder with `rubric/`, `student_template/` and perhaps `reference/`, or a students' bundle of one."""

import difflib
import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from evenhand.errors import InputError
from evenhand.storage import cache_folder, write_atomically, written_by_us

if TYPE_CHECKING:
    from evenhand.rubric.model import Rubric

RUBRIC_FILE = "rubric.toml"
HIDDEN = "hidden"
BUNDLE_MANIFEST = "evenhand-bundle.json"
BUNDLE_SCHEMA = 1

_MAX_BUNDLE_BYTES = 250_000_000
_LEFT_BY_TOOLS = ("__pycache__", ".class", ".pyc", "~", ".bak", ".orig", ".rej", ".swp", "#")


def files_under(folder: Path) -> dict[str, Path]:
    """The files of a course's folder by relative path, without what tools leave behind."""
    paths = sorted(folder.rglob("*"))
    output = {each / name for each in (folder, *filter(Path.is_dir, paths)) for name in written_by_us(each)}
    return {
        path.relative_to(folder).as_posix(): path
        for path in paths
        if path.is_file() and output.isdisjoint((path, *path.parents))
        if not any(part.startswith(".") or part.endswith(_LEFT_BY_TOOLS) for part in path.relative_to(folder).parts)
    }


@dataclass(frozen=True)
class Assignment:
    folder: Path  # rubric/<name>

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def rubric(self) -> "Rubric":
        from evenhand.rubric.loading import load_rubric

        return load_rubric(self.folder / RUBRIC_FILE)

    def template(self, language: str) -> Path:
        return self.folder.parents[1] / "student_template" / self.name / language

    def reference(self, language: str) -> Path:
        return self.folder.parents[1] / "reference" / self.name / language

    def supplied(self, language: str) -> dict[str, str]:
        """The sources that the rubric builds beside every submission."""
        return {name: path.read_text("utf-8-sig") for name, path in files_under(self.folder / language).items()}

    @property
    def data(self) -> Path | None:
        """The folder of files that a submission may read."""
        return self.folder / "data" if (self.folder / "data").is_dir() else None

    def digest(self) -> str:
        """Changes whenever the rubric or the suite does."""
        return digest_of(self.folder)


def digest_of(folder: Path) -> str:
    contents = [(name, path.read_bytes()) for name, path in files_under(folder).items()]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Course:
    folder: Path

    @property
    def assignments(self) -> list[Assignment]:
        return [Assignment(path.parent) for path in sorted(self.folder.glob(f"rubric/*/{RUBRIC_FILE}"))]

    def assignment(self, name: str) -> Assignment:
        known = {each.name.lower(): each for each in self.assignments}
        if name.lower() in known:
            return known[name.lower()]
        nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.5)
        guess = f" Did you mean '{known[nearest[0]].name}'?" if nearest else ""
        names = ", ".join(each.name for each in known.values())
        raise InputError(f"There is no assignment '{name}'.{guess} This course has: {names}.")


def bundled_course() -> Course:
    package = Path(__file__).resolve().parents[1]
    # A wheel carries the course inside the package; a checkout has it at the top.
    return Course(package / "course" if (package / "course").is_dir() else package.parents[1])


def enclosing_course(folder: Path) -> Course | None:
    courses = (Course(each) for each in (folder, *folder.parents))
    return next((course for course in courses if course.assignments), None)


def find_course(folder: Path | None = None) -> Course:
    """The course in a folder or a bundle; by default the one that the current folder lies in, else the bundled one."""
    if folder is None:
        return enclosing_course(Path.cwd()) or bundled_course()
    if not folder.exists():
        raise InputError(f"{folder} is not a course: there is no such folder or file.")
    course = open_bundle(_read_bundle(folder), str(folder)) if folder.is_file() else Course(folder.resolve())
    if not course.assignments:
        raise InputError(f"{folder} is not a course: it has no rubric/<assignment>/{RUBRIC_FILE}.")
    return course


def is_bundle(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return BUNDLE_MANIFEST in archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def bundle_home(bundle: bytes) -> Path:
    """Where a bundle is unpacked, since pytest needs real files."""
    return cache_folder().resolve() / "courses" / hashlib.sha256(bundle).hexdigest()[:24]


def open_bundle(bundle: bytes, label: str) -> Course:
    """The course in a students' bundle. `label` names the bundle in errors."""
    try:
        files = _unzip(bundle, label)
    except (ValueError, LookupError, TypeError, RuntimeError, EOFError, OSError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{label} is not a bundle for students, or it is damaged. Download it again, or ask your instructor for "
            "the file that `evenhand bundle --for students` makes."
        ) from None
    home = bundle_home(bundle)
    for name, content in files.items():
        if not (home / name).is_file() or (home / name).read_bytes() != content:
            write_atomically(home / name, content)
    return Course(home)


def _read_bundle(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(_MAX_BUNDLE_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error


def _unzip(bundle: bytes, label: str) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        members = [each for each in archive.infolist() if not each.is_dir()]
        if sum(each.file_size for each in members) > _MAX_BUNDLE_BYTES:
            raise InputError(f"{label} holds more than {_MAX_BUNDLE_BYTES // 1_000_000} MB, too much for a bundle.")
        if json.loads(archive.read(BUNDLE_MANIFEST))["schema"] > BUNDLE_SCHEMA:
            raise InputError(f"{label} was made by a newer Evenhand. Ask your instructor for that version.")
        for name in (each.filename for each in members):
            if name.startswith("/") or ".." in PurePosixPath(name).parts or "\\" in name or ":" in name[:2]:
                raise ValueError(name)
        return {each.filename: archive.read(each) for each in members}
