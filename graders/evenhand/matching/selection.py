"""Choosing which of an upload's files are the student's work for an assignment."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import PurePosixPath

from evenhand.intake import File, Upload
from evenhand.languages.base import Language
from evenhand.languages.outline import Survey
from evenhand.result import Finding
from evenhand.rubric.model import Rubric
from evenhand.rubric.names import edit_distance, extends_name, subject, words

_SPARE_WORDS = {"old", "backup", "backups", "bak", "copy", "draft", "starter", "template", "skeleton"}
_TEST_FOLDERS = {"test", "tests"}  # only as whole names: a project may well be called CardTest
# Sources are parsed in the grader's own process, at a cost that follows their words and symbols, not their bytes.
_TOKEN = re.compile(r"\w+|[^ \t]")
_REWORDED = 3  # a name with one more word ranks after every near miss
MOST_TOKENS_GRADED = 100_000
MOST_TOKENS_SURVEYED = 500_000
MOST_FILES_GRADED = 150


@dataclass
class Selection:
    """The files that are graded, and where each declared class was found."""

    files: list[File] = field(default_factory=list)
    # For a declared class, its file and its name there. For a function, its file and that file's main name.
    found: dict[str, tuple[File, str]] = field(default_factory=dict)
    homes: dict[str, File] = field(default_factory=dict)  # further files that count, by their main names
    notes: list[Finding] = field(default_factory=list)
    excess: str | None = None  # why the work is too large to grade

    @property
    def names(self) -> list[str]:
        """The student's names for the declared classes, and for whatever has the declared functions."""
        return [*(name for _, name in self.found.values()), *self.homes]


