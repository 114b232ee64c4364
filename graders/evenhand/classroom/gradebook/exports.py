"""How each LMS lays out its gradebook."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from evenhand.classroom.lms.layouts import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from evenhand.classroom.tables import Row, Table, plain, read_table
from evenhand.errors import InputError

_OTHER_IDS = ("SIS User ID", "SIS Login ID", "Username", "Student ID", "OrgDefinedId", "ID number")
_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_WANTED = (
    "a gradebook that Evenhand knows. Export it from Canvas, Brightspace or Blackboard as CSV, with the assignment's "
    "column. In Moodle, use the assignment's grading worksheet."
)


@dataclass(frozen=True)
class Person:
    """A student's row in the gradebook."""

    row: Row
    name: str
    id: str  # of the kind that this system's own download has, where it has one
    other_ids: tuple[str, ...]


@dataclass(frozen=True)
class _Column:
    index: int
    title: str
    points: str = ""  # as it is written
    points_row: Row | None = None


@dataclass(frozen=True)
class _Sheet:
    system: str
    people: list[Person]
    columns: list[_Column]  # those that may take a grade
    is_certain: bool = True  # if False, --column is needed even for a lone column


@dataclass(frozen=True)
class Export:
    """An exported gradebook, and the column to fill."""

    system: str
    table: Table
    people: list[Person]
    column: int
    points: Decimal | None  # of that column
    has_decimal_comma: bool


def read_export(path: Path, column: str | None, names: Sequence[str]) -> Export:
    """The export at `path`. Unless it is given, the column is the only one, or the one that has one of `names`."""
    table = read_table(path, _sheet, _WANTED)
    sheet = _sheet(table)
    assert sheet
    chosen = _choose(table, sheet, column, names)
    points = table.number(chosen.points_row or table.header, chosen.points) if chosen.points else None
    return Export(sheet.system, table, sheet.people, chosen.index, points, _has_decimal_comma(table, chosen))


def _choose(table: Table, sheet: _Sheet, wanted: str | None, names: Sequence[str]) -> _Column:
    columns, header = sheet.columns, table.header
    if wanted is not None:
        searches = (
            [column for column in columns if header[column.index] == wanted.strip()],
            [column for column in columns if plain(wanted) in (plain(header[column.index]), plain(column.title))],
            [column for column in columns if plain(wanted) and plain(wanted) in plain(header[column.index])],
        )
        found = next(filter(None, searches), [])
    elif len(columns) == 1 and sheet.is_certain:
        found = columns
    else:
        found = [column for column in columns if any(plain(name) in plain(column.title) for name in names)]
        found = found if any(plain(column.title) in map(plain, names) for column in found) else []
    if len(found) == 1:
        return found[0]
    if not columns:
        raise InputError(f"{table.path} has no column for a grade. Add the assignment in {sheet.system}; export again.")
    problem = f"has no column '{wanted}'" if wanted and not found else "has more than one column that could be meant"
    choices = "".join(f"\n  {header[column.index]}" for column in (wanted and found) or columns)
    raise InputError(f"{table.path} {problem}. Name one with --column:{choices}")


def _has_decimal_comma(table: Table, column: _Column) -> bool:
    """Whether the LMS writes, and so expects, 7,5 for 7.5. With no fraction to go by, semicolons say that it does."""
    cells = (column.points, *(cell for row in table.rows for cell in row.cells))
    separators = (found[1] for cell in cells if (found := re.fullmatch(r"[\d.,]*\d([.,])(\d\d?|\d{4,})", cell)))
    return next(separators, "," if table.delimiter == ";" else ".") == ","


def _person(table: Table, row: Row, name: str, own_id: str = "") -> Person:
    emails = (cell for cell in row.cells if re.fullmatch(r"[^@\s]+@[^@\s]+", cell))
    ids = (*(row[table.column(title)].removeprefix("#") for title in _OTHER_IDS), *emails)
    return Person(row, name, own_id, tuple(filter(None, ids)))


def _full_name(table: Table, row: Row) -> str:
    return f"{row[table.column('First Name')]} {row[table.column('Last Name')]}".strip()


