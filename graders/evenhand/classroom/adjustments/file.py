"""A file of adjustments as a table: its columns, its rows, and how some of them are rewritten."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from functools import cached_property
from pathlib import Path

from evenhand.classroom.adjustments.decisions import Decision, Decisions
from evenhand.classroom.adjustments.names import Names
from evenhand.classroom.lms import Student
from evenhand.classroom.tables import Row, Table, plain, read_table, to_csv
from evenhand.errors import InputError
from evenhand.intake import decode_text
from evenhand.result import Result

COLUMNS = ("student", "id", *(field.name for field in fields(Decision)))
_FIRST_COLUMNS, _NEW_COLUMNS = COLUMNS[:6], COLUMNS[6:]
_OLD_SCHEMA, SCHEMA = "schema 1", "schema 2"  # a cell of the header. Only the second has the new columns
_FORMULA = ("=", "+", "-", "@", "\t")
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
        rows += [[*names.cells(owner), *_cells(decision, ",").values(), ""] for decision in own]
    return to_csv(rows)


def as_stored(decision: Decision) -> Decision:
    """The decision as a file holds it: trimmed, and with no control character but tab and newline."""
    cells = {}
    for name, text in _cells(decision, ",").items():
        kept = re.sub("[\0-\b\v-\x1f\ud800-\udfff]", "", text).strip()
        cells[name] = kept.lstrip("'") if kept.lstrip("'").startswith(_FORMULA) else kept
    return Decision(**cells)


class AdjustmentFile:
    """One file, as it was when it was read. Raises InputError if its header is wrong."""

    def __init__(self, path: Path) -> None:
        self.path = path
        wanted = f"a table of adjustments. It needs the header: {','.join(_FIRST_COLUMNS)}"
        self.table = table = read_table(path, _is_adjustments, wanted)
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

    @cached_property
    def empty_rows(self) -> dict[tuple[str, str], list[tuple[Row, str]]]:
        """The rows that say nothing yet, each with its criterion, by their student and id."""
        found = defaultdict(list)
        student, number, criterion = (self._columns.get(name) for name in COLUMNS[:3])
        said = [self._columns.get(name) for name in COLUMNS[3:]]
        for row in self.table.rows:
            if not any(row[column] for column in said):
                found[row[student], row[number]].append((row, row[criterion]))
        return found

    def ignored_columns(self) -> list[str]:
        """The filled columns of an old file that would change scores if it were a new one."""
        return [
            self.table.header[index]
            for index in self._own
            if self._titles[index] in ("due", "deduction") and any(row[index] for row in self.table.rows)
        ]

    def says_more(self, row: Row) -> bool:
        """Whether a row has something in a column of the instructor's own."""
        return any(row[index] for index in self._own)

    def rewritten(self, changes: Mapping[int, Decision | None], added: Iterable[tuple[str, str, Decision]]) -> str:
        """The file, with the rows at these lines changed or removed, and rows added. Other rows keep their text."""
        table, header = self.table, self._full_header()
        columns = {name: [plain(cell) for cell in header].index(name) for name in COLUMNS}

        def filled(old: Sequence[str], cells: Mapping[str, str]) -> str:
            row = [*old, *[""] * (len(header) - len(old))]
            for name, text in cells.items():
                row[columns[name]] = text
            return _as_line(row, table.delimiter)

        lines = io.StringIO(decode_text(table.data).removesuffix("\n") + "\n").readlines()
        rows = {row.line: row for row in table.rows}
        new = {table.header.line: _as_line(header, table.delimiter)} if header != table.header.cells else {}
        for line, decision in changes.items():
            new[line] = filled(rows[line].cells, _cells(decision, table.delimiter)) if decision else ""
        for line in sorted(new, reverse=True):
            reader = csv.reader(lines[line - 1 :], delimiter=table.delimiter, skipinitialspace=True)
            next(reader)  # to learn how many lines the row spans
            lines[line - 1 : line - 1 + reader.line_num] = [new[line]]
        for name, number, decision in added:
            lines.append(filled([], {"student": name, "id": number, **_cells(decision, table.delimiter)}))
        return "\ufeff" + "".join(lines).replace("\n", "\r\n")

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


def _cells(decision: Decision, delimiter: str) -> dict[str, str]:
    cells = asdict(decision)
    for name in ("set", "add"):
        text = re.sub(r"\.\d{3}(?!\d)", r"\g<0>0", cells[name])  # 1.125 could be read as a thousand and more
        # Where semicolons part the cells, a spreadsheet takes 1.5 for the first of May.
        cells[name] = text.replace(".", ",") if delimiter == ";" else text
    return cells


def _as_line(cells: Sequence[str], delimiter: str) -> str:
    """One row, in which no text is taken for a formula."""
    text = io.StringIO()
    guarded = (f"'{cell}" if cell.startswith(_FORMULA) and not _SIGNED.fullmatch(cell) else cell for cell in cells)
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerow(guarded)
    return text.getvalue()
