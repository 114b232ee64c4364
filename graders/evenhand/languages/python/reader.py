"""Turns a file into a `PythonSource`, once, whether or not it compiles."""

import ast
from functools import lru_cache

from evenhand.intake import File
from evenhand.languages.python.analysis.demo import is_runnable
from evenhand.languages.python.analysis.snippets import statement_at
from evenhand.languages.python.analysis.source import BrokenSpan, PythonSource
from evenhand.languages.python.toolchain.compiler import describe, parse


@lru_cache(maxsize=64)
def read(file: File) -> PythonSource:
    """Parse a file, or as much of it as can be parsed."""
    try:
        source = _parse(file)
        is_runnable(source)  # which recurses through its statements, as later steps will
    except RecursionError:
        return unreadable(file)
    return source


def unreadable(file: File) -> PythonSource:
    """What stands for a file that is nested too deeply to take apart."""
    problem = describe(SyntaxError("too many nested blocks"), file.path, range(1))
    stub = statement_at(1, f"__broken__({problem.cause!r})")
    return PythonSource(file, ast.Module([stub], []), {stub: BrokenSpan(problem, "import", "")})


def _parse(file: File) -> PythonSource:
    try:
        return PythonSource(file, parse(file.text), {})
    except SyntaxError as error:
        from evenhand.languages.python.recovery.partial_build import parse_in_pieces  # slow to import

        return parse_in_pieces(file, error)
