"""Reads source text as the tokens that `evenhand similar` compares. The text does not have to compile.

Every name that the author chose becomes the same token. What can be changed without understanding the program is
dropped: layout, imports, modifiers, braces, grouping and annotations.
"""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from evenhand.languages.java.analysis.tokens import KEYWORDS, MODIFIERS

NAME = "<name>"

_JAVA = r"""
    (?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<string>\"\"\".*?(?:\"\"\"|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)
    |(?P<dropped>(?:import|package)\s[\w.*\ ]*|this\s*\.|@\w+|[;{}])
    |(?P<name>(?!\d)[\w$]+)
"""
_PYTHON = r"""
    (?P<comment>\#[^\n]*|^[ \t]*[rR]?(?:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)))
    |(?P<string>[rRbBfFuU]{0,2}
        (?:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?))
    |(?P<dropped>(?:from\ +[\w.]+\ +)?import\ *\([\w\s,]*\)|(?:from\ +[\w.]+\ +)?import\ [\w.,*\ ]*
        |self\b\ *[.,]?|@[\w.]+|[;\\]
        |->[^:\n]{0,80}  # the type of a result, and then of a parameter or a variable
        |:\ *(?:[A-Za-z][\w.]*(?:\[[^\n=()]{0,60}\])?(?:\ *\|\ *\w+)*\ *(?=[,)=]))?)
    |(?P<name>(?!\d)\w+)
"""
_STRING_PREFIX = "rRbBfFuU"
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


@dataclass
class Lexemes:
    """What one file is made of. Each part comes with the number of its line."""

    tokens: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each token
    starts: list[int] = field(default_factory=list)  # the index of the first token of each class or member
    comments: list[tuple[int, str]] = field(default_factory=list)  # a line at a time
    strings: list[tuple[int, str]] = field(default_factory=list)
    names: dict[str, int] = field(default_factory=dict)  # each with the line of its first use


class _Grammar(NamedTuple):
    pattern: re.Pattern[str]
    keywords: frozenset[str]
    openers: frozenset[str]  # words that begin a class or a member
    dropped: frozenset[str] = frozenset()


@cache
def _grammar(language: str) -> _Grammar:
    if language == "python":
        return _Grammar(_pattern(_PYTHON), frozenset(keyword.kwlist), frozenset({"def", "class"}))
    return _Grammar(_pattern(_JAVA), KEYWORDS, MODIFIERS - {"final"} | {"class", "enum"}, MODIFIERS)


def _pattern(tokens: str) -> re.Pattern[str]:
    """The first part fails at once in white space, which is half of a program."""
    return re.compile(rf"(?:(?=\S)|^|$)(?:\n|{tokens}|\d[\w.]*|\S)", re.DOTALL | re.MULTILINE | re.VERBOSE)


def read_lexemes(texts: Iterable[str], language: str) -> list[Lexemes]:
    """The lexemes of each file of one program.

    A name that only ever follows a dot, such as `nextInt`, is a library's. It cannot be changed, so it is kept.
    """
    chosen: set[str] = set()
    files = [_read_file(text, _grammar(language), chosen) for text in texts]
    for file in files:
        file.tokens = [NAME if token in chosen else token for token in file.tokens]
    return files


def _read_file(text: str, grammar: _Grammar, chosen: set[str]) -> Lexemes:
    """The file's lexemes, with its names as they are written. Those that its author chose are added to `chosen`."""
    found, previous, next_line = Lexemes(), "", 1
    calls: list[bool] = []  # for each open parenthesis, whether it holds arguments
    for match in grammar.pattern.finditer(text.replace("\r\n", "\n").replace("\r", "\n")):
        token, kind, line = match[0], match.lastgroup, next_line
        if "\n" in token:
            next_line += token.count("\n")
        is_kept = kind != "dropped" and token != "\n"
        if token in grammar.keywords:
            kind, is_kept = None, token not in grammar.dropped
            if token in grammar.openers:
                found.starts.append(len(found.tokens))
        elif kind == "name":
            found.names.setdefault(token, line)
            if previous != ".":
                chosen.add(token)
        elif kind == "comment":
            found.comments += enumerate(token.split("\n"), line)
            is_kept = False
        elif kind == "string":
            content = token.lstrip(_STRING_PREFIX).strip("\"'")
            found.strings.append((line, content))
            token = '"' + _PLACEHOLDER.sub("{}", content)
        elif token == "(":
            is_kept = previous == NAME
            calls.append(is_kept)
        elif token in (")", "]", "}"):
            if previous == ",":
                del found.tokens[-1], found.lines[-1]
                previous = ""
            if token == ")" and calls:
                is_kept = calls.pop()
        if is_kept:
            found.tokens.append(token)
            found.lines.append(line)
            previous = NAME if kind == "name" else token
    return found
