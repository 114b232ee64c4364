"""Reads Moodle's grading worksheet. Its headers are in the teacher's language, so it is known by its shape.

The columns are: identifier, name (unless marking is blind), other ids, status, group (for group work), marker, grade,
maximum, whether the grade can be changed, and the time of the submission.
"""

import re
from dataclasses import replace

from evenhand.classroom.gradebook.sheets import Column, Sheet, person_in
from evenhand.classroom.lms.layouts import MOODLE
from evenhand.classroom.tables import Table
from evenhand.errors import InputError

_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_ECHO = re.compile(r".+[(（](.+)[)）]")
_GROUP = ("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grup", "Grupp", "Grupa", "Skupina", "Ryhmä")
_YES = {
    *("yes", "ja", "oui", "sí", "sì", "si", "sim", "tak", "ano", "áno", "da", "igen", "kyllä", "evet", "ya", "có"),
    *("да", "так", "ναι", "はい", "是", "예", "네", "نعم", "כן"),
}
_NO = {
    *("no", "nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "nu", "nem", "ei", "hayır", "tidak", "không"),
    *("нет", "ні", "не", "όχι", "いいえ", "否", "아니오", "아니요", "لا", "לא"),
}


def read_worksheet(table: Table) -> Sheet | None:
    identifier = table.column("Identifier") or 0
    numbered = [(row, found) for row in table.rows if (found := _PARTICIPANT.fullmatch(row[identifier]))]
    # "Last modified (grade)" repeats the grade's header in most languages.
    echoes = {index: found[1] for index, cell in enumerate(table.header.cells) if (found := _ECHO.fullmatch(cell))}
    grade = table.column("Grade", *reversed(echoes.values()))
    is_shaped = len(numbered) == len(table.rows) and len({found[1] for _, found in numbered}) == 1
    if not (is_shaped and echoes) and (grade is None or table.column("Identifier") is None):
        return None
    lock = _lock_column(table, identifier if grade is None else grade)
    name, group = _name_column(table, identifier, grade), table.column(*_GROUP)
    groups = _unnamed_group_columns(table, name or identifier, grade or lock) if group is None else [group]
    time = table.column("Last modified (submission)")
    if time is None and len(echoes) > 1:
        time = sorted(echoes)[-2]
    has_yes = any(row[lock].casefold() in _YES for row in table.rows)
    people = [
        replace(
            person_in(table, row, row[name], found[2]),
            groups=tuple(row[index] for index in groups if row[index]),
            is_locked=row[lock].casefold() in _NO or (has_yes and row[lock].casefold() not in {"", *_YES}),
            submitted=row[time].strip("-"),
        )
        for row, found in numbered
    ]
    indexes = range((name or identifier) + 1, len(table.header.cells)) if grade is None else [grade]
    columns = [_grade_column(table, index) for index in indexes]
    participant = numbered[0][1][1] if numbered else ""
    return Sheet(MOODLE, people, columns, grade is not None, group is not None, participant)


def _name_column(table: Table, identifier: int, grade: int | None) -> int | None:
    """Under blind marking there is none, and the status comes second."""
    named, second = table.column("Full name", "Name"), identifier + 1
    if named is not None:
        return named
    is_repetitive = 2 * len({row[second] for row in table.rows}) < len(table.rows)
    is_status = second == table.column("Status", "Statut", "Estado", "Stato") or grade == second + 1 or is_repetitive
    is_address = any("@" in row[second] for row in table.rows)
    return None if is_status or is_address or second == grade else second


def _unnamed_group_columns(table: Table, name: int, end: int | None) -> list[int]:
    """Where the group may be, in a language whose word for it is not known here."""
    if table.column("Identifier") is not None:
        return []
    return list(range(name + 1, end or len(table.header.cells)))[-3:]


def _lock_column(table: Table, grade: int) -> int | None:
    named = table.column("Grade can be changed")
    if named is not None:
        return named
    later = range(grade + 1, len(table.header.cells))
    answers = _YES | _NO
    return next((index for index in later if 2 * _count(table, index, answers) >= len(table.rows)), None)


def _count(table: Table, column: int, words: set[str]) -> int:
    return sum(row[column].casefold() in words for row in table.rows)


def _grade_column(table: Table, index: int) -> Column:
    if table.column("Scale") is not None:
        raise InputError(f"{table.path} is graded on a scale. In Moodle, set the assignment's grade type to Point.")
    named = table.column("Maximum grade")
    most, shape = (index + 1, r"[\d.,]+") if named is None else (named, ".+")
    row = next((row for row in table.rows if re.fullmatch(shape, row[most])), None)
    # Moodle never groups thousands, so 100.000 is a hundred. A fourth decimal says so to `Table.number`.
    points = re.sub(r"^(\d+[.,]\d{3})$", r"\g<1>0", row[most]) if row else ""
    return Column(index, table.header[index], points, row)
