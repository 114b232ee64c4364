"""Reads tables as spreadsheets and LMSs save them, in CSV or .xlsx, and writes tables that they can open."""

from evenhand.classroom.tables.table import Row, Table, plain, plain_id, read_table, to_csv, to_xlsx

__all__ = ["Row", "Table", "plain", "plain_id", "read_table", "to_csv", "to_xlsx"]
