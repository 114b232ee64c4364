"""What is compared: each author's work, and the starter that all were given."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from evenhand.intake import decode_text
from evenhand.languages import SUFFIXES
from evenhand.rubric.course import Assignment


class WrongAnswer(NamedTuple):
    """How one check failed."""

    check: str
    title: str
    answer: str
    file: str | None = None
    line: int | None = None


class Work(NamedTuple):
    """One submission's source files, by path. It has none if nothing could be read."""

    language: str = ""
    files: Mapping[str, str] = {}
    wrong_answers: tuple[WrongAnswer, ...] = ()


@dataclass(frozen=True)
class Author:
    """A student, or a solution from outside the class. Work is read when needed, so a large class fits in memory."""

    key: str
    name: str
    read: Callable[[], Work]
    group: str = ""
    version: str = ""  # changes whenever the work does; it is given where that is quicker than to read the work
    is_outside: bool = False

    @cached_property
    def team(self) -> tuple[str, str]:
        """Equal for authors who worked together."""
        return (self.group, "") if self.group else ("", self.key)

    def pairs_with(self, other: "Author") -> bool:
        """Whether the two are compared: they did not work together, and at least one is in the class."""
        return self.team != other.team and not (self.is_outside and other.is_outside)


def given_files(assignment: Assignment, language: str) -> dict[str, str]:
    """The starter, with the task's text, and the sources that the rubric supplies."""
    suffixes = (SUFFIXES[language], ".md", ".txt")
    files = {name: decode_text(data) for name, data in assignment.starter(language).items() if name.endswith(suffixes)}
    supplied = assignment.supplied(language)
    return files | {f"supplied/{name}": text for name, text in supplied.items() if name.endswith(suffixes)}


def digest(*parts: object) -> str:
    """A short digest, which may be part of a file's name."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
