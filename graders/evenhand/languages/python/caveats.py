"""Tells the student where our way of building may have cost points."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from evenhand.languages.python.analysis.imports import WINDOWED, Imports
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.shared.caveats import replaced_copy
from evenhand.result import Finding


def missing_libraries(source: PythonSource, imports: Imports) -> Iterator[Finding]:
    """A caveat for each library that a file cannot have here, even where it catches the error."""
    for library, line in imports.unavailable(source).items():
        why = (
            "cannot be used here, because the grader has no screen."
            if library in WINDOWED
            else "is not available here. The grader has only Python's standard library and the files that were "
            "handed in."
        )
        if imports.packages and library not in WINDOWED:
            why = "is not available here, since it is none of the packages that the task allows."
        yield Finding(message=f"`{library}` {why} Code that needs it cannot run.", file=source.path, line=line)


def replaced_files(handed_in: Sequence[PythonSource], given: Mapping[str, PythonSource]) -> Iterator[Finding]:
    """A caveat for each copy of a supplied file whose code the student changed."""
    for source in handed_in:
        original = given.get(source.import_name.lower())
        if original and not _has_same_code(source, original):
            pairs = zip_longest(map(str.rstrip, source.lines), map(str.rstrip, original.lines))
            first = next((number for number, (ours, theirs) in enumerate(pairs, 1) if ours != theirs), 1)
            yield replaced_copy(source.file.name, source.path, min(first, len(source.lines)))


def _has_same_code(source: PythonSource, other: PythonSource) -> bool:
    try:
        return ast.dump(source.tree) == ast.dump(other.tree)
    except RecursionError:
        return False
