"""Plants one to three faults at a time in every sample solution, and requires a score for each result."""

import argparse
import difflib
import os
import random
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from evenhand.grading.runner import Task, grade_all
from evenhand.intake import File, Upload, read_upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.languages.mutation import Edit, Kind, Mutant
from evenhand.result import Result, Status
from evenhand.rubric.course import Course

ROOT = Path(__file__).resolve().parents[1]
HARMLESS = {Kind.DOC_COMMENT, Kind.NAMING, Kind.INDENTATION, Kind.IMPORTS}

# Beginners' slips that the languages' mutants lack: a pattern, and what replaces one match of it.
EITHER_LANGUAGE = [
    (r"(\w+)\.(set_?[Nn]ext)\(.+\)", r"\1.\2(\1)"),  # a circle
    (r"(\w+)\.(_*next) = [\w.()]+", r"\1.\2 = \1"),
    (r"(\w+)\.(set_?[Nn]ext)\((\w+)\)", r"\3.\2(\1)"),  # a link the wrong way round
    (r"\.get_?[Nn]ext\(\)|\.next\b", ""),  # a walk that stands still
    (r"\((\w+), (\w+)", r"(\2, \1"),
    (r"\+= ", "=+ "),
    (r"\b(52|13|12|10|7|4)\b", "0"),
    (r"\b(52|13|12|10|7|4)\b", "56"),
    (r'"[^"\n]+"', '""'),
]
SLIPS = {
    "java": [
        *EITHER_LANGUAGE,
        (r"this\.(\w+) = (\w+);", r"\2 = \2;"),
        (r"private (?:final )?(\S+ \w+( =|;))", r"private static \1"),
        (r"(?<=return )(?!null)[^;\n]+(?=;)", "null"),
        (r"(?<= = )(new |\w+\.\w+\()[^;\n]+(?=;)", "null"),
        (r"(?<=setNext\()[^;\n]+(?=\);)", "null"),
        (r"(\b(if|for|while) \(.+\)) \{", r"\1; {"),
        (r"\.equals\((\w+)\)", r" == \1"),
        (r"(?<=println\().+(?=\);)", ""),
        (r"(?<=\));$", ""),
    ],
    "python": [
        *EITHER_LANGUAGE,
        (r"^( +[\w.]+) = ", r"\1 == "),
        (r"(?<= = )\S.*[\w)]$", "None"),
        (r"(?<= = )(\S.*[\w)])$", r"\1,"),  # a stray comma makes a tuple
        (r"(?<= = )(\S.*[\w)])$", r"str(\1)"),
        (r"(?<= = )(\S.*[\w)])$", r"[\1]"),
        (r"(?<=_next\()[\w.]+(?=\))", "None"),
        (r"\breturn (?=\S)", ""),
        (r"\breturn (.*[\w)\"])$", r"print(\1)"),
        (r"\bself\.", ""),
        (r"(?<=\w)\(\)(?!:)", ""),
        (r"\bprint\(", "str("),
        (r'\bf"', '"'),
        (r"^    (?=    +\S)", ""),
        (r"^(?=    +\S)", "    "),
    ],
}


@dataclass(frozen=True)
class Sample:
    """A correct solution."""

    folder: Path

    @property
    def assignment(self) -> str:
        return self.folder.parent.name

    @property
    def language(self) -> str:
        return self.folder.name.partition("-")[0]


def samples(languages: Sequence[str]) -> list[Sample]:
    folders = sorted([*ROOT.glob("reference/*/*/"), *ROOT.glob("tests/submissions/correct/*/*/")])
    return [sample for sample in map(Sample, folders) if sample.folder.is_dir() and sample.language in languages]


def slips_in(file: File, pattern: str, replacement: str) -> Iterator[Mutant]:
    for match in re.finditer(pattern.encode(), file.text.encode(), re.MULTILINE):
        edit = Edit(file, *match.span(), match.expand(replacement.encode()).decode())
        yield Mutant(Kind.STATEMENT, file.path, (edit,))


@cache
def faults_of(sample: Sample) -> tuple[Upload, list[list[Mutant]]]:
    """A sample, with its faults in groups of one kind, so that rare kinds are drawn often enough."""
    upload = read_upload(sample.folder, [SUFFIXES[sample.language]])
    mutants = [mutant for mutant in language_named(sample.language).mutants(upload.files) if not mutant.moves]
    groups = [[mutant for mutant in mutants if mutant.kind is kind] for kind in Kind if kind not in HARMLESS]
    groups += [[fault for file in upload.files for fault in slips_in(file, *slip)] for slip in SLIPS[sample.language]]
    return upload, [group for group in groups if group]


def lines_of(edit: Edit) -> set[tuple[str, int]]:
    first, last = (edit.file.text.encode().count(b"\n", 0, offset) for offset in (edit.start, edit.end))
    return {(edit.file.path, line) for line in range(first, last + 1)}


def plant(sample: Sample, chance: random.Random) -> Upload:
    """The sample with one to three faults, of which no two share a line."""
    upload, groups = faults_of(sample)
    edits: list[Edit] = []
    taken: set[tuple[str, int]] = set()
    for group in chance.choices(groups, k=chance.randint(1, 3)):
        fault = chance.choice(group)
        lines = {line for edit in fault.edits for line in lines_of(edit)}
        if not lines & taken:
            edits += fault.edits
            taken |= lines
    together = Mutant(Kind.STATEMENT, upload.name, tuple(edits))
    return replace(upload, files=tuple(map(together.applied_to, upload.files)))


def why_unscored(result: Result) -> str | None:
    if result.score is not None:
        return None
    causes = (check.message for _, check in result.failures() if check.status is Status.GRADER_FAULT)
    return next(causes, None) or "There is no score."


def difference(sample: Sample, faulty: Upload) -> Iterator[str]:
    for old, new in zip(faults_of(sample)[0].files, faulty.files, strict=True):
        yield from difflib.unified_diff(old.text.splitlines(), new.text.splitlines(), old.path, n=0, lineterm="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000, help="how many faulty submissions to grade")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--language", choices=list(SLIPS))
    parser.add_argument("--assignment")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    solutions = samples([options.language] if options.language else list(SLIPS))
    solutions = [sample for sample in solutions if options.assignment in (None, sample.assignment)]
    chance.shuffle(solutions)
    drawn = [solutions[number % len(solutions)] for number in range(options.count)]
    faulty = {str(number): (sample, plant(sample, chance)) for number, sample in enumerate(drawn)}

    scored = 0
    for name in sorted({sample.assignment for sample in drawn}):
        tasks = (
            Task(number, upload, why_unscored, sample.language)
            for number, (sample, upload) in faulty.items()
            if sample.assignment == name
        )
        for number, cause in grade_all(tasks, Course(ROOT).assignment(name), options.jobs):
            if cause is None:
                scored += 1
            else:
                sample, upload = faulty[number]
                print(f"{sample.folder.relative_to(ROOT)}: {cause}", *difference(sample, upload), sep="\n", flush=True)
    print(f"{scored} of {options.count} got a score")
    sys.exit(scored < options.count)


if __name__ == "__main__":
    main()
