"""A tokenizer for Java that accepts any text, however broken."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

MODIFIERS = frozenset(
    {"public", "protected", "private", "static", "final", "abstract", "default", "sealed", "strictfp"}
    | {"synchronized", "native", "transient", "volatile"}
)
KEYWORDS = MODIFIERS | frozenset(
    "assert boolean break byte case catch char class const continue do double else enum extends false finally float "  # noqa: SIM905
    "for goto if implements import instanceof int interface long new null package return short super switch this "
    "throw throws true try void while".split()
)

# A string that is never closed ends with its line.
_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)|/\*.*
    |\"\"\"[ \t]*\n(?:\\.|[^\\])*?(?:\"\"\"|\\?\Z)
    |"(?:\\[^\n]|[^"\\\n])*"?|'(?:\\[^\n]|[^'\\\n])*'?
    |non-sealed|\.?\d[\w.]*|[\w$]+|\S""",
    re.DOTALL | re.VERBOSE,
)
_INDENT = re.compile(r"[ \t]*")
_UNICODE_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "s": " ", "\n": ""}
_QUOTED = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}


class Token(NamedTuple):
    text: str
    start: int
    indent: int  # of its line
    leads: bool  # it is the first on its line

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name(self) -> bool:
        return self.text.replace("$", "_").isidentifier() and self.text not in KEYWORDS


@lru_cache(maxsize=64)
def tokenize(text: str) -> tuple[Token, ...]:
    tokens = []
    indent = previous = 0
    for match in _TOKEN.finditer(text):
        if match.lastgroup is None:
            newline = text.rfind("\n", previous, match.start())
            if leads := newline >= 0 or not previous:
                margin = _INDENT.match(text, newline + 1)
                indent = len(margin[0].expandtabs(4)) if margin else 0
            tokens.append(Token(match[0], match.start(), indent, leads))
            previous = match.end()
    return tuple(tokens)


def literals(tokens: Iterable[Token]) -> Iterator[str | int]:
    for text, *_ in tokens:
        if text.startswith('"""'):
            yield _unescaped(textwrap.dedent(text.partition("\n")[2]).removesuffix('"""'))
        elif text[0] in "\"'":
            yield _unescaped(text[1:].removesuffix(text[0]))
        elif text[0].isdigit():
            digits = text.replace("_", "").rstrip("lL")
            with suppress(ValueError):
                yield int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)


def quoted(text: str, quote: str = '"') -> str:
    """The literal that stands for `text`."""

    def escaped(character: str) -> str:
        if character == quote or character in _QUOTED:
            return _QUOTED.get(character, f"\\{quote}")
        units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        return character if character.isprintable() else "".join(f"\\u{unit}" for unit in units)

    return quote + "".join(map(escaped, text)) + quote


def _unescaped(text: str) -> str:
    text = _UNICODE_ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], text)
    text = _ESCAPE.sub(lambda m: chr(int(m[1], 8)) if m[1][0] in "01234567" else _ESCAPED.get(m[1], m[1]), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")  # which joins the pairs
