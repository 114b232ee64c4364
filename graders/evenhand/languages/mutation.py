"""Mutants: copies of a reference solution with one small mistake, in the same terms for every language."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from evenhand.intake import File

NEW_NAME = "Renamed"
NEW_PACKAGE = "elsewhere"
BAD_NAME = "Badly_Named"
BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "*", "&": "|", "|": "&", "^": "&", "<<": ">>", ">>": "<<"}
_NEGATIONS = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
OPERATORS = _ARITHMETIC | {f"{old}=": f"{new}=" for old, new in _ARITHMETIC.items()} | _NEGATIONS  # in every language


class Kind(StrEnum):
    """What a mutant changes."""

    OPERATOR = "changed operator"
    BOUND = "changed bound"
    CONSTANT = "changed constant"
    STRING = "changed string"
    CONDITION = "dropped condition"
    STATEMENT = "dropped statement"
    SUPER_CALL = "replaced super call"

    FIELD = "opened field"
    MEMBER = "removed member"
    CLASS_NAME = "renamed class"
    CLASS_ACCESS = "class made non-public"
    SUPERCLASS = "dropped superclass"
    PACKAGE = "changed package"
    FORBIDDEN = "forbidden name"
    ARCHIVE = "source left out of the archive"

    DOC_COMMENT = "dropped doc comment"
    NAMING = "name against the conventions"
    INDENTATION = "uneven indentation"
    IMPORTS = "unused import"


@dataclass(frozen=True)
class Edit:
    """A replacement in one file. Offsets count the bytes of its text in UTF-8, as both parsers do."""

    file: File
    start: int
    end: int
    new: str

    @property
    def old(self) -> str:
        return self.file.text.encode()[self.start : self.end].decode()

    @property
    def surroundings(self) -> tuple[bytes, bytes]:
        """The rest of its first line, and of its last."""
        data = self.file.text.encode()
        return data[: self.start].rpartition(b"\n")[2], data[self.end :].partition(b"\n")[0]

    def applied_to(self, data: bytes) -> bytes:
        before, after = self.surroundings
        if not self.new and not (before + after).strip():  # leave no blank line behind
            return data[: self.start - len(before)] + data[self.end + len(after) + 1 :]
        return data[: self.start] + self.new.encode() + data[self.end :]


@dataclass(frozen=True)
class Mutant:
    """One mistake, as the edits and file moves that make it."""

    kind: Kind
    within: str  # a class or a module, or a member of one: "Deck.shuffle"
    edits: tuple[Edit, ...] = ()  # the mistake, then whatever keeps the rest of the code in step with it
    moves: tuple[tuple[File, File], ...] = ()  # a file, and the same in another place

    def applied_to(self, file: File) -> File:
        data = file.text.encode()
        for edit in sorted((edit for edit in self.edits if edit.file == file), key=lambda edit: -edit.start):
            data = edit.applied_to(data)
        return replace(dict(self.moves).get(file, file), data=data)


def renaming(files: Sequence[File], old: str, new: str) -> tuple[Edit, ...]:
    word = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(old.encode()))
    return tuple(Edit(file, *found.span(), new) for file in files for found in word.finditer(file.text.encode()))


def moving(file: File, old: str, new: str) -> tuple[File, File]:
    """The file, and the same with the last `old` of its path replaced."""
    return file, replace(file, path=new.join(file.path.rsplit(old, 1)))


def neighbours(number: int | float) -> Iterator[str]:
    return (f"{round(number + step, 9)}" for step in (1, -1))


def misspelt(content: str) -> str:
    """The inside of a string literal, with another first character. An escape counts as one."""
    first = re.match(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|N\{.*?\}|[0-7]{1,3}|.)|.|", content, re.DOTALL)
    assert first
    return ("Z" if first[0] in ("x", "X") else "X") + content[first.end() :]
