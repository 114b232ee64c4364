"""Reads tables as spreadsheets and LMSs save them, in CSV or .xlsx, and writes tables that they can open."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from evenhand.classroom.tables import workbooks
from evenhand.errors import InputError
from evenhand.intake import decode_text, encoding_of
from evenhand.reports.text import printable

_DELIMITERS = ",;\t|"
_MAX_BYTES = 50_000_000
_LINES_ABOVE_HEADER = 30
_FORMULA = ("=", "+", "-", "@", "\t")
_ZIP = b"PK\x03\x04"
_BOM = "\ufeff"
# Each form of number, with its separator of thousands.
_NUMBERS = {
    r"\d+(\.\d*)?|\.\d+": ",",
    r"\d*,\d+": ".",
    r"[1-9]\d{0,2}(,\d{3})+\.\d+": ",",
    r"[1-9]\d{0,2}(\.\d{3})+,\d+": ".",
}

csv.field_size_limit(_MAX_BYTES)  # a cell of a Moodle worksheet can hold a whole submission


@dataclass(frozen=True)
class Row:
    """One row of a table. A cell that it lacks is empty."""

    line: int  # where it starts in the file
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """A CSV file, or one sheet of a workbook: its header, its rows, and its bytes."""

    path: Path
    data: bytes
    delimiter: str
    header: Row
    rows: list[Row]  # those below the header that are not empty
    sheet: str = ""  # its title, in a workbook

    @property
    def is_workbook(self) -> bool:
        return bool(self.sheet)

    def column(self, *names: str) -> int | None:
        """The first column that has one of `names`, whatever its case and spacing."""
        titles = [plain(cell) for cell in self.header.cells]
        return next((titles.index(plain(name)) for name in names if plain(name) in titles), None)

    def error(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {message}")

    def number(self, row: Row, text: str) -> Decimal:
        """A number with a decimal point or comma. One that could be read in two ways is refused."""
        signed = re.fullmatch(r"([-+−–]?) ?(.*)", text, re.DOTALL)
        assert signed
        sign, digits = "" if signed[1] in ("", "+") else "-", signed[2]
        if found := re.fullmatch(r"([1-9]\d{0,2})[.,](\d{3})", digits):
            whole, part = sign + found[1], found[2]
            raise self.error(
                row, f"'{text}' is ambiguous. Write {whole}{part} or {whole}.{part.rstrip('0').ljust(3, '0')}0."
            )
        for form, thousands in _NUMBERS.items():
            if re.fullmatch(form, digits, re.ASCII) and len(digits) < 25:
                return Decimal(sign + digits.replace(thousands, "").replace(",", "."))
        raise self.error(row, f"'{text}' is not a number. Write points as 2, 1.5 or -3.")

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with `values`, keyed by `Row.line`, in one column. In CSV, every other byte stays as it is."""
        if self.is_workbook:
            return workbooks.with_column(self.path, self.data, self.sheet, column, values)
        encoding = _lossless_encoding(self.data)
        errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        text = self.data.decode(encoding, errors)
        body = text.lstrip(_BOM)
        rows = [
            _with_cell(source, cells, column, values[line], self.delimiter) if line in values else source
            for line, source, cells in _parse(body, self.delimiter)
        ]
        return (text.removesuffix(body) + "".join(rows)).encode(encoding, errors)


def plain(text: str) -> str:
    """Text to compare: only its letters and digits, in one case."""
    return re.sub(r"[\W_]", "", text.casefold())


def plain_id(text: str) -> str:
    """An id to compare. A spreadsheet drops its leading zeros, and may give it a decimal point."""
    return re.sub(r"^0+(?=.)|(?<=\d)[.,]0$", "", unicodedata.normalize("NFKC", text).casefold())


def read_table(path: Path, is_wanted: Callable[[Table], object], wanted: str) -> Table:
    """Read the file at `path`, with the first header and delimiter that make it the table that is wanted."""
    data = _read(path)
    if data.startswith(_ZIP):
        return _read_workbook(path, data, is_wanted, wanted)
    text = decode_text(data)
    for delimiter in sorted(_DELIMITERS, key=text.count, reverse=True):
        parsed = list(_parse(f"{text}\n", delimiter))
        rows = [Row(line, values) for line, source, cells in parsed if any(values := _values(source, cells))]
        for position, header in enumerate(rows[:_LINES_ABOVE_HEADER], 1):
            if is_wanted(table := Table(path, data, delimiter, header, rows[position:])):
                _require_closed_quotes(table, parsed)
                return table
    raise InputError(f"{path} is not {wanted}")


def _read_workbook(path: Path, data: bytes, is_wanted: Callable[[Table], object], wanted: str) -> Table:
    found = []
    for title, lines in workbooks.read_sheets(path, data):
        rows = [Row(line, cells) for line, cells in enumerate(lines, 1) if any(cells)]
        headers = enumerate(rows[:_LINES_ABOVE_HEADER], 1)
        tables = (Table(path, data, "", header, rows[position:], title) for position, header in headers)
        if table := next(filter(is_wanted, tables), None):
            found.append(table)
    if not found:
        raise InputError(f"{path} is not {wanted}")
    if len(found) > 1:
        raise InputError(f"{path} has such a table on two sheets, {found[0].sheet} and {found[1].sheet}. Keep one.")
    return found[0]


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"{path} {'is not an ordinary file' if path.exists() else 'does not exist'}.")
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"{path} is too large to be a table of one class.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Close it, or check its permissions.") from error
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or encrypted workbook. Save the table as CSV or .xlsx.")
    if not data.startswith(_ZIP) and len(data) % 2 and _lossless_encoding(data) != "utf-8":
        raise InputError(f"{path} is cut off or damaged. Save it again.")
    return data


def _lossless_encoding(data: bytes) -> str:
    """A codec that writes back the bytes that it read. UTF-8 with escapes does that for every code page."""
    encoding = encoding_of(data)
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-le" if data.startswith(b"\xff") else f"{encoding}-be"
    return encoding if encoding.startswith("utf-16") else "utf-8"


def _parse(text: str, delimiter: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's first line number, its text as it is written, and its cells."""
    lines = io.StringIO(text, newline="").readlines()
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    for cells in reader:
        yield start + 1, "".join(lines[start : reader.line_num]), cells
        start = reader.line_num


def _require_closed_quotes(table: Table, parsed: Iterable[tuple[int, str, list[str]]]) -> None:
    """Refuse a stray quote, which would silently swallow the rows below it."""
    for line, source, cells in parsed:
        if '"' in source and "\n" in "".join(cells):
            try:
                next(csv.reader([source], delimiter=table.delimiter, skipinitialspace=True, strict=True))
            except csv.Error:
                raise table.error(Row(line, cells), "a quote is never closed. Close it, or remove it.") from None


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


def _values(source: str, cells: list[str]) -> list[str]:
    """A row's cells, without their spaces, or the apostrophe that keeps one from being a formula."""
    cells = list(map(str.strip, cells))
    if "'" not in source:
        return cells
    return [cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA) else cell for cell in cells]


def to_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    """A table that Excel opens as UTF-8, and in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_written(cell) for cell in row] for row in rows)
    return _BOM + text.getvalue()


def to_xlsx(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """A workbook of one sheet, in which no text is taken for a formula."""
    return workbooks.new_workbook(rows)


def _written(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return f"'{printable(cell)}" if cell.lstrip(" \n").startswith(_FORMULA) else printable(cell)
    return "" if cell is None else f"{Decimal(str(cell)).normalize():f}"
