"""Tables as spreadsheets save them, and as they open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from evenhand.errors import InputError
from evenhand.intake import decode_text
from evenhand.reports.text import printable

_DELIMITERS = ",;\t|"
_MAX_BYTES = 50_000_000
_LINES_ABOVE_HEADER = 30
_FORMULA = ("=", "+", "-", "@", "\t")
_BOM = "\ufeff"
# Each form of number, with its separator of thousands.
_NUMBERS = {
    r"\d+(\.\d*)?|\.\d+": ",",
    r"\d*,\d+": ".",
    r"[1-9]\d{0,2}(,\d{3})+\.\d+": ",",
    r"[1-9]\d{0,2}(\.\d{3})+,\d+": ".",
}


@dataclass(frozen=True)
class Row:
    index: int  # among all the rows of the file
    line: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    data: bytes
    delimiter: str
    header: Row
    rows: list[Row]  # those below the header that are not empty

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
        sign, digits = "-" * (signed[1] not in ("", "+")), signed[2]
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
        """The file with `values`, by the index of their rows, in one column. Every other byte stays as it is."""
        encoding = _encoding(self.data)
        errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        text = self.data.decode(encoding, errors)
        body = text.lstrip(_BOM)
        lines = [text[: len(text) - len(body)]]
        for index, (cells, ending) in enumerate(_split(body, self.delimiter)):
            if index in values:
                cells += [""] * (column + 1 - len(cells))
                is_quoted = cells[column].startswith('"') or self.delimiter in values[index]
                cells[column] = f'"{values[index]}"' if is_quoted else values[index]
            lines.append(self.delimiter.join(cells) + ending)
        return "".join(lines).encode(encoding, errors)


def plain(text: str) -> str:
    """Text to compare: only its letters and digits, in one case."""
    return re.sub(r"[\W_]", "", text.casefold())


def plain_id(text: str) -> str:
    """An id to compare. A spreadsheet drops its leading zeros, and may give it a decimal point."""
    return re.sub(r"^0+(?=.)|(?<=\d)[.,]0$", "", unicodedata.normalize("NFKC", text).casefold())


def read_table(path: Path, is_wanted: Callable[[Table], object], wanted: str) -> Table:
    """Read the file at `path`, with the first header and delimiter that make it the table that is wanted."""
    data = _read(path)
    text = decode_text(data)
    for delimiter in sorted(_DELIMITERS, key=lambda each: -text.count(each)):
        rows = list(_rows(text, delimiter))
        for position, header in enumerate(rows[:_LINES_ABOVE_HEADER], 1):
            if is_wanted(table := Table(path, data, delimiter, header, rows[position:])):
                return table
    raise InputError(f"{path} is not {wanted}")


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"{path} {'is not an ordinary file' if path.exists() else 'does not exist'}.")
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"{path} is too large to be a table of one class.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Close it, or check its permissions.") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook or an archive. Save the table as CSV.")
    if len(data) % 2 and _encoding(data) != "utf-8":
        raise InputError(f"{path} is cut off or damaged. Save it again.")
    return data


def _encoding(data: bytes) -> str:
    """An encoding in which the file can be split and joined again. UTF-8, with escapes, serves every 8-bit one."""
    first = decode_text(data[:4000])[:1]
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if first and data[:16].decode(encoding, "ignore").lstrip(_BOM).replace("\r", "\n").startswith(first):
            return encoding
    return "utf-8"


def _split(text: str, delimiter: str) -> Iterator[tuple[list[str], str]]:
    """Each row's cells as they are written, and its line ending. `csv` cannot give a file back as it was."""
    mark = re.escape(delimiter)
    cell = re.compile(rf'( *"(?:[^"]|"")*+" *|[^{mark}\r\n]*)({mark}|\r\n|\r|\n|\Z)')
    cells = []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != delimiter:
            yield cells, found[2]
            cells = []


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    line = 1
    for index, (cells, _) in enumerate(_split(text, delimiter)):
        values = [_value(cell) for cell in cells]
        if any(values):
            yield Row(index, line, values)
        line += 1 + sum(cell.count("\n") for cell in cells)


def _value(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        cell = cell[1:-1].replace('""', '"').strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA) else cell


def to_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    """A table that Excel opens as UTF-8, and in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_written(cell) for cell in row] for row in rows)
    return _BOM + text.getvalue()


def _written(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return "'" * cell.lstrip(" \n").startswith(_FORMULA) + printable(cell)
    return "" if cell is None else f"{Decimal(str(cell)).normalize():f}"
