"""A source file as coloured lines, for a pair's page.

The reports use Pygments and a template for each line. For a whole class, that took longer than the comparison.
"""

import html
import re
from typing import NamedTuple

from evenhand.languages.similarity import coloured_parts
from evenhand.reports.text import clip, printable, split_lines

_LINES_SHOWN, _LINE_LENGTH = 3000, 500
_ROW = '<div class="line"><i>{}</i><code>{}</code></div>\n'
_CSS_CLASSES = {"comment": "c", "string": "s", "keyword": "k", "number": "n"}


class Listing(NamedTuple):
    """A file's first lines as HTML, and how many more it has."""

    lines: list[str]
    omitted: int


def list_file(text: str, language: str) -> Listing:
    lines = split_lines(text)
    shown = printable("".join(f"{clip(line, _LINE_LENGTH)}\n" for line in lines[:_LINES_SHOWN]))
    coloured = coloured_parts(language).sub(_span, html.escape(shown, quote=False))
    rows = [_ROW.format(number, line) for number, line in enumerate(coloured.split("\n")[:-1], 1)]
    return Listing(rows, max(0, len(lines) - _LINES_SHOWN))


def _span(part: re.Match[str]) -> str:
    """A span for each line of the part, so that every line is whole by itself."""
    opening = f'<span class="{_CSS_CLASSES[part.lastgroup or ""]}">'
    return opening + part[0].replace("\n", f"</span>\n{opening}") + "</span>"
