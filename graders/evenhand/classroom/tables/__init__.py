"""Reads tables as spreadsheets and LMSs save them, in CSV or .xlsx, and writes CSV that they can open.

`workbooks` is imported only when a file is one, because openpyxl takes longer to import than all the rest of `batch`.
"""

from evenhand.classroom.tables.delimited import FORMULA_STARTS, parse_rows, to_csv
from evenhand.classroom.tables.reader import read_table
from evenhand.classroom.tables.table import Row, Table, plain, plain_id

__all__ = ["FORMULA_STARTS", "Row", "Table", "parse_rows", "plain", "plain_id", "read_table", "to_csv"]
