"""An upload once it is unpacked: plain data, which can be sent to another process."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from evenhand.intake.archives import ARCHIVE_SUFFIXES
from evenhand.intake.entries import build_folder
from evenhand.intake.names import base_name, plain_suffix, split_copy
from evenhand.intake.text import decode_text

MAX_OTHERS = 1_000
_MAX_NAMED = 5


@dataclass(frozen=True)
class File:
    """A source file, or a data file."""

    path: str  # POSIX and relative, inside its innermost archive
    data: bytes
    archives: tuple[str, ...] = ()  # the paths of the archives that held it, outermost first

    @cached_property
    def text(self) -> str:
        return decode_text(self.data)

    @property
    def name(self) -> str:
        return base_name(self.path)

    @property
    def plain_name(self) -> str:
        """The name without what browsers and LMSs add: `Card (1).JAVA.txt` is `Card.java`."""
        return split_copy(self.name)[0]

    @property
    def stem(self) -> str:
        """The plain name without its suffix."""
        return PurePosixPath(self.plain_name).stem

    @property
    def copy_number(self) -> int:
        """The 1 of `Card-1.java` or `Card (1).java`, else 0."""
        return split_copy(self.name)[1]

    @property
    def in_build_folder(self) -> bool:
        """Whether it lies under `bin`, `target` or the like, where a copy is likely to be stale."""
        return bool(build_folder(self.path))


@dataclass(frozen=True)
class Upload:
    """What one student handed in."""

    name: str
    files: tuple[File, ...]  # sorted by archives, then by path
    others: tuple[str, ...] = ()  # the paths of everything else, except archives that held sources
    notes: tuple[str, ...] = ()  # sentences for the student about what could not be read, or was set aside
    flattened: bool = False  # an LMS dropped the folders
    obstacles: tuple[tuple[str, str], ...] = ()  # the notes as data: a path, and what it is
    data_files: tuple[File, ...] = ()  # those of the `others` that a program may read, sorted like `files`

    @cached_property
    def digest(self) -> str:
        """Changes with the sources' paths, archives or content. Without sources, it follows what was found."""
        parts = [(file.archives, file.path, hashlib.sha256(file.data).hexdigest()) for file in self.files]
        return hashlib.sha256(ascii(parts or self.describe()).encode()).hexdigest()

    @property
    def data_digest(self) -> str:
        """Changes with the data files. They are no part of `digest`, to which stored adjustments are tied."""
        parts = [(file.archives, file.path, hashlib.sha256(file.data).hexdigest()) for file in self.data_files]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def sources(self, suffix: str) -> list[File]:
        """The files of one language."""
        return [file for file in self.files if file.plain_name.endswith(suffix)]

    def describe(self) -> str:
        """What was found, as a phrase: "4 compiled .class files and report.pdf"."""
        explained = dict(self.obstacles)
        paths = [file.path for file in self.files] + [path for path in self.others if path not in explained]
        paths = list(filter(_is_telling, paths)) or ([] if explained else paths)
        at_least = "at least " if len(self.others) >= MAX_OTHERS else ""
        phrases = []
        for suffix in (".class", ".pyc"):
            if count := sum(plain_suffix(path) == suffix for path in paths):
                phrases.append(at_least + _count(count, f"compiled {suffix} file"))
                paths = [path for path in paths if plain_suffix(path) != suffix]
        names = list(dict.fromkeys(map(base_name, paths)))  # an archive may lie beside the files that it holds
        phrases += names[:_MAX_NAMED]
        if names[_MAX_NAMED:]:
            phrases.append(at_least + _count(sum(base_name(path) not in phrases for path in paths), "other file"))
        clauses = [f"{path}, {what}" for path, what in self.obstacles[:_MAX_NAMED]]
        if phrases:
            clauses.insert(0, " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]])))
        return "; ".join(clauses) or "no files"


def _is_telling(path: str) -> bool:
    """Tools' own files tell a student nothing, and an archive that was opened is described by what it held."""
    return not (plain_suffix(path) in ARCHIVE_SUFFIXES or base_name(path).startswith(".") or "META-INF/" in path)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