def _titled(table: Table, pattern: str) -> list[_Column]:
    """The columns whose headers fit a pattern, which finds their title and perhaps their points."""
    found = ((index, re.fullmatch(pattern, cell, re.I | re.S)) for index, cell in enumerate(table.header.cells))
    return [_Column(index, match["title"], match.groupdict().get("points") or "") for index, match in found if match]


def _canvas(table: Table) -> _Sheet | None:
    name, number = table.column("Student", "LastName"), table.column("ID")
    columns = _titled(table, r"(?P<title>.*?) *\(\d+\)")
    if name is None or number is None or not (columns or table.column("SIS User ID", "SIS Login ID", "Section")):
        return None
    first = table.column("FirstName")
    people = [
        _person(table, row, f"{row[name]} {row[first]}".strip(), row[number]) for row in table.rows if row[number]
    ]
    # The label of the row of points may be translated, but of the rows with no id only that one has numbers.
    unnumbered = (row for row in table.rows if not row[number])
    if points := next(
        (row for row in unnumbered if any(row[column.index][:1].isdecimal() for column in columns)), None
    ):
        columns = [
            _Column(column.index, column.title, points[column.index], points)
            for column in columns
            if not points[column.index].startswith("(")  # "(read only)"
        ]
    return _Sheet(CANVAS, people, columns)


def _brightspace(table: Table) -> _Sheet | None:
    columns = _titled(table, r"(?P<title>.*?) Points Grade(?: *<.*?(?:Max ?Points: *(?P<points>[\d.,]+).*)?>)?")
    if table.column("OrgDefinedId", "Username") is None or not (columns or table.column("End-of-Line Indicator")):
        return None
    return _Sheet(BRIGHTSPACE, [_person(table, row, _full_name(table, row)) for row in table.rows], columns)


def _blackboard(table: Table) -> _Sheet | None:
    username = table.column("Username")
    # A calculated column has "up to" before its points.
    columns = _titled(table, r"(?P<title>.*?) *\[[^\[\]:]*: *(?P<points>\d[\d.,]*)[^\[\]]*\] *\| *\d+")
    if username is None or not (columns or table.column("Last Access", "Availability")):
        return None
    people = [_person(table, row, _full_name(table, row), row[username]) for row in table.rows]
    return _Sheet(BLACKBOARD, people, columns)


def _moodle(table: Table) -> _Sheet | None:
    """The headers are in the teacher's language, so the worksheet is known by its shape."""
    identifier = table.column("Identifier") or 0
    numbered = [(row, found) for row in table.rows if (found := _PARTICIPANT.fullmatch(row[identifier]))]
    # "Last modified (grade)" repeats the grade's header in most languages.
    echoes = [found[1] for cell in table.header.cells if (found := re.fullmatch(r".+\((.+)\)", cell))]
    grade = table.column("Grade", *reversed(echoes))
    is_shaped = len(numbered) == len(table.rows) and len({found[1] for _, found in numbered}) == 1
    if not (is_shaped and echoes) and (grade is None or table.column("Identifier") is None):
        return None
    name = table.column("Full name")
    name = identifier + 1 if name is None else name
    people = [_person(table, row, row[name], found[2]) for row, found in numbered]
    indexes = range(name + 1, len(table.header.cells)) if grade is None else [grade]
    return _Sheet(MOODLE, people, [_moodle_column(table, index) for index in indexes], grade is not None)


def _moodle_column(table: Table, index: int) -> _Column:
    if table.column("Scale") is not None:
        raise InputError(f"{table.path} is graded on a scale. In Moodle, set the assignment's grade type to Point.")
    named = table.column("Maximum grade")
    most, shape = (index + 1, r"[\d.,]+") if named is None else (named, ".+")
    row = next((row for row in table.rows if re.fullmatch(shape, row[most])), None)
    return _Column(index, table.header[index], row[most] if row else "", row)


_READERS: tuple[Callable[[Table], _Sheet | None], ...] = (_canvas, _brightspace, _blackboard, _moodle)


def _sheet(table: Table) -> _Sheet | None:
    return next(filter(None, (reader(table) for reader in _READERS)), None)
