"""Tells the student where our way of building may have cost points."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from evenhand.intake import File
from evenhand.languages.java.analysis.imports import is_library
from evenhand.languages.java.analysis.survey import qualified_names, survey
from evenhand.languages.java.analysis.tokens import tokenize
from evenhand.languages.outline import Program
from evenhand.languages.shared.caveats import replaced_copy
from evenhand.result import Finding

_ABSENT = re.compile(r"package ([\w.]+) does not exist")


def missing_libraries(program: Program, library: Sequence[File]) -> Iterator[Finding]:
    """A caveat for each library that the code imports and that is not here."""
    own = {_maker(survey(file).package) for file in program.files}
    supplied = {survey(file).package for file in library}
    told: set[str] = set()
    for problem in program.problems:
        package = found[1] if (found := _ABSENT.match(problem.message)) else ""
        if is_library(package) and _maker(package) not in {*own, *told}:
            told.add(_maker(package))
            here = ", ".join(sorted(supplied - {""}))
            message = (
                f"The library {package} is not available here, so the code that uses it could not be run. "
                f"Use only Java's own classes{f' and those that the course supplies ({here})' if here else ''}."
            )
            yield Finding(message=message, file=problem.file, line=problem.line)


def replaced_files(program: Program, handed_in: Sequence[File], library: Sequence[File]) -> Iterator[Finding]:
    """A caveat for each of the student's copies that differs from the course's file.

    A copy in a package apart from the student's code is a library's own source rather than an edit. It is named only
    where the compiler misses something in its class.
    """
    packages = {survey(file).package for file in program.files}
    errors = "\n".join(problem.message for problem in program.problems)
    for supplied in library:
        for copy in handed_in:
            shared = qualified_names(copy) & qualified_names(supplied)
            matters = any(package in packages or f"{package}.{name}" in errors for package, name in shared)
            if matters and (line := _first_difference(copy, supplied)):
                yield replaced_copy(" and ".join(sorted(name for _, name in shared)), copy.path, line)


def _maker(package: str) -> str:
    """`com.google` of `com.google.common`, and `javafx` of `javafx.scene`."""
    words = package.split(".")
    return ".".join(words[: 2 if words[0] in ("org", "com", "net", "io", "edu", "javax") else 1])


def _first_difference(copy: File, supplied: File) -> int | None:
    """The first line of `copy` that differs, other than in comments and spacing."""
    for theirs, ours in zip_longest(tokenize(copy.text), tokenize(supplied.text)):
        if not theirs or not ours or theirs.text != ours.text:
            return copy.text.count("\n", 0, theirs.start if theirs else len(copy.text.rstrip())) + 1
    return None
