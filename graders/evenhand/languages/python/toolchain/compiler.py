"""Python's own parser and compiler, made to fail in only one way. Nothing here runs the code."""

import __future__

import ast
import re
import sys
import warnings
from types import CodeType

from evenhand.result import Problem

_EXPLANATIONS = {
    "expected ':'": "A line that opens a block, such as def, class, if or for, ends with a colon.",
    "was never closed": "A bracket opens here and has no partner to close it.",
    "unmatched '": "A bracket closes here that was never opened.",
    "does not match opening": "The bracket that closes here is of another kind than the one that opened.",
    "unterminated triple": "A docstring or long string needs three quotes at its start and three at its end.",
    "unterminated (f-)?string": "A piece of text needs the same quote mark at its start and at its end.",
    "Missing parentheses in call": "In Python 3, print is a function, so what it prints goes in brackets.",
    "Maybe you meant '=='": "A single = stores a value. To compare two values, Python uses ==.",
    "forgot a comma": "Two values stand side by side here. A comma or an operator may be missing between them.",
    "expected an indented block": "The lines that belong to a def, class, if or loop go one step further in. "
    "A block that has no code yet needs `pass`, since a comment does not count.",
    "unexpected indent": "This line is further in than the one before it, which does not open a block.",
    "unindent does not match": "This line does not line up with any block above it.",
    "inconsistent use of tabs": "Tabs and spaces are mixed here. They look alike, but Python tells them apart.",
    "outside function": "This line is not inside a function. It may need to be further in.",
    "outside loop|not properly in loop": "This line is not inside a loop. It may need to be further in.",
    "invalid (non-printable )?character": "This character, often pasted from a document, is not part of Python.",
    "null bytes": "There is an invisible character here that Python cannot read.",
    "nested": "This is nested more deeply than Python can follow. Try splitting it into steps.",
    "f-string": "In an f-string, each { needs an expression and then a }.",
    "expected '\\('": "A function's name is followed by its parameters in brackets, even when it has none.",
    "invalid syntax": "Python could not make sense of this line. The cause may also be at the end of the line before.",
}


def parse(text: str) -> ast.Module:
    """The tree of `text`. Raises SyntaxError, also for what only the compiler finds."""
    tree = parse_only(text)
    compile_tree(tree, "")
    return tree


def parse_only(text: str) -> ast.Module:
    if "\0" in text:
        raise SyntaxError(
            "source code cannot contain null bytes", ("", text.count("\n", 0, text.index("\0")) + 1, 0, "")
        )
    tree = _compile(text, "", ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    return tree


def compile_tree(tree: ast.Module, path: str, *, postpone: bool = False) -> CodeType:
    """Annotations are left unevaluated: as Python does from 3.14, or as text before that and with `postpone`."""
    as_text = postpone or sys.version_info < (3, 14)
    code = _compile(tree, path, __future__.annotations.compiler_flag if as_text else 0)
    assert isinstance(code, CodeType)
    return code


def describe(error: SyntaxError, path: str, lines: range) -> Problem:
    """`lines`, counted from 0, hold the error."""
    line = min(max(error.lineno or 0, lines.start + 1), max(lines.stop, 1))
    explanation = next((words for sign, words in _EXPLANATIONS.items() if re.search(sign, error.msg)), None)
    return Problem(message=f"{type(error).__name__}: {error.msg}", file=path, line=line, explanation=explanation)


def _compile(source: str | ast.Module, path: str, flags: int) -> object:
    with warnings.catch_warnings(action="ignore"):
        try:
            return compile(source, path, "exec", flags, dont_inherit=True, optimize=0)
        except (RecursionError, MemoryError):
            raise SyntaxError("too many nested expressions") from None
        except ValueError as error:
            raise SyntaxError(str(error)) from None
