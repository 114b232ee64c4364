"""Parses small pieces of code, and places each at a line of the student's file."""

import ast

from evenhand.languages.python.analysis.syntax import children
from evenhand.languages.python.toolchain.compiler import parse_only


def statement_at(line: int, text: str) -> ast.stmt:
    """The first statement of `text`, which has to parse."""
    statement = parse_only(text).body[0]
    nodes: list[ast.AST] = [statement]
    for node in nodes:  # which grows as we go
        nodes += children(node)
        if node._attributes:
            vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return statement


def try_statement_at(line: int, text: str) -> ast.stmt | None:
    """The same, or None where `text` does not parse or holds no statement."""
    try:
        return statement_at(line, text)
    except (SyntaxError, IndexError):
        return None
