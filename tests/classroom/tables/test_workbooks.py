import io
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from evenhand.classroom.tables import read_table
from evenhand.errors import InputError


def table_of(workbook, path):
    workbook.save(path)
    return read_table(path, lambda table: table.column("points") is not None, "a table of points.")


def workbook_of(*rows):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Marks")
    for row in rows:
        sheet.append(row)
    return workbook


def test_cells_are_read_as_they_are_shown(tmp_path):
    workbook = workbook_of(["Lab 1"], [], ["id", "points"], [101, 1.125], ["007", -0.1], [date(2026, 3, 1), "=1+1"])
    workbook["Marks"]["B5"].number_format = "0%"
    table = table_of(workbook, tmp_path / "t.xlsx")
    assert [row.cells for row in table.rows[1:]] == [["007", "-10%"], ["2026-03-01", "=1+1"]]
    first = table.rows[0]
    assert (first.line, first[0], table.number(first, first[1])) == (4, "101", Decimal("1.125"))


def test_only_one_column_changes(tmp_path):
    workbook = workbook_of(["id", "points", "twice"], ["007", 1, "=B2*2"], ["008", 2, None], ["009", 3, None])
    workbook["Marks"]["B2"].number_format = "0.00"
    filled = table_of(workbook, tmp_path / "t.xlsx").with_column(1, {2: "7,5", 4: "10"})
    sheet = openpyxl.load_workbook(io.BytesIO(filled))["Marks"]
    assert list(sheet.values)[1:] == [("007", 7.5, "=B2*2"), ("008", 2, None), ("009", 10, None)]
    assert (sheet["B2"].number_format, sheet["C2"].data_type, sheet["B4"].data_type) == ("0.00", "f", "n")


def test_two_sheets_that_could_be_meant_are_refused(tmp_path):
    workbook = workbook_of(["points"], [1])
    workbook.active.append(["points"])
    with pytest.raises(InputError, match="two sheets, Sheet and Marks"):
        table_of(workbook, tmp_path / "t.xlsx")
