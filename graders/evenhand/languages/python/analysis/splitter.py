"""Finds where statements begin in text that may not parse."""

import re

from evenhand.languages.python.analysis.syntax import indent_of

DEFINITION = re.compile(r"\s*(?:@\w|(?:async\s+)?def\b|class\b)")

_TOKEN = re.compile(
    r"""\#.*|(?P<long>\"\"\"|''')|"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?|\\\n|[][(){}\n]""",
)
_LONG_STRING = {quotes: re.compile(rf"(?:\\[\s\S]|[^\\])*?{quotes}") for quotes in ('"""', "'''")}
_HEADER = re.compile(r"\s*(?:async\s+)?(?:def|class)\b")
_OPENER = {")": "(", "]": "[", "}": "{"}


def statement_starts(text: str) -> list[int]:
    """The lines, counted from 0, that are not blank, a comment, or the inside of a sound string or bracket."""
    lines = text.split("\n")
    continued: set[int] = set()
    brackets: list[tuple[str, int]] = []
    line = position = 0
    while token := _TOKEN.search(text, position):
        position = _end_of_long_string(text, token) if token["long"] else token.end()
        word = token[0]
        if word == "\n":
            line += 1
            if _HEADER.match(lines[line]):  # no bracket holds a definition, so those still open never close
                brackets.clear()
        elif word in "([{":
            brackets.append((word, line))
        elif word in _OPENER:
            if brackets and brackets[-1][0] != _OPENER[word] and brackets[-2:-1] and brackets[-2][0] == _OPENER[word]:
                brackets.pop()
            if brackets and brackets[-1][0] == _OPENER[word]:
                continued.update(range(brackets.pop()[1] + 1, line + 1))
        elif crossed := text.count("\n", token.start(), position):
            continued.update(range(line + 1, line + crossed + 1))
            line += crossed
    return [
        number
        for number, content in enumerate(lines)
        if number not in continued and content.strip()[:1] not in ("", "#")
    ]


def width_of(line: str) -> int:
    return len(indent_of(line).expandtabs(4))


def _end_of_long_string(text: str, opening: re.Match[str]) -> int:
    """Where the string ends, unless its own closing quotes are missing and these open another docstring."""
    rest = _LONG_STRING[opening[0]].match(text, opening.end())
    if rest is None:
        return opening.end()
    *before, last = rest[0][:-3].split("\n")
    previous = next((line for line in reversed(before) if line.strip()), "")
    follows_header = not last.strip() and _HEADER.match(previous) and previous.rstrip().endswith(":")
    precedes_words = before and re.match(r"(?!if\b|in\b|for\b|else\b)\w", text[rest.end() : rest.end() + 6])
    return opening.end() if follows_header or precedes_words else rest.end()
