"""Styled text, and the console that shows it. Importing rich's own took longer than drawing a whole result."""

import re
from itertools import groupby
from typing import NamedTuple, TextIO

import typer
from rich.cells import cell_len

_CODES = {"bold": 1, "dim": 2, "underline": 4}
_CODES |= {"red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}
_WHOLE_WORDS = re.compile(r" *[^ ].* ")


class Text:
    """Text with a style for each character. A style is some words of `_CODES`, such as "bold red"."""

    def __init__(self, plain: str = "", style: str | list[str] = "") -> None:
        self.plain = plain
        self.styles = [style] * len(plain) if isinstance(style, str) else style

    def __add__(self, other: "Text | str") -> "Text":
        other = Text(other) if isinstance(other, str) else other
        return Text(self.plain + other.plain, self.styles + other.styles)

    def __getitem__(self, part: slice) -> "Text":
        return Text(self.plain[part], self.styles[part])

    def __bool__(self) -> bool:
        return bool(self.plain)

    @property
    def width(self) -> int:
        """How many columns it takes. A Chinese character takes two."""
        return cell_len(self.plain)

    def padded(self, width: int) -> "Text":
        return self + " " * (width - self.width)

    def cropped(self, width: int) -> "Text":
        """As much of the start as fits, but at least one character."""
        start = self[: max(1, width)]
        while start.width > width and start.plain[1:]:
            start = start[:-1]
        return start

    def rstrip(self) -> "Text":
        return self[: len(self.plain.rstrip())]

    def wrap(self, width: int) -> list["Text"]:
        """Rows that are broken between words. Only a word that is longer than a row is cut."""
        rows = []
        for line in re.finditer(r"(?m)^.*$", self.plain):
            rest = self[line.start() : line.end()].rstrip()
            while (end := len(rest.cropped(width).plain)) < len(rest.plain):
                if words := _WHOLE_WORDS.match(rest.plain, 0, end + 1):
                    end = words.end()
                rows.append(rest[:end].rstrip())
                rest = rest[len(rest.plain) - len(rest.plain[end:].lstrip()) :]
            rows.append(rest)
        return rows

    def coloured(self) -> str:
        """The text with a terminal's escape codes for its styles."""
        parts = []
        for style, run in groupby(zip(self.plain, self.styles, strict=True), lambda pair: pair[1]):
            text, codes = "".join(character for character, _ in run), [str(_CODES[word]) for word in style.split()]
            parts.append(f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes else text)
        return "".join(parts)


class Console(NamedTuple):
    """A terminal or a log, with its size and what it can show."""

    stream: TextIO
    width: int
    height: int
    is_terminal: bool
    has_colour: bool

    def print(self, lines: list[Text]) -> None:
        texts = [line.coloured() if self.has_colour else line.plain for line in map(Text.rstrip, lines)]
        typer.echo("\n".join(texts), self.stream, color=self.has_colour)  # which translates the codes for Windows

    def clear(self) -> None:
        typer.echo("\x1b[2J\x1b[H", self.stream, nl=False)
