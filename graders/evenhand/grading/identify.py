"""Working out which assignment an upload answers, and in which language."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from evenhand.errors import InputError, RubricError
from evenhand.grading.supplied import students_rubric
from evenhand.intake import File, Upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.languages.base import Language
from evenhand.languages.outline import Survey
from evenhand.matching.selection import Candidates, Selection
from evenhand.rubric.course import Assignment, Course
from evenhand.rubric.interface import DeclaredClass
from evenhand.rubric.names import words


class MixedLanguagesError(InputError):
    """An upload holds the work in several languages, and none was chosen."""


@dataclass(frozen=True)
class Submission:
    """An upload, with its assignment, its language and the files that will be graded."""

    upload: Upload
    assignment: Assignment
    language: Language
    selection: Selection
    resembles: Assignment | None = None  # another assignment, which the files fit better


@dataclass(frozen=True)
class _Reading:
    """One way to take an upload: as this assignment, in this language."""

    assignment: Assignment
    candidates: Candidates
    selection: Selection

    @property
    def parts(self) -> dict[str, DeclaredClass]:
        """What the student is asked to write."""
        return students_rubric(self.assignment, self.candidates.language).parts

    @cached_property
    def fit(self) -> float:
        """From 0 to 1: the mean of the shares of declared classes and of declared member names that are present."""
        classes = self.parts
        if not classes:
            return self._fit_to_tests()
        names = {words(member.name) for declared in classes.values() for member in declared.members}
        used = {words(name) for file in self.selection.files for name in self.candidates.surveys[file].mentions}
        return (len(self.selection.found) / len(classes) + len(names & used) / max(1, len(names))) / 2

    def _fit_to_tests(self) -> float:
        """Where only tests say what to write: the share of the starter's files that are present.

        Without a starter it is a half, if the tests use any of the upload's classes or modules.
        """
        language = self.candidates.language
        present = {name.lower() for name in self.selection.names}
        starter = self._surveys(self.assignment.starter(language.name))
        if wanted := {name.lower() for survey in starter for name in survey.provides}:
            return len(wanted & present) / len(wanted)
        tests = self._surveys({path: text.encode() for path, text in self.assignment.supplied(language.name).items()})
        return 0.5 if any(name.lower() in present for survey in tests for name in survey.refers) else 0

    def _surveys(self, files: Mapping[str, bytes]) -> list[Survey]:
        language = self.candidates.language
        return [language.survey(File(path, data)) for path, data in files.items() if path.endswith(language.suffix)]


def require_language(language: str | None, allowed: Collection[str] = SUFFIXES) -> None:
    """Raise InputError if a language is named, and is none of those allowed."""
    if language is not None and language not in allowed:
        raise InputError(f"The language must be {' or '.join(allowed)}, not '{language}'.")


def identify(upload: Upload, course: Course, assignment: Assignment | None, language: str | None) -> Submission:
    """Detect the assignment and language, unless given. Raises InputError if they cannot be told."""
    assignments = [assignment] if assignment else course.assignments
    allowed = [name for name in SUFFIXES if any(name in offered.rubric.languages for offered in assignments)]
    require_language(language, allowed)
    wanted = [language] if language else allowed
    present = [name for name in wanted if upload.sources(SUFFIXES[name])]
    if not present:
        suffixes = " or ".join(SUFFIXES[name] for name in wanted)
        raise InputError(
            f"There is nothing to grade in {upload.name}. Found: {upload.describe()}. "
            f"Hand in the {suffixes} source files, in a folder or a zip."
        )
    candidates = [Candidates(upload, language_named(name)) for name in present]
    best, *others = _readings(assignments, candidates)
    # What was too long to read may be the very work that would have fitted best.
    suspects = [best] if best.fit else [best, *others]
    if excess := next(filter(None, (reading.selection.excess for reading in suspects)), None):
        raise InputError(
            f"{upload.name} is too large to grade: {excess}. Hand in only your own code, without libraries or data."
        )
    if rivals := [other for other in others if other.fit >= best.fit * 0.8 and (best.fit or not assignment)]:
        raise _unclear(upload, [best, *rivals])
    if not assignment and not best.fit:
        raise _unclear(upload, [best])
    resembles = None
    if assignment and best.fit < 1 and len(best.selection.found) * 2 <= len(best.parts):
        with suppress(RubricError):  # a mistake in another assignment's rubric is no concern of this one
            other = _readings(course.assignments, candidates)[0]
            resembles = other.assignment if other.fit > max(best.fit, 0.5) else None
    return Submission(upload, best.assignment, best.candidates.language, best.selection, resembles)


def _readings(assignments: Sequence[Assignment], candidates: Sequence[Candidates]) -> list[_Reading]:
    readings = [
        _Reading(assignment, sources, sources.select(students_rubric(assignment, sources.language)))
        for assignment in assignments
        for sources in candidates
        if sources.language.name in assignment.rubric.languages
    ]
    return sorted(readings, key=lambda reading: -reading.fit) if len(readings) > 1 else readings


def _unclear(upload: Upload, readings: Sequence[_Reading]) -> InputError:
    assignments = list(dict.fromkeys(reading.assignment.name for reading in readings))
    if len(assignments) > 1 or not readings[0].fit:
        return InputError(
            f"Cannot tell which assignment {upload.name} is for. Name it with -a: {', '.join(assignments)}."
        )
    languages = " or ".join(reading.candidates.language.name for reading in readings)
    return MixedLanguagesError(
        f"{upload.name} holds the work in more than one language. Choose with --language: {languages}."
    )
