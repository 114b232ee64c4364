"""Finds the comments, strings, numbers and keywords of a source file, however broken it is.

Pygments can do this too, but it took longer than all the rest of a report, and quadratic time on some input.
"""

import keyword
import re
from collections.abc import Iterator
from typing import Literal, cast

Kind = Literal["comment", "string", "number", "annotation", "keyword", "definition"]

_NUMBER = r"(?P<number>\d\w*+(?:\.\d\w*+)?)"
# A string that is never closed ends with its line or its file, so nothing is scanned twice.
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_BLOCK = r'''"""(?:\\.|[^"\\]|"(?!""))*+(?:""")?''' + r"""|'''(?:\\.|[^'\\]|'(?!''))*+(?:''')?"""
_JAVA_DEFINITION = (
    r"(?:(?<=class )|(?<=interface )|(?<=enum ))\w++"
    r"|(?:(?<=[\w\]] )|(?<=[\w\]>?]> ))(?<!new )(?<!return )(?<!else )\w++(?=\()"
)
_PATTERNS = {
    "java": rf"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|(?P<string>{_BLOCK}|{_STRING})|{_NUMBER}"
    rf"|(?P<annotation>@\w+)|(?P<definition>{_JAVA_DEFINITION})|\w+",
    "python": rf"(?P<comment>#[^\n]*|^[ \t]*+(?:{_BLOCK}))|(?P<string>[bfrBFR]{{0,2}}(?:{_BLOCK}|{_STRING}))|{_NUMBER}"
    r"|(?P<annotation>@[\w.]+)|(?P<definition>(?:(?<=def )|(?<=class ))\w+)|\w+",
}
_JAVA_KEYWORDS = """
    abstract assert boolean break byte case catch char class continue default do double else enum extends false final
    finally float for if implements import instanceof int interface long native new null package private protected
    public record return short static super switch synchronized this throw throws transient true try var void volatile
    while yield
"""
_KEYWORDS = {"java": set(_JAVA_KEYWORDS.split()), "python": set(keyword.kwlist)}
_PLACEHOLDER = re.compile(r"(?<!\{)\{([^{}\n]+)\}")


def find_tokens(text: str, language: str) -> Iterator[tuple[Kind, int, int]]:
    """The kind, start and end of each such token. A docstring is a comment, and an unknown language has no tokens."""
    if language not in _PATTERNS:
        return
    for token in re.finditer(_PATTERNS[language], text, re.DOTALL | re.MULTILINE):
        start, end = token.span()
        kind = "keyword" if token[0] in _KEYWORDS[language] else token.lastgroup
        if kind == "string" and token[0][0] in "fF":  # what an f-string has in braces is code
            for placeholder in _PLACEHOLDER.finditer(text, start, end):
                yield "string", start, placeholder.start(1)
                start = placeholder.end(1)
        if kind:
            yield cast(Kind, kind), start, end
