"""Finds the table in a file: its format, its delimiter or sheet, and its header."""

from collections.abc import Callable, Iterator
from pathlib import Path

from evenhand.classroom.tables.delimited import MAX_BYTES, cell_value, has_open_quote, lossless_encoding, parse_rows
from evenhand.classroom.tables.table import Row, Table
from evenhand.errors import InputError
from evenhand.intake import decode_text

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 30
_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how each begins


def read_table(path: Path, is_wanted: Callable[[Table], object], wanted: str) -> Table:
    """Read the file at `path`, with the first delimiter and header that make a table for which `is_wanted` holds.

    `wanted` completes the refusal "The file is not ...".
    """
    data = _read(path)
    read = _read_workbook if data.startswith(_WORKBOOK) else _read_csv
    if table := read(path, data, is_wanted):
        return table
    raise InputError(f"{path} is not {wanted}")


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"{path} {'is not an ordinary file' if path.exists() else 'does not exist'}.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is too large to be a table of one class.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Close it, or check its permissions.") from error


def _read_csv(path: Path, data: bytes, is_wanted: Callable[[Table], object]) -> Table | None:
    if data.startswith(_OLD_WORKBOOK):
        raise InputError(f"{path} is an old or encrypted workbook. Save the table as CSV or .xlsx.")
    if len(data) % 2 and lossless_encoding(data) != "utf-8":
        raise InputError(f"{path} is cut off or damaged. Save it again.")
    text = decode_text(data)
    for delimiter in sorted(_DELIMITERS, key=text.count, reverse=True):
        parsed = list(parse_rows(f"{text}\n", delimiter))
        rows = [Row(line, list(map(cell_value, cells))) for line, _, cells in parsed]
        if table := next(filter(is_wanted, _tables(path, data, rows, delimiter=delimiter)), None):
            # A stray quote would silently swallow the rows below it.
            for line, source, cells in parsed:
                if "\n" in "".join(cells) and has_open_quote(source, delimiter):
                    raise table.error(Row(line, cells), "a quote is never closed. Close it, or remove it.")
            return table
    return None


def _read_workbook(path: Path, data: bytes, is_wanted: Callable[[Table], object]) -> Table | None:
    from evenhand.classroom.tables.workbooks import read_sheets  # slow to import

    found = []
    for title, lines in read_sheets(path, data):
        rows = [Row(line, cells) for line, cells in enumerate(lines, 1)]
        if table := next(filter(is_wanted, _tables(path, data, rows, sheet=title)), None):
            found.append(table)
    if len(found) > 1:
        raise InputError(f"{path} has such a table on two sheets, {found[0].sheet} and {found[1].sheet}. Keep one.")
    return found[0] if found else None


def _tables(path: Path, data: bytes, rows: list[Row], *, delimiter: str = "", sheet: str = "") -> Iterator[Table]:
    """A table for each of the first rows, with that row as its header."""
    rows = [row for row in rows if any(row.cells)]
    for position, header in enumerate(rows[:_LINES_ABOVE_HEADER], 1):
        yield Table(path, data, delimiter, header, rows[position:], sheet)
