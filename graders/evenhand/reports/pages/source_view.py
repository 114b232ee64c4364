"""The student's source for the page: highlighted, with an anchor for each line and the findings beside it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html import escape
from typing import NamedTuple

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType
from pygments.util import ClassNotFound

from evenhand.reports.text import clip, printable, split_lines
from evenhand.result import Result, Source

_LINES_SHOWN, _LINE_LENGTH = 3000, 1000
# Lexers take quadratic time on some input, so only so much is highlighted. The rest is shown plain.
_HIGHLIGHTED_A_FILE, _HIGHLIGHTED_IN_ALL = 30_000, 100_000
_CSS_CLASSES = (
    (Comment, "c"),
    (String.Doc, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Decorator, "n"),
    (Name.Class, "f"),
    (Name.Function, "f"),
)


class Remark(NamedTuple):
    """Something said beside a line. `target` is the anchor of its full account."""

    kind: str
    message: str
    target: str


@dataclass
class Listing:
    """One file. Remarks on the whole of it, or on a line that is not shown, are kept at line 0."""

    anchor: str
    path: str
    archive: str | None
    lines: Sequence[Markup]
    omitted: int
    remarks: dict[int, list[Remark]] = field(default_factory=lambda: defaultdict(list))

    def shows(self, line: int | None) -> bool:
        return line is not None and 1 <= line <= len(self.lines)

    def anchor_at(self, line: int | None) -> str:
        return f"{self.anchor}-{line}" if self.shows(line) else self.anchor

    def add(self, line: int | None, remark: Remark) -> None:
        here = self.remarks[line if line and self.shows(line) else 0]
        if all(remark.message != other.message for other in here):
            here.append(remark)


def list_sources(result: Result, sources: Sequence[Source] | None = None) -> dict[str, Listing]:
    """Each file by its path, with nothing remarked on yet. The files are the graded ones, unless `sources` is given."""
    graded = {source.path for source in result.sources}
    listings = {}
    allowance = _HIGHLIGHTED_IN_ALL
    for index, source in enumerate(result.sources if sources is None else sources, 1):
        lines = split_lines(source.text)
        text = "".join(f"{clip(line, _LINE_LENGTH)}\n" for line in lines[:_LINES_SHOWN])
        affordable = len(text) <= min(allowance, _HIGHLIGHTED_A_FILE)
        if affordable:
            allowance -= len(text)
        language = result.language if source.path in graded else source.path.rpartition(".")[2].lower()
        marked_up = highlight(text, language if affordable else "text")
        omitted = max(0, len(lines) - _LINES_SHOWN)
        listings[source.path] = Listing(f"file{index}", source.path, source.archive, marked_up, omitted)
    return listings


@lru_cache(maxsize=8)  # `check --watch` shows mostly the same files again
def highlight(code: str, language: str) -> Sequence[Markup]:
    """Each line as HTML that is whole by itself, even inside a comment of many lines."""
    text = "".join(f"{printable(line)}\n" for line in split_lines(code))
    parts = []
    for _, token, value in _lexer(language).get_tokens_unprocessed(text):
        html = escape(value, quote=False)
        if css_class := _css_class(token):
            opening = f'<span class="{css_class}">'
            html = opening + html.replace("\n", f"</span>\n{opening}") + "</span>"
        parts.append(html)
    return [Markup(line) for line in "".join(parts).split("\n")[:-1]]


@cache
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return get_lexer_by_name("text")


@cache
def _css_class(token: _TokenType) -> str:
    return next((name for family, name in _CSS_CLASSES if family in token.split()), "")
