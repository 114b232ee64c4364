"""Chooses the column to fill."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import accumulate

from evenhand.classroom.gradebook.sheets import Column, Sheet
from evenhand.classroom.tables import Table, plain
from evenhand.errors import InputError

GRADE = re.compile(r".*\d.*|[a-z][-+]?|(in)?complete|pass|fail", re.IGNORECASE)


def choose_column(
    table: Table, sheet: Sheet, wanted: str | None, names: Sequence[str], filled: Collection[str]
) -> Column:
    """The column that is `wanted`. Else the only one, one that was `filled` before, or the assignment's own."""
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
        found = [column for column in columns if header[column.index] in filled] or _named(columns, names)
    if len(found) == 1:
        return found[0]
    if not columns:
        raise InputError(f"{table.path} has no column for a grade. Add the assignment in {sheet.system}; export again.")
    problem = f"has no column '{wanted}'" if wanted and not found else "has more than one column that could be meant"
    choices = "".join(f"\n  {header[column.index]}" for column in (wanted and found) or columns)
    raise InputError(f"{table.path} {problem}. Name one with --column:{choices}")


def _named(columns: Sequence[Column], names: Sequence[str]) -> list[Column]:
    """The column whose title is one of `names`, together with any that could be taken for it, such as "Go Fish 2"."""
    alike = [column for column in columns if any(plain(name) in plain(column.title) for name in names)]
    return alike if any(plain(column.title) in map(plain, names) for column in alike) else []


def is_named_for(column: Column, names: Sequence[str]) -> bool:
    """Whether a name is a run of the title's words: "HW 2: Go Fish" has gofish, but "Lab 10" has no lab1."""
    words = re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.title))
    runs = {_key(run) for start in range(len(words)) for run in accumulate(words[start:])}
    # A rubric's title may go on, as in "Sleuth: a game of deduction".
    return any(_key(part) in runs for name in names for part in (name, re.split(r":| [-–—] ", name)[0]))


def _key(text: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", plain(unicodedata.normalize("NFKD", text)))


def grades_in(sheet: Sheet, column: Column) -> list[str]:
    """The grades that a column holds already. A word such as EX, N/A or Needs Grading is none."""
    return [cell for person in sheet.people if GRADE.fullmatch(cell := person.row[column.index])]
