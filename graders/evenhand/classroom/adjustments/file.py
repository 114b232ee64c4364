"""A file of adjustments as a table: its columns, its rows, and how some of them are rewritten."""

import copy
import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from evenhand.classroom.adjustments.decisions import Decision, Decisions
from evenhand.classroom.adjustments.names import Names
from evenhand.classroom.lms import Student
from evenhand.classroom.tables import FORMULA_STARTS, Row, Table, parse_rows, plain, read_table, to_csv
from evenhand.classroom.tables.delimited import cell_value
from evenhand.errors import InputError
from evenhand.intake import decode_text
from evenhand.result import Result

COLUMNS = ("student", "id", *Decision._fields)
_FIRST_COLUMNS, _NEW_COLUMNS = COLUMNS[:6], COLUMNS[6:]
_OLD_SCHEMA, SCHEMA = "schema 1", "schema 2"  # a cell of the header. Only the second has the new columns
_CONTROL = re.compile("[\0-\b\v-\x1f\ud800-\udfff]")  # all but tab and newline
_SIGNED = re.compile(r"[-+][\d.,]+%?")


def template(students: Sequence[Student], blank: Result) -> str:
    """A line for each student to fill in, or one for each criterion that only a person scores."""
    criteria = [criterion.id for criterion in blank.criteria if criterion.manual] or [""]
    empty = [Decision(criterion) for criterion in criteria]
    return as_table({student.key: empty for student in students}, Names(students))


def as_table(decisions: Decisions, names: Names) -> str:
    """A whole file that holds these decisions."""
    rows = [[*COLUMNS, SCHEMA]]
    for owner, own in decisions.items():
        rows += [[*names.cells(owner), *cells_of(decision, ",").values(), ""] for decision in own]
    return to_csv(rows)


def cells_of(decision: Decision, delimiter: str) -> dict[str, str]:
    """A decision's cells by their columns' names, as a file with this delimiter holds them."""
    cells = {name: _CONTROL.sub("", text).strip() for name, text in decision._asdict().items()}
    for name in ("set", "add"):
        text = re.sub(r"\.\d{3}(?!\d)", r"\g<0>0", cells[name])  # 1.125 could be read as a thousand and more
        # Where semicolons part the cells, a spreadsheet takes 1.5 for the first of May.
        cells[name] = text.replace(".", ",") if delimiter == ";" else text
    return cells


