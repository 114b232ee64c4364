"""Reads source text as the tokens that `evenhand similar` compares. The text does not have to compile.

Every name that the author chose becomes the same token. What can be changed without understanding the program is
dropped: layout, imports, modifiers, braces, grouping and annotations. Regular expressions do this faster than a lexer.
"""

import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from evenhand.languages.java.analysis.tokens import KEYWORDS, MODIFIERS

NAME = "<name>"

_JAVA = r"""
    (?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<string>\"\"\".*?(?:\"\"\"|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)
    |(?P<dropped>(?:import|package)\s[\w.*\ ]*|this\s*\.|@\w+|[;{}])
    |(?P<name>(?!\d)[\w$]+)
    |\d[\w.]*|\S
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
    |\d[\w.]*|\S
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
    names: list[tuple[int, str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Grammar:
    pattern: re.Pattern[str]
    keywords: frozenset[str]
    openers: frozenset[str]  # words that begin a class or a member
    dropped: frozenset[str] = frozenset()


_FLAGS = re.DOTALL | re.MULTILINE | re.VERBOSE
_GRAMMARS = {
    "java": _Grammar(
        re.compile(rf"\n|{_JAVA}", _FLAGS), KEYWORDS, MODIFIERS - {"final"} | {"class", "enum"}, MODIFIERS
    ),
    "python": _Grammar(re.compile(rf"\n|{_PYTHON}", _FLAGS), frozenset(keyword.kwlist), frozenset({"def", "class"})),
}


def read_lexemes(texts: Iterable[str], language: str) -> list[Lexemes]:
    """The lexemes of each file of one program.

    A name that only ever follows a dot, such as `nextInt`, is a library's. It cannot be changed, so it is kept.
    """
    chosen: set[str] = set()
    files = [_read_file(text, _GRAMMARS[language], chosen) for text in texts]
    for file in files:
        file.tokens = [NAME if token in chosen else token for token in file.tokens]
    return files


def _read_file(text: str, grammar: _Grammar, chosen: set[str]) -> Lexemes:
    found, previous = Lexemes(), ""
    calls: list[bool] = []  # for each open parenthesis, whether it holds arguments
    for kind, token, line in _scan(text, grammar):
        is_kept = kind not in ("comment", "dropped") and token not in grammar.dropped
        if token in grammar.openers:
            found.starts.append(len(found.tokens))
        if kind == "name":
            found.names.append((line, token))
            if previous != ".":
                chosen.add(token)
        elif kind == "comment":
            found.comments += enumerate(token.split("\n"), line)
        elif kind == "string":
            content = token.lstrip(_STRING_PREFIX).strip("\"'")
            found.strings.append((line, content))
            token = '"' + _PLACEHOLDER.sub("{}", content)
        elif token == "(":
            is_kept = previous == "name"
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
            previous = "name" if kind == "name" else token
    return found


def _scan(text: str, grammar: _Grammar) -> Iterator[tuple[str | None, str, int]]:
    """The kind, text and line of everything but white space."""
    line = 1
    for match in grammar.pattern.finditer(text.replace("\r\n", "\n").replace("\r", "\n")):
        written = match[0]
        if written != "\n":
            yield None if written in grammar.keywords else match.lastgroup, written, line
        line += written.count("\n")
