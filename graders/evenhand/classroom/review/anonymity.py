"""Hides who a student is, while their work is marked."""

import hashlib
import re
import unicodedata
from functools import lru_cache
from typing import Any

from evenhand.classroom.lms import Student
from evenhand.result import Result

_MASK = "▒▒▒"
# The fields of a result that hold the rubric's words or ours. Any other may quote the student.
_NOT_THE_STUDENTS = {"id", "criterion", "title", "status", "kind", "state", "language", "assignment", "digest"}


@lru_cache(maxsize=10_000)
def handle(text: str) -> str:
    """A stand-in for a key or a path that gives nothing away, and is the same in every run."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


class Mask:
    """Blots out each part of a student's name, and their id. Without a student, it changes nothing."""

    def __init__(self, student: Student | None) -> None:
        self._pattern = _identity_pattern(student) if student else None

    def __call__(self, text: str) -> str:
        return self._pattern.sub(_MASK, text) if self._pattern else text

    def result(self, result: Result) -> Result:
        return Result.model_validate(self._within(result.model_dump())) if self._pattern else result

    def _within(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: part if name in _NOT_THE_STUDENTS else self._within(part) for name, part in value.items()}
        if isinstance(value, list):
            return [self._within(part) for part in value]
        return self(value) if isinstance(value, str) else value


def _identity_pattern(student: Student) -> re.Pattern[str] | None:
    """Matches `Ada`, `ada_deck.py`, `AdaLovelaceDeck` and `alovelace`, but not `adapter`."""
    unaccented = "".join(char for char in unicodedata.normalize("NFD", student.name) if not unicodedata.combining(char))
    words = {word for word in re.findall(r"[^\W\d_]+", f"{student.name} {unaccented}") if len(word) > 1}
    choices = []
    if len(words) == 1:
        # Canvas writes Ada Lovelace as `lovelaceada`, and does not say where the two names meet.
        [joined] = words
        for cut in range(2, len(joined) - 1):
            last, first = joined[:cut], joined[cut:]
            choices.append(f"(?<![A-Za-z])(?i:{first}[ _.-]?{last}|{last},?[ _.-]{first})(?![a-z])")
    for word in sorted(words, key=len, reverse=True):
        # A long name is rarely part of another word, and some scripts put no spaces between words.
        if len(word) > 5 or not word.isascii():
            choices.append(f"(?i:{word})")
        else:
            choices.append(f"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{word})(?![a-z])")
    # A shorter number would blot out the numbers in the code.
    numbers = re.findall(r"\d{3,}", f"{student.name} {student.id}")
    choices += [rf"(?<!\d){number}(?!\d)" for number in numbers]
    if student.id and not student.id.isdecimal():
        choices.insert(0, rf"(?<![^\W_])(?i:{re.escape(student.id)})(?![^\W_])")
    return re.compile("|".join(choices)) if choices else None