class Candidates:
    """An upload's source files in one language."""

    def __init__(self, upload: Upload, language: Language) -> None:
        self.language = language
        files = upload.sources(language.suffix)
        self._too_long = _too_long(files)
        self.surveys: dict[File, Survey] = {file: language.survey(file) for file in files if file not in self._too_long}
        self._providers: defaultdict[str, dict[File, str]] = defaultdict(dict)
        for file, survey in self.surveys.items():
            for name in survey.provides:
                self._providers[self._key(name)][file] = name

    def select(self, rubric: Rubric) -> Selection:
        """The files that declare the rubric's classes and functions, its programs, and whatever those need."""
        selection = Selection()
        by_name = {name: self._offering(name, rubric) for name in rubric.classes}
        functions = {name: self._defining(name, rubric) for name in rubric.parts if name not in rubric.classes}
        rank = _Ranking(self.surveys, rubric, by_name | functions)
        for name, offers in by_name.items():
            if offers:
                best = min(offers, key=lambda file: rank(file, offers[file]))
                selection.found[name] = best, offers[best]
                selection.notes += _choice_notes(name, best, offers)
        self._add_modules(selection, rubric, rank)
        self._add_functions(selection, rubric, functions, rank)
        if selection.found or all(declared.kind == "program" for declared in rubric.parts.values()):
            self._add_drivers(selection, rubric, rank)
        if any(stock.runs_tests for stock in rubric.stock_checks.values()):
            self._add_all(selection, rank)
        self._add_needs(selection, rank)
        selection.excess = self._excess(selection, rubric)
        selection.notes += [Finding(message=f"{_label(file)} is too long to be read.") for file in self._too_long][:5]
        return selection

    def _offering(self, name: str, rubric: Rubric) -> dict[File, str]:
        """The files that hold a declared class, with its name in each: the right name, or else a near miss."""
        declared = rubric.classes[name]
        wanted = (name, *declared.names)
        taken = {alias for other in rubric.classes if other != name for alias in (other, *rubric.classes[other].names)}
        ranked: dict[int, dict[File, str]] = {}
        for file, survey in self.surveys.items():
            is_program = declared.kind == "program"
            if is_program and survey.is_test and not survey.runnable:
                continue
            for found in (*survey.declares, *survey.provides) if declared.may_be_module else survey.declares:
                distances = [d for alias in wanted if (d := edit_distance(alias, found)) is not None]
                if distances and found not in taken:
                    # A program's name is its file's in some languages, so its letter case is free.
                    distance = min(distances) + (not declared.may_be_module and found not in wanted)
                    ranked.setdefault(distance, {}).setdefault(file, found)
        return ranked[min(ranked)] if ranked else {}

    def _defining(self, name: str, rubric: Rubric) -> dict[File, str]:
        """The files that define a function, with each one's main name: under the right name, or else a near one."""
        wanted = [alias for declared in rubric.parts[name].members for alias in (declared.name, *declared.names)]
        taken = {words(function.name) for function in rubric.functions} - {words(name)}
        ranked: dict[tuple[bool, int], dict[File, str]] = {}
        for file, survey in self.surveys.items():
            defined = survey.functions | survey.methods.intersection(wanted) if survey.provides else frozenset()
            for alias, found in product(wanted, defined):
                distance = _distance_of_function(alias, found)
                if distance is not None and words(found) not in taken and not (survey.is_test and distance):
                    ranked.setdefault((found not in survey.functions, distance), {})[file] = self._main_name(file)
        return ranked[min(ranked)] if ranked else {}

    def _add_functions(
        self, selection: Selection, rubric: Rubric, functions: dict[str, dict[File, str]], rank: "_Ranking"
    ) -> None:
        """Of the files that define a function, take the one that has most of them. Overloads may be in several."""
        counts = Counter(file for offers in functions.values() for file in offers)
        for name, offers in functions.items():
            if not offers:
                selection.notes += [_homeless(name, file) for file in self._without_a_class(name)][:1]
                continue
            best, *others = sorted(offers, key=lambda file: rank.of_function(file, offers[file], counts[file]))
            selection.found[name] = best, offers[best]
            if len(rubric.parts[name].members) > 1 and self.language.features.overloads:
                selection.homes |= {offers[file]: file for file in others if _place(file) == _place(best)}
            elif notes := _choice_notes(name, best, offers):
                is_told = any(note.file == best.path for note in selection.notes)
                selection.notes += [] if is_told else notes

    def _without_a_class(self, name: str) -> Iterator[File]:
        """The files that have this function with nothing around it, in a language that does not allow that."""
        return (file for file, survey in self.surveys.items() if name in survey.methods and not survey.provides)

    def _add_all(self, selection: Selection, rank: "_Ranking") -> None:
        """An instructor's tests may use any class or module, so the best file of each name counts."""
        chosen = {file for file, _ in selection.found.values()}
        for providers in self._providers.values():
            offers = {file: name for file, name in providers.items() if not self.surveys[file].is_test}
            if offers and chosen.isdisjoint(offers):
                best = min(offers, key=lambda file: rank(file, offers[file]))
                chosen.add(best)
                selection.homes[offers[best]] = best
                selection.notes += _choice_notes(offers[best], best, offers)

    def _add_modules(self, selection: Selection, rubric: Rubric, rank: "_Ranking") -> None:
        """Where a class of static members is absent or empty, take the file that has at least half of those members."""
        for name, declared in rubric.classes.items():
            if not declared.may_be_module or not declared.members:
                continue
            wanted = {words(member.name) for member in declared.members}
            counts = {
                file: len(wanted.intersection(map(words, survey.mentions)))
                for file, survey in self.surveys.items()
                if survey.provides and not survey.is_test
            }
            holders = [file for file, count in counts.items() if 2 * count >= len(wanted)]
            if holders and not (name in selection.found and counts.get(selection.found[name][0])):
                # A file that only calls the functions names them too, but it needs the file that has them.
                best = min(holders, key=lambda file: (self._uses_any(file, holders), -counts[file], rank(file, "")))
                selection.found[name] = best, self._main_name(best)

    def _uses_any(self, file: File, others: Sequence[File]) -> bool:
        provided = {self._key(name) for other in others for name in self.surveys[other].provides}
        own = set(map(self._key, self.surveys[file].provides))
        return not (provided - own).isdisjoint(map(self._key, self.surveys[file].refers))

    def _main_name(self, file: File) -> str:
        provides = self.surveys[file].provides
        return file.stem if file.stem in provides else provides[0]

    def _add_drivers(self, selection: Selection, rubric: Rubric, rank: "_Ranking") -> None:
        """Where a declared program is absent or does not run, take the runnable file that uses most of the work.

        Failing that, the only program there is.
        """
        names = {*selection.names, *(self.language.spell(function.signature)[0] for function in rubric.functions)}
        for name, declared in rubric.classes.items():
            if declared.kind != "program" or (
                name in selection.found and self.surveys[selection.found[name][0]].runnable
            ):
                continue
            used = {file for other, (file, _) in selection.found.items() if rubric.parts[other].kind == "program"}
            classes = {file for file, _ in selection.found.values()}
            programs = [
                file
                for file, survey in self.surveys.items()
                if survey.runnable and survey.provides and not survey.is_test and file not in used
            ]
            drivers = [file for file in programs if self.surveys[file].mentions & names]
            if not drivers:
                # A helper may have a main of its own. The program is the one that uses the others.
                outermost = [file for file in programs if self._uses_any(file, programs)] or programs
                drivers = outermost if len({self._main_name(file) for file in outermost}) == 1 else []
            if drivers:
                best = min(drivers, key=lambda f: (-len(self.surveys[f].mentions & names), f in classes, rank(f, "")))
                selection.found[name] = best, self._main_name(best)

    def _add_needs(self, selection: Selection, rank: "_Ranking") -> None:
        chosen = list(dict.fromkeys([*(file for file, _ in selection.found.values()), *selection.homes.values()]))
        for file in islice(chosen, MOST_FILES_GRADED):  # which grows as we go
            for name in sorted(self.surveys[file].refers):
                offers = self._providers.get(self._key(name))
                if offers and not any(picked in offers for picked in chosen[: MOST_FILES_GRADED + 1]):
                    chosen.append(min(offers, key=lambda offer: (_place(offer) != _place(file), rank(offer, name))))
                    selection.notes += _choice_notes(name, chosen[-1], offers)
        selection.files = sorted(chosen, key=lambda file: file.path)

    def _excess(self, selection: Selection, rubric: Rubric) -> str | None:
        """A file that was too long to read must not pass for one that is missing."""
        missing = [rf"\b{re.escape(name)}\b" for name in rubric.parts if name not in selection.found]
        needed = {self._key(name) for file in selection.files for name in self.surveys[file].refers}
        for file in self._too_long:
            is_needed = self._key(file.stem) in needed and self._key(file.stem) not in self._providers
            if is_needed or any(re.search(name, f"{file.stem} {file.text}") for name in missing):
                return f"{_label(file)} is too long"
        if len(selection.files) > MOST_FILES_GRADED:
            return f"the classes need more than {MOST_FILES_GRADED} files"
        if _too_long(selection.files, MOST_TOKENS_GRADED):
            return f"the classes need more than {MOST_TOKENS_GRADED:,} words and symbols of code"
        return None

    def _key(self, name: str) -> str:
        return name.lower() if self.language.features.modules else name


