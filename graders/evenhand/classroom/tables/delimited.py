"""Parses, edits and writes CSV, with any delimiter."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from evenhand.intake import encoding_of
from evenhand.reports.text import printable

FORMULA_STARTS = ("=", "+", "-", "@", "\t")
MAX_BYTES = 50_000_000
_BOM = "\ufeff"

csv.field_size_limit(MAX_BYTES)  # a cell of a Moodle worksheet can hold a whole submission


def parse_rows(text: str, delimiter: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's first line number, its text as it is written, and its cells."""
    lines = io.StringIO(text, newline="").readlines()
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    for cells in reader:
        yield start + 1, "".join(lines[start : reader.line_num]), cells
        start = reader.line_num


def has_open_quote(source: str, delimiter: str) -> bool:
    try:
        next(csv.reader([source], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def cell_value(cell: str) -> str:
    """A cell without its spaces, or the apostrophe that keeps it from being a formula."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def lossless_encoding(data: bytes) -> str:
    """A codec that writes back the bytes that it read. UTF-8 with escapes does that for every code page."""
    encoding = encoding_of(data)
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-le" if data.startswith(b"\xff") else f"{encoding}-be"
    return encoding if encoding.startswith("utf-16") else "utf-8"


def with_column(data: bytes, delimiter: str, column: int, values: Mapping[int, str]) -> bytes:
    """The file with `values`, keyed by line number, in one column. Every other byte stays as it is."""
    encoding = lossless_encoding(data)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    text = data.decode(encoding, errors)
    body = text.lstrip(_BOM)
    rows = [
        _with_cell(source, cells, column, values[line], delimiter) if line in values else source
        for line, source, cells in parse_rows(body, delimiter)
    ]
    return (text.removesuffix(body) + "".join(rows)).encode(encoding, errors)


def _with_cell(source: str, cells: list[str], column: int, value: str, delimiter: str) -> str:
    """A row's text with one cell replaced. `csv.writer` would also change how the other cells are quoted."""
    row = source.rstrip("\r\n")
    missing = [""] * (column + 1 - len(cells))
    pieces = row.split(delimiter) + missing
    widths = [cell.count(delimiter) + 1 for cell in cells + missing]  # a quoted cell may span several pieces
    start = sum(widths[:column])
    is_quoted = pieces[start].startswith('"') or delimiter in value
    pieces[start : start + widths[column]] = [f'"{value}"' if is_quoted else value]
    return delimiter.join(pieces) + source.removeprefix(row)


def to_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    """A table that Excel opens as UTF-8, and in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_written(cell) for cell in row] for row in rows)
    return _BOM + text.getvalue()


def _written(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return f"'{printable(cell)}" if cell.lstrip(" \n").startswith(FORMULA_STARTS) else printable(cell)
    return "" if cell is None else f"{Decimal(str(cell)).normalize():f}"
