"""How each LMS lays out its gradebook."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.classroom.gradebook.columns import choose_column, grades_in, is_named_for
from evenhand.classroom.gradebook.groups import read_groups
from evenhand.classroom.gradebook.moodle import read_worksheet
from evenhand.classroom.gradebook.people import Directory
from evenhand.classroom.gradebook.sheets import Column, Export, Groups, Sheet, person_in
from evenhand.classroom.lms.layouts import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from evenhand.classroom.tables import Row, Table, read_table
from evenhand.errors import InputError
from evenhand.reports.wording import count

_WANTED = (
    "a gradebook that Evenhand knows. Export it from Canvas, Brightspace or Blackboard as CSV, with the assignment's "
    "column. In Moodle, use the assignment's grading worksheet."
)


def read_export(
    path: Path,
    column: str | None,
    names: Sequence[str],
    *,
    groups: Path | None = None,
    filled_before: Collection[str] = (),
    earlier: Path | None = None,
) -> Export:
    """The export at `path`, for the assignment that has these `names`.

    A column that seems to be another assignment's is refused, unless it is given, or this class has filled it:
    then its header is among `filled_before`, or it is the column of the `earlier` filled copy.
    """
    table, sheet = _read(path)
    chosen = choose_column(table, sheet, column, names, filled_before)
    header, grades = table.header[chosen.index], grades_in(sheet, chosen)
    # Moodle's worksheet is that of one assignment, and its column is always called Grade.
    is_ours = column is not None or sheet.system == MOODLE or is_named_for(chosen, names) or header in filled_before
    if grades and not is_ours and _lone_header(earlier) != header:
        raise InputError(
            f"{path} has one column for a grade, '{header}'. It is not named for {names[0]}, and holds "
            f'{count(len(grades), "grade")} already. To fill it all the same, give --column "{chosen.title}".'
        )
    points = table.number(chosen.points_row or table.header, chosen.points) if chosen.points else None
    members = read_groups(groups, Directory(sheet.people)) if groups else Groups({}, [])
    return Export(table, sheet, chosen, points, _has_decimal_comma(table, chosen), members)


def _read(path: Path) -> tuple[Table, Sheet]:
    table = read_table(path, _sheet, _WANTED)
    sheet = _sheet(table)
    assert sheet
    return table, sheet


def _lone_header(path: Path | None) -> str | None:
    """The header of a gradebook's only column for a grade, if the file can be read."""
    if not path:
        return None
    try:
        table, sheet = _read(path)
    except InputError:
        return None
    return table.header[sheet.columns[0].index] if len(sheet.columns) == 1 else None


def _has_decimal_comma(table: Table, column: Column) -> bool:
    """Whether the LMS writes, and so expects, 7,5 for 7.5. With no fraction to go by, semicolons say that it does."""
    cells = (column.points, *(cell for row in table.rows for cell in row.cells))
    separators = (found[1] for cell in cells if (found := re.fullmatch(r"[\d.,]*\d([.,])(\d\d?|\d{4,})", cell)))
    return next(separators, "," if table.delimiter == ";" else ".") == ","


def _full_name(table: Table, row: Row) -> str:
    return f"{row[table.column('First Name')]} {row[table.column('Last Name')]}".strip()


def _titled(table: Table, pattern: str) -> list[Column]:
    """The columns whose headers fit a pattern, which finds their title and perhaps their points and display."""
    found = ((index, re.fullmatch(pattern, cell, re.I | re.S)) for index, cell in enumerate(table.header.cells))
    return [
        Column(index, parts["title"], parts.get("points", ""), display=parts.get("display", "").strip())
        for index, match in found
        if match and (parts := match.groupdict(default=""))
    ]


def _canvas(table: Table) -> Sheet | None:
    name, number = table.column("Student", "LastName"), table.column("ID")
    columns = _titled(table, r"(?P<title>.*?) *\(\d+\)")
    if name is None or number is None or not (columns or table.column("SIS User ID", "SIS Login ID", "Section")):
        return None
    first = table.column("FirstName")
    people = [
        person_in(table, row, f"{row[name]} {row[first]}".strip(), row[number]) for row in table.rows if row[number]
    ]
    # The label of the row of points may be translated, but of the rows with no id only that one has numbers.
    unnumbered = (row for row in table.rows if not row[number])
    if points := next(
        (row for row in unnumbered if any(row[column.index][:1].isdecimal() for column in columns)), None
    ):
        columns = [
            replace(column, points=points[column.index], points_row=points)
            for column in columns
            if not points[column.index].startswith("(")  # "(read only)"
        ]
    return Sheet(CANVAS, people, columns)


def _brightspace(table: Table) -> Sheet | None:
    columns = _titled(table, r"(?P<title>.*?) Points Grade(?: *<.*?(?:Max ?Points: *(?P<points>[\d.,]+).*)?>)?")
    if table.column("OrgDefinedId", "Username") is None or not (columns or table.column("End-of-Line Indicator")):
        return None
    return Sheet(BRIGHTSPACE, [person_in(table, row, _full_name(table, row)) for row in table.rows], columns)


def _blackboard(table: Table) -> Sheet | None:
    username = table.column("Username")
    # A calculated column has "up to" before its points.
    columns = _titled(table, r"(?P<title>.*?) *\[[^\[\]:]*: *(?P<points>\d[\d.,]*)(?P<display>[^\[\]]*)\] *\| *\d+")
    if username is None or not (columns or table.column("Last Access", "Availability")):
        return None
    people = [person_in(table, row, _full_name(table, row), row[username]) for row in table.rows]
    return Sheet(BLACKBOARD, people, columns)


_READERS: tuple[Callable[[Table], Sheet | None], ...] = (_canvas, _brightspace, _blackboard, read_worksheet)


def _sheet(table: Table) -> Sheet | None:
    return next(filter(None, (reader(table) for reader in _READERS)), None)
