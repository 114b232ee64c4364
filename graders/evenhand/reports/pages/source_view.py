"""The student's source for the page: highlighted, with an anchor for each line and the findings beside it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from evenhand.languages import SUFFIXES
from evenhand.languages.syntax import find_tokens
from evenhand.reports.text import clip, printable, split_lines
from evenhand.result import Result, Source

_LINES_SHOWN, _LINE_LENGTH = 3000, 1000
_MOST_HIGHLIGHTED = 100_000  # characters of one file, since markup can make a page ten times as large
_CSS_CLASSES = {"comment": "c", "string": "s", "number": "n", "annotation": "n", "keyword": "k", "definition": "f"}


class Remark(NamedTuple):
    """Something said beside a line. `target` is the anchor of its full account."""

    kind: str
    message: str
    target: str


class Listing:
    """One file, highlighted. Remarks on the whole of it, or on a line that is not shown, are kept at line 0."""

    def __init__(self, source: Source, language: str, anchor: str = "") -> None:
        self.path, self.archive, self.anchor = source.path, source.archive, anchor
        lines = split_lines(source.text)
        self.lines = highlight("".join(f"{clip(line, _LINE_LENGTH)}\n" for line in lines[:_LINES_SHOWN]), language)
        self.omitted = len(lines) - len(self.lines)
        self.remarks: dict[int, list[Remark]] = defaultdict(list)

    def shows(self, line: int | None) -> bool:
        return line is not None and 1 <= line <= len(self.lines)

    def anchor_at(self, line: int | None) -> str:
        return f"{self.anchor}-{line}" if self.shows(line) else self.anchor

    def add(self, line: int | None, remark: Remark) -> None:
        here = self.remarks[line if line and self.shows(line) else 0]
        if all(remark.message != other.message for other in here):
            here.append(remark)

    def passages(self) -> Iterator[tuple[Markup, list[Remark]]]:
        """The lines as HTML, in runs that each end with a line's remarks. A template's loop would be much slower."""
        rows = []
        for number, line in enumerate(self.lines, 1):
            remarks = self.remarks.get(number)
            classes = f"line flagged {remarks[0].kind}" if remarks else "line"
            row = f'<div class="{classes}" id="{self.anchor}-{number}" data-line="{number}"><code>{line!s}</code></div>'
            rows.append(row)
            if remarks or number == len(self.lines):
                yield Markup("\n".join(rows)), remarks or []
                rows = []


def list_sources(result: Result, sources: Sequence[Source] | None = None) -> dict[str, Listing]:
    """Each file by its path, with nothing remarked on yet. The files are the graded ones, unless `sources` is given."""
    listings = {}
    for index, source in enumerate(result.sources if sources is None else sources, 1):
        is_graded = any(source.path == graded.path for graded in result.sources)
        by_suffix = (name for name, suffix in SUFFIXES.items() if source.path.lower().endswith(suffix))
        listings[source.path] = Listing(source, result.language if is_graded else next(by_suffix, ""), f"file{index}")
    return listings


def highlight(code: str, language: str) -> list[Markup]:
    """Each line as HTML that is whole by itself, even inside a comment of many lines."""
    text = printable("".join(f"{line}\n" for line in split_lines(code)))
    parts, done = [], 0
    for kind, start, end in find_tokens(text[:_MOST_HIGHLIGHTED], language):
        opening = f'<span class="{_CSS_CLASSES[kind]}">'
        token = escape(text[start:end], quote=False).replace("\n", f"</span>\n{opening}")
        parts.append(f"{escape(text[done:start], quote=False)}{opening}{token}</span>")
        done = end
    parts.append(escape(text[done:], quote=False))
    return [Markup(line) for line in "".join(parts).split("\n")[:-1]]
