"""Chooses which of an upload's files are the student's work for an assignment."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from evenhand.intake import File, Upload
from evenhand.languages.base import Language
from evenhand.matching.ranking import Ranking, place_of
from evenhand.result import Finding
from evenhand.rubric.model import Rubric
from evenhand.rubric.names import edit_distance, extends_name, subject, words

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
        self.too_long = _too_long(files)
        self.surveys = {file: language.survey(file) for file in files if file not in self.too_long}

    def select(self, rubric: Rubric) -> Selection:
        """The files that declare the rubric's classes and functions, its programs, and whatever those need."""
        return _Selector(self, rubric).select()


class _Selector:
    """Makes the selection for one rubric. An offer is a file, with the name under which it has what is looked for."""

    def __init__(self, candidates: Candidates, rubric: Rubric) -> None:
        self._language = candidates.language
        self._surveys = candidates.surveys
        self._too_long = candidates.too_long
        self._rubric = rubric
        self._providers: defaultdict[str, dict[File, str]] = defaultdict(dict)
        for file, survey in self._surveys.items():
            for name in survey.provides:
                self._providers[self._key(name)][file] = name
        self._classes = {name: self._offers_of_class(name) for name in rubric.classes}
        self._functions = {name: self._offers_of_function(name) for name in rubric.parts if name not in rubric.classes}
        self._rank = Ranking(self._surveys, rubric.package, (self._classes | self._functions).values())
        self._selection = Selection()
        self._found = self._selection.found

    def select(self) -> Selection:
        selection, rubric = self._selection, self._rubric
        self._add_classes()
        self._add_modules()
        self._add_functions()
        if self._found or all(declared.kind == "program" for declared in rubric.parts.values()):
            self._add_programs()
        if any(stock.runs_tests for stock in rubric.stock_checks.values()):
            self._add_all()
        self._add_needs()
        selection.excess = self._excess()
        selection.notes += [Finding(message=f"{_label(file)} is too long to be read.") for file in self._too_long][:5]
        return selection

    def _offers_of_class(self, name: str) -> dict[File, str]:
        """The files that hold a declared class, with its name in each: the right name, or else a near miss."""
        classes = self._rubric.classes
        declared = classes[name]
        wanted = (name, *declared.names)
        taken = {alias for other in classes if other != name for alias in (other, *classes[other].names)}
        may_be_module = declared.may_be_module
        ranked: dict[int, dict[File, str]] = {}
        for file, survey in self._surveys.items():
            if declared.kind == "program" and survey.is_test and not survey.runnable:
                continue
            for found in (*survey.declares, *survey.provides) if may_be_module else survey.declares:
                distances = [distance for alias in wanted if (distance := _distance_of_class(alias, found)) is not None]
                if distances and found not in taken:
                    # A program's name is its file's in some languages, so its letter case is free.
                    is_respelt = not may_be_module and found not in wanted
                    ranked.setdefault(min(distances) + is_respelt, {}).setdefault(file, found)
        return ranked[min(ranked)] if ranked else {}

    def _offers_of_function(self, name: str) -> dict[File, str]:
        """The files that define a function, with each one's main name: under the right name, or else a near one."""
        overloads = self._rubric.parts[name].members
        wanted = {alias for declared in overloads for alias in (declared.name, *declared.names)}
        exact = {*wanted, self._language.spell(overloads[0].signature)[0]}
        taken = {words(function.name) for function in self._rubric.functions} - {words(name)}
        ranked: dict[tuple[bool, int], dict[File, str]] = {}
        for file, survey in self._surveys.items():
            defined = survey.functions | (survey.methods & exact) if survey.provides else frozenset()
            for alias, found in product(wanted, defined):
                distance = _distance_of_function(alias, found)
                if distance is not None and words(found) not in taken and not (survey.is_test and distance):
                    ranked.setdefault((found not in survey.functions, distance), {})[file] = self._main_name(file)
        return ranked[min(ranked)] if ranked else {}

    def _add_classes(self) -> None:
        for name, offers in self._classes.items():
            if offers:
                best = min(offers, key=lambda file: self._rank.of_class(file, offers[file]))
                self._found[name] = best, offers[best]
                self._note_choice(name, best, offers)

    def _add_modules(self) -> None:
        """Where a class of static members is absent or empty, take the file that has at least half of those members."""
        for name, declared in self._rubric.classes.items():
            if not declared.members or not declared.may_be_module:
                continue
            wanted = {words(member.name) for member in declared.members}
            counts = {
                file: len(wanted.intersection(map(words, survey.mentions)))
                for file, survey in self._surveys.items()
                if survey.provides and not survey.is_test
            }
            holders = [file for file, count in counts.items() if 2 * count >= len(wanted)]
            if holders and not (name in self._found and counts.get(self._found[name][0])):
                # A file that only calls the functions names them too, but it needs the file that has them.
                keys = {file: (self._uses_any(file, holders), -counts[file]) for file in holders}
                self._choose(name, keys)

    def _add_functions(self) -> None:
        """Of the files that define a function, take the one that has most of them. Overloads may be in several."""
        selection = self._selection
        counts = Counter(file for offers in self._functions.values() for file in offers)
        for name, offers in self._functions.items():
            if not offers:
                bare = (
                    file for file, survey in self._surveys.items() if name in survey.methods and not survey.provides
                )
                selection.notes += [_needs_a_class(name, file) for file in bare][:1]
                continue
            best, *others = sorted(offers, key=lambda file: self._rank.of_function(file, offers[file], counts[file]))
            self._found[name] = best, offers[best]
            if len(self._rubric.parts[name].members) > 1 and self._language.features.overloads:
                selection.homes |= {offers[file]: file for file in others if place_of(file) == place_of(best)}
            elif all(note.file != best.path for note in selection.notes):
                self._note_choice(name, best, offers)

    def _add_programs(self) -> None:
        """Where a declared program is absent or does not run, take the runnable file that uses most of the work.

        Failing that, take the only program there is.
        """
        rubric, surveys = self._rubric, self._surveys
        names = {
            *self._selection.names,
            *(self._language.spell(function.signature)[0] for function in rubric.functions),
        }
        for name, declared in rubric.classes.items():
            if declared.kind != "program" or (name in self._found and surveys[self._found[name][0]].runnable):
                continue
            used = {file for other, (file, _) in self._found.items() if rubric.parts[other].kind == "program"}
            chosen = {file for file, _ in self._found.values()}
            programs = [
                file
                for file, survey in surveys.items()
                if survey.runnable and survey.provides and not survey.is_test and file not in used
            ]
            drivers = [file for file in programs if surveys[file].mentions & names]
            if not drivers:
                # A helper may have a main of its own. The program is the one that uses the others.
                outermost = [file for file in programs if self._uses_any(file, programs)] or programs
                drivers = outermost if len(set(map(self._main_name, outermost))) == 1 else []
            if drivers:
                self._choose(name, {file: (-len(surveys[file].mentions & names), file in chosen) for file in drivers})

    def _add_all(self) -> None:
        """Add the best file of each name, since an instructor's tests may use any class or module."""
        chosen = {file for file, _ in self._found.values()}
        for providers in self._providers.values():
            offers = {file: name for file, name in providers.items() if not self._surveys[file].is_test}
            if offers and chosen.isdisjoint(offers):
                best = min(offers, key=lambda file: self._rank.of_class(file, offers[file]))
                chosen.add(best)
                self._selection.homes[offers[best]] = best
                self._note_choice(offers[best], best, offers)

    def _add_needs(self) -> None:
        """Settle the files: those chosen so far, and all that they refer to."""
        chosen = list(dict.fromkeys([*(file for file, _ in self._found.values()), *self._selection.homes.values()]))
        for user in islice(chosen, MOST_FILES_GRADED):  # which grows as we go
            for name in sorted(self._surveys[user].refers):
                offers = self._providers.get(self._key(name))
                if offers and not any(picked in offers for picked in chosen[: MOST_FILES_GRADED + 1]):
                    beside = [file for file in offers if place_of(file) == place_of(user)]
                    chosen.append(min(beside or offers, key=lambda file: self._rank.of_class(file, name)))
                    self._note_choice(name, chosen[-1], offers)
        self._selection.files = sorted(chosen, key=lambda file: file.path)

    def _excess(self) -> str | None:
        """Why the work is too large to grade, if it is. A file that was too long to read must not pass for missing."""
        files = self._selection.files
        missing = [rf"\b{re.escape(name)}\b" for name in self._rubric.parts if name not in self._found]
        needed = {self._key(name) for file in files for name in self._surveys[file].refers} - self._providers.keys()
        for file in self._too_long:
            if self._key(file.stem) in needed or any(re.search(name, f"{file.stem} {file.text}") for name in missing):
                return f"{_label(file)} is too long"
        if len(files) > MOST_FILES_GRADED:
            return f"the classes need more than {MOST_FILES_GRADED} files"
        if _too_long(files, MOST_TOKENS_GRADED):
            return f"the classes need more than {MOST_TOKENS_GRADED:,} words and symbols of code"
        return None

    def _choose(self, name: str, keys: Mapping[File, tuple[int, int]]) -> None:
        """Let the file with the lowest key stand for a declared class, whatever its name."""
        best = min(keys, key=lambda file: (keys[file], self._rank.of_class(file)))
        self._found[name] = best, self._main_name(best)

    def _note_choice(self, name: str, best: File, offers: Mapping[File, str]) -> None:
        if others := [_label(file) for file in offers if file.text != best.text]:
            message = f"{name} is also in {', '.join(others[:5])}, which differs. {_label(best)} was graded."
            self._selection.notes.append(Finding(message=message, file=best.path))

    def _uses_any(self, file: File, others: Sequence[File]) -> bool:
        provided = {self._key(name) for other in others for name in self._surveys[other].provides}
        own = set(map(self._key, self._surveys[file].provides))
        return not (provided - own).isdisjoint(map(self._key, self._surveys[file].refers))

    def _main_name(self, file: File) -> str:
        provides = self._surveys[file].provides
        return file.stem if file.stem in provides else provides[0]

    def _key(self, name: str) -> str:
        return name.lower() if self._language.features.modules else name


def _distance_of_class(declared: str, found: str) -> int | None:
    if (distance := edit_distance(declared, found)) is not None:
        return distance
    # Java's custom ends an exception's name with one of these words, and Python's with the other.
    ours, theirs = words(declared), words(found)
    return _REWORDED if ours[:-1] == theirs[:-1] and {ours[-1], theirs[-1]} == {"exception", "error"} else None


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


def _needs_a_class(name: str, file: File) -> Finding:
    message = f"{name} cannot be compiled as it stands. Put it inside `class {file.stem} {{ ... }}`."
    return Finding(message=message, file=file.path)


def _label(file: File) -> str:
    return f"{file.path} (in {file.archives[-1]})" if file.archives else file.path
