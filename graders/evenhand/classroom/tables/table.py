"""A table that has been read: its rows, its columns by title, and its numbers."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from evenhand.classroom.tables import delimited
from evenhand.errors import InputError

# Each form of number, with its separator of thousands.
_NUMBERS = {
    r"\d+(\.\d*)?|\.\d+": ",",
    r"\d*,\d+": ".",
    r"[1-9]\d{0,2}(,\d{3})+\.\d+": ",",
    r"[1-9]\d{0,2}(\.\d{3})+,\d+": ".",
}
_MOST_DIGITS = 24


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
        return next((self._titles.index(title) for title in map(plain, names) if title in self._titles), None)

    @cached_property
    def _titles(self) -> list[str]:
        return [plain(cell) for cell in self.header.cells]

    def error(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {message}")

    def number(self, row: Row, text: str) -> Decimal:
        """A number with a decimal point or comma. One that could be read in two ways is refused."""
        sign = "-" if text.startswith(("-", "−", "–")) else ""
        digits = re.sub(r"^[-+−–]? ?", "", text)
        if found := re.fullmatch(r"([1-9]\d{0,2})[.,](\d{3})", digits):
            whole, part = sign + found[1], found[2]
            raise self.error(row, f"'{text}' is ambiguous. Write {whole}{part} or {whole}.{part}0.")
        for form, thousands in _NUMBERS.items():
            if re.fullmatch(form, digits, re.ASCII) and len(digits) <= _MOST_DIGITS:
                return Decimal(sign + digits.replace(thousands, "").replace(",", "."))
        raise self.error(row, f"'{text}' is not a number. Write points as 2, 1.5 or -3.")

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with `values`, keyed by `Row.line`, in one column. In CSV, every other byte stays as it is."""
        if not self.is_workbook:
            return delimited.with_column(self.data, self.delimiter, column, values)
        from evenhand.classroom.tables import workbooks  # slow to import

        return workbooks.with_column(self.path, self.data, self.sheet, column, values)


def plain(text: str) -> str:
    """Text to compare: only its letters and digits, in one case."""
    return re.sub(r"[\W_]", "", text.casefold())


def plain_id(text: str) -> str:
    """An id to compare. A spreadsheet drops its leading zeros, and may give it a decimal point."""
    return re.sub(r"^0+(?=.)|(?<=\d)[.,]0$", "", unicodedata.normalize("NFKC", text).casefold())
