"""What every LMS's gradebook has: people, and columns that take a grade."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from evenhand.classroom.tables import Row, Table

_OTHER_IDS = ("SIS User ID", "SIS Login ID", "Username", "Student ID", "OrgDefinedId", "ID number")


@dataclass(frozen=True)
class Person:
    """A student's row in the gradebook."""

    row: Row
    name: str
    id: str  # of the kind that this system's own download has, where it has one
    other_ids: tuple[str, ...]
    groups: tuple[str, ...] = ()  # the cells of the row that may name their group
    is_locked: bool = False
    submitted: str = ""  # the time, as it is written

    @property
    def label(self) -> str:
        identity = self.id or next(iter(self.other_ids), "")
        return f"{self.name} ({identity})" if self.name and identity else self.name or identity


@dataclass(frozen=True)
class Column:
    """A column that takes a grade."""

    index: int
    title: str
    points: str = ""  # as it is written
    points_row: Row | None = None
    display: str = ""  # how Blackboard shows the grade, such as Percentage


class Sheet(NamedTuple):
    """A table, read as one LMS's gradebook."""

    system: str
    people: list[Person]
    columns: list[Column]
    is_certain: bool = True  # if False, --column is needed even for a lone column
    has_groups: bool = False  # Moodle says that the assignment is for groups
    participant: str = ""  # Moodle's word for a student whose name is hidden


class Groups(NamedTuple):
    """The instructor's table of groups."""

    members: dict[str, list[Person]]  # by the group's name
    unknown: list[str]  # the lines that name nobody in the gradebook, or more than one person


class Export(NamedTuple):
    """An exported gradebook, and the column to fill."""

    table: Table
    sheet: Sheet
    column: Column
    points: Decimal | None  # of that column
    has_decimal_comma: bool
    groups: Groups

    @property
    def header(self) -> str:
        return self.table.header[self.column.index]


def person_in(table: Table, row: Row, name: str, own_id: str = "") -> Person:
    emails = (cell for cell in row.cells if re.fullmatch(r"[^@\s]+@[^@\s]+", cell))
    ids = (*(row[table.column(title)].removeprefix("#") for title in _OTHER_IDS), *emails)
    return Person(row, name, own_id, tuple(filter(None, ids)))
