"""Starts compiling an upload while the grader is still importing its own modules. It imports as little as it can."""

from collections.abc import Sequence
from contextlib import suppress

from evenhand.errors import EvenhandError
from evenhand.intake import File
from evenhand.languages.java.toolchain.compiler import COMPILER, library_of
from evenhand.languages.java.toolchain.jars import class_path
from evenhand.rubric.course import Assignment

_MOST_BYTES = 200_000  # a larger upload is unlikely to be graded whole


def start(files: Sequence[File], assignment: Assignment | None) -> None:
    """Usually the build asks for just these files, and takes the answer. If not, the compiler has warmed up."""
    with suppress(EvenhandError):  # the build will report it, if there is to be one
        library = library_of(assignment.supplied("java")) if assignment else []
        own = files if sum(len(file.data) for file in files) <= _MOST_BYTES else []
        sources = [(file.plain_name, file.text) for file in (*library, *own)]
        COMPILER.compile_ahead(sources, class_path(assignment.jars("java") if assignment else ()))