class AdjustmentFile:
    """One file, as it was when it was read. Raises InputError if its header is wrong.

    A row is known by the number of the line at which it began then. It keeps that number through `edited`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        wanted = f"a table of adjustments. It needs the header: {','.join(_FIRST_COLUMNS)}"
        self.table = read_table(path, _is_adjustments, wanted)
        self.rows = {row.line: row for row in self.table.rows}
        self._read_header()

    def _read_header(self) -> None:
        table = self.table
        self._titles = titles = [plain(cell) for cell in table.header.cells]
        schemas = {plain(_OLD_SCHEMA), plain(SCHEMA)}
        if any(title.startswith("schema") and title not in schemas for title in titles):
            raise table.error(table.header, "this file is for a newer Evenhand. Upgrade to read it.")
        self.is_old = plain(SCHEMA) not in titles
        ours = _FIRST_COLUMNS if self.is_old else COLUMNS
        if twice := [name for name in ours if titles.count(name) > 1]:
            raise table.error(table.header, f"there are two columns named {twice[0]}. Keep one.")
        self._columns = {name: titles.index(name) for name in ours if name in titles}
        self._named = {index for index, title in enumerate(titles) if title and title not in schemas}
        self._own = sorted(self._named - set(self._columns.values()))
        # Columns of the instructor's own are welcome, unless one may be ours, misspelt.
        if self._own and (missing := [name for name in _FIRST_COLUMNS if name not in titles]):
            unknown = table.header[self._own[0]]
            raise table.error(table.header, f"'{unknown}' is no known column. Rename it, or add {', '.join(missing)}.")

    def cells(self, row: Row) -> dict[str, str]:
        """A row's cells by their columns' names, or nothing if it is not filled in."""
        if row.cells == self.table.header.cells:  # as where two files were pasted together
            return {}
        if spilt := [cell for index, cell in enumerate(row.cells) if cell and index not in self._named]:
            raise InputError(f"'{spilt[0]}' is in no column. Put quotes round a cell that holds a comma.")
        cells = {name: row[self._columns.get(name)] for name in COLUMNS}
        if cells["marker"] and len(row.cells) > len(self._titles):
            raise InputError("it has more cells than the header. Put quotes round a cell that holds a comma.")
        is_filled = any(cells[name] for name in ("set", "add", "comment", "deduction", "due"))
        return cells if is_filled else {}

    def empty_rows(self, students: Collection[tuple[str, str]]) -> Iterator[tuple[tuple[str, str], str, int]]:
        """Each row that has one of these names and ids, and says nothing yet: those two, its criterion and number."""
        name, number, criterion, *said = (self._columns.get(title) for title in COLUMNS)
        names = {student[0] for student in students}
        for row in self.table.rows:
            if row[name] in names and (row[name], row[number]) in students and not any(row[at] for at in said):
                yield (row[name], row[number]), row[criterion], row.line

    def ignored_columns(self) -> list[str]:
        """The filled columns of an old file that would change scores if it were a new one."""
        return [
            self.table.header[index]
            for index in self._own
            if self._titles[index] in ("due", "deduction") and any(row[index] for row in self.table.rows)
        ]

    def says_more(self, number: int) -> bool:
        """Whether a row has something in a column of the instructor's own."""
        return any(self.rows[number][index] for index in self._own)

    @property
    def end(self) -> int:
        """A number that is past those of all the rows."""
        return next(reversed(self._texts)) + 1

    def edited(self, changes: Mapping[int, Mapping[str, str] | None]) -> "AdjustmentFile":
        """The file with these cells set in the rows of these numbers. None removes a row, and a new number adds one.

        Other rows keep their text and are not parsed again, so an edit of a large file is quick.
        """
        delimiter, header = self.table.delimiter, Row(self.table.header.line, self._full_header())
        titles = [plain(cell) for cell in header.cells]
        edited = copy.copy(self)
        edited.rows, edited._texts = rows, texts = dict(self.rows), dict(self._texts)
        if header != self.table.header:
            texts[header.line] = _as_text(header.cells, delimiter)
        for number, named in sorted(changes.items()):
            if named is None:
                del rows[number], texts[number]
                continue
            cells = list(rows[number].cells) if number in rows else []
            cells += [""] * (len(titles) - len(cells))
            for name, text in named.items():
                cells[titles.index(name)] = text
            rows[number], texts[number] = Row(number, list(map(cell_value, cells))), _as_text(cells, delimiter)
        data = "".join(texts.values()).encode("utf-8-sig").replace(b"\n", b"\r\n")
        edited.table = replace(self.table, data=data, header=header, rows=list(rows.values()))
        edited._read_header()
        return edited

    @cached_property
    def _texts(self) -> dict[int, str]:
        """Every row of a CSV file as it is written, also the empty ones and those above the header."""
        text = decode_text(self.table.data).removesuffix("\n") + "\n"
        return {number: source for number, source, _ in parse_rows(text, self.table.delimiter)}

    def _full_header(self) -> list[str]:
        """The header with all of our columns. A column of the instructor's that has one of their names is renamed."""
        header = list(self.table.header.cells)
        for index in self._own:
            if self._titles[index] in _NEW_COLUMNS:
                header[index] = f"my {header[index]}"
        missing = [name for name in COLUMNS if name not in self._columns]
        if self._titles[-1].startswith("schema"):
            return [*header[:-1], *missing, SCHEMA]
        header = [
            SCHEMA if title.startswith("schema") else cell for cell, title in zip(header, self._titles, strict=True)
        ]
        return [*header, *missing, *([] if SCHEMA in header else [SCHEMA])]


def _is_adjustments(table: Table) -> bool:
    return table.column("student", "id") is not None and table.column("set", "add", SCHEMA) is not None


def _as_text(cells: Sequence[str], delimiter: str) -> str:
    """One row, in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerow(
        f"'{cell}" if cell.startswith(FORMULA_STARTS) and not _SIGNED.fullmatch(cell) else cell for cell in cells
    )
    return text.getvalue()
