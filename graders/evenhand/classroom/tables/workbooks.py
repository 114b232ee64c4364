"""Reads Excel workbooks, and fills in a column of one."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import Cell, MergedCell

from evenhand.errors import InputError

_MOST_CELLS = 5_000_000


def read_sheets(path: Path, data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """The title and the rows of each visible sheet. A formula gives its saved value or, with none, its own text."""
    values, formulas = _load(path, data, data_only=True), _load(path, data, data_only=False)
    for sheet in values.worksheets:
        if sheet.sheet_state != "visible":
            continue
        if sheet.max_row * sheet.max_column > _MOST_CELLS:
            raise InputError(f"{path} is too large to be a table of one class. Copy the table into a new workbook.")
        pairs = zip(sheet.iter_rows(), formulas[sheet.title].iter_rows(), strict=True)
        yield sheet.title, [list(map(_text, row, written)) for row, written in pairs]


def with_column(path: Path, data: bytes, title: str, column: int, values: Mapping[int, str]) -> bytes:
    """The workbook with the numbers in `values`, keyed by row number, in one column of a sheet."""
    workbook = _load(path, data, data_only=False)
    for line, value in values.items():
        cell = workbook[title].cell(line, column + 1)
        if isinstance(cell, MergedCell):
            raise InputError(f"{path}, line {line}: the cell to fill is merged with another. Unmerge them.")
        cell.value = float(value.replace(",", "."))
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _load(path: Path, data: bytes, *, data_only: bool) -> openpyxl.Workbook:
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that openpyxl does not keep
            return openpyxl.load_workbook(io.BytesIO(data), data_only=data_only, rich_text=not data_only)
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InputError(f"{path} is damaged, or is no .xlsx workbook. Save the table as CSV or .xlsx.") from error


def _text(cell: Cell | MergedCell, written: Cell | MergedCell) -> str:
    """A cell as text. `written` is the same cell, with its formula in place of the formula's value."""
    value = cell.value
    if value is None:
        is_uncalculated = written.data_type == "f" and cell.data_type == "n"
        return str(written.value) if is_uncalculated else ""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time.min and "h" not in cell.number_format.lower() else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    number = Decimal(f"{value:.15g}")  # the digits that Excel shows
    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{_digits(number * 100)}%"
    return _digits(number)


def _digits(number: Decimal) -> str:
    """A fourth decimal keeps 1.125 from looking like a thousand and more."""
    number = number.normalize()
    return f"{number:.4f}" if number.as_tuple().exponent == -3 else f"{number:f}"
