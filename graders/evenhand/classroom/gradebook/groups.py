"""Reads the instructor's table of groups, which has a line for each member."""

from collections import defaultdict
from pathlib import Path

from evenhand.classroom.gradebook.people import Directory, distinct
from evenhand.classroom.gradebook.sheets import Groups, Person
from evenhand.classroom.tables import Row, Table, read_table

# The later names are those of the LMSs' own exports of groups.
_GROUP = ("group", "team", "group name", "team name")
_NAME = ("student", "member", "name", "full name", "student name")
_IDS = ("id", "canvas_user_id", "username", "login_id", "email", "email address", "student id", "OrgDefinedId")
_WANTED = "a table of groups. It needs a line for each member, under the header: group,student"


def read_groups(path: Path, directory: Directory) -> Groups:
    table = read_table(path, _is_wanted, _WANTED)
    group = table.column(*_GROUP)
    members: dict[str, list[Person]] = defaultdict(list)
    unknown = []
    for row in (row for row in table.rows if row.cells != table.header.cells):
        if spilt := [cell for index, cell in enumerate(row.cells) if cell and index >= len(table.header.cells)]:
            raise table.error(row, f"'{spilt[0]}' is in no column. Give each member a line, and quote a comma.")
        found = _people(table, row, directory)
        if len(found) == 1 and row[group]:
            members[row[group]] += found
            continue
        problem = "has no group" if len(found) == 1 else "could be several people" if found else "is nobody's row"
        unknown.append(f"Line {row.line} ({', '.join(filter(None, row.cells[:3]))}) {problem}")
    return Groups({name: distinct(people) for name, people in members.items()}, unknown)


def _is_wanted(table: Table) -> bool:
    return table.column(*_GROUP) is not None and table.column(*_NAME, *_IDS) is not None


def _people(table: Table, row: Row, directory: Directory) -> list[Person]:
    """Those whom every cell fits. A cell that fits nobody is passed over: a name may be spelt otherwise."""
    cells = (row[table.column(title)].removeprefix("#") for title in (*_NAME, *_IDS))
    fits = [
        found
        for cell in cells
        if (found := distinct([*directory.with_own_id(cell), *directory.with_other_id(cell), *directory.named(cell)]))
    ]
    agreed = [person for person in fits[0] if all(person in found for found in fits)] if fits else []
    return agreed or distinct(person for found in fits for person in found)