class _Ranking:
    """Orders the files that declare one class, best first. docs/uploads.md gives the rule."""

    def __init__(self, surveys: dict[File, Survey], rubric: Rubric, offers: dict[str, dict[File, str]]) -> None:
        self._surveys = surveys
        self._package = rubric.package
        self._places = [{_place(file) for file in files} for files in offers.values()]

    def __call__(self, file: File, name: str) -> tuple[object, ...]:
        survey = self._surveys[file]
        folders = PurePosixPath(file.path).parent.parts
        return (
            survey.is_test,
            len(file.archives),
            file.in_build_folder + sum(map(_is_spare, folders)),
            -sum(_place(file) in places for places in self._places),
            survey.package != self._package,
            edit_distance(name, file.stem) != 0,
            -file.copy_number,
            -len(file.text),
            file.path,
        )

    def of_function(self, file: File, name: str, count: int) -> tuple[object, ...]:
        """The same for a file that defines `count` of the declared functions."""
        rank = self(file, name)
        is_spare = not _SPARE_WORDS.isdisjoint(words(file.stem))
        return *rank[:3], is_spare, -count, *rank[3:]


def _distance_of_function(declared: str, found: str) -> int | None:
    if (distance := edit_distance(declared, found)) is not None:
        return distance
    is_reworded = extends_name(words(declared), words(found)) or subject(declared) == subject(found)
    return _REWORDED if is_reworded and words(found)[0] != "test" else None


def _too_long(files: Sequence[File], room: int = MOST_TOKENS_SURVEYED) -> dict[File, None]:
    """The files that are too long alone, and the longest of those that do not fit into `room` together."""
    if sum(len(file.data) for file in files) <= MOST_TOKENS_GRADED:
        return {}
    sizes = {file: sum(1 for _ in islice(_TOKEN.finditer(file.text), MOST_TOKENS_GRADED + 1)) for file in files}
    left_out: dict[File, None] = {}
    for file in sorted(sizes, key=sizes.__getitem__):
        room -= sizes[file]
        if room < 0 or sizes[file] > MOST_TOKENS_GRADED:
            left_out[file] = None
    return left_out


def _is_spare(folder: str) -> bool:
    return folder.lower() in _TEST_FOLDERS or not _SPARE_WORDS.isdisjoint(words(folder))


def _place(file: File) -> tuple[object, ...]:
    return file.archives, PurePosixPath(file.path).parent


def _choice_notes(name: str, best: File, offers: dict[File, str]) -> list[Finding]:
    others = [_label(file) for file in offers if file.text != best.text]
    if not others:
        return []
    message = f"{name} is also in {', '.join(others[:5])}, which differs. {_label(best)} was graded."
    return [Finding(message=message, file=best.path)]


def _homeless(name: str, file: File) -> Finding:
    message = f"{name} cannot be compiled as it stands. Put it inside `class {file.stem} {{ ... }}`."
    return Finding(message=message, file=file.path)


def _label(file: File) -> str:
    return f"{file.path} (in {file.archives[-1]})" if file.archives else file.path
