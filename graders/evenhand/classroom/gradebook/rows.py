"""Fills in the scores. A doubtful row is left as it was, and listed."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from evenhand.classroom.gradebook.columns import GRADE
from evenhand.classroom.gradebook.headings import Heading
from evenhand.classroom.gradebook.matches import match_all
from evenhand.classroom.gradebook.sheets import Export, Person
from evenhand.classroom.lms import Student
from evenhand.classroom.lms.layouts import CANVAS, MOODLE
from evenhand.reports.summary import Notice, StudentSummary
from evenhand.reports.wording import count, number

_EXCUSED = ("ex", "excused", "exempt")
# Blackboard's "Score", in the languages in which it is known here.
_SCORE = ("", "score", "points", "puntuación", "pontuação", "punteggio", "punktzahl", "punkte", "poäng")
_SECOND_UPLOAD = "Before a second upload, export the worksheet again: Moodle skips rows that have changed since"


class Filled(NamedTuple):
    """The filled copy of a gradebook, and what to tell the instructor about it."""

    content: bytes
    description: str
    notices: list[Notice]


def fill(export: Export, students: Sequence[Student], summaries: Sequence[StudentSummary], out_of: float) -> Filled:
    matches = match_all(export, students)
    claims: dict[int, list[StudentSummary]] = defaultdict(list)  # by row
    for summary, match in zip(summaries, matches, strict=True):
        for person in match.people:
            claims[person.row.line].append(summary)
    values: dict[int, str] = {}
    listed: dict[Heading, list[str]] = {heading: [] for heading in Heading}
    for summary, match in zip(summaries, matches, strict=True):
        own_label = summary.student.label
        if match.doubt:
            listed[match.doubt].append(own_label)
            continue
        score = summary.score if summary.status == "graded" else None
        for person in match.people:
            label = f"{person.label}, for {own_label}" if match.is_group or match.caution else own_label
            # An upload with nothing to grade gives way, for instance to the work that was sent again by email.
            own = claims[person.row.line]
            rivals = [other for other in own if other.status != "ungradable"] or own
            if not any(rival is summary for rival in rivals):
                listed[Heading.GAVE_WAY].append(label)
            elif len(rivals) > 1:
                listed[Heading.SHARED_ROW if match.is_group else Heading.UNCLEAR].append(label)
            elif obstacle := _obstacle(export, person):
                listed[obstacle].append(label)
            elif score is None:
                listed[Heading.NO_SCORE].append(label)
            elif export.sheet.system == MOODLE and export.points and score > out_of:
                listed[Heading.ABOVE_MAXIMUM].append(f"{label}: {_written(score, out_of, export)}")
            else:
                old, new = person.row[export.column.index], _written(score, out_of, export)
                values[person.row.line] = new
                if match.caution:
                    listed[match.caution].append(label)
                if GRADE.fullmatch(old) and _bare(old) != _bare(new):
                    listed[Heading.REPLACED].append(f"{label}: {old} became {new}")
    # Where the submissions cannot be placed at all, any row may have one.
    if not listed[Heading.ANONYMOUS] and not listed[Heading.NO_NAMES]:
        listed[Heading.NO_WORK] = [person.label for person in export.sheet.people if person.row.line not in claims]
    listed[Heading.UNKNOWN_MEMBER] = export.groups.unknown
    display = export.column.display
    notices = [Notice(heading.value.format(display=display), names) for heading, names in listed.items() if names]
    content = export.table.with_column(export.column.index, values)
    return Filled(content, _description(export, len(values), out_of), notices)


def _obstacle(export: Export, person: Person) -> Heading | None:
    """Why a row must keep what it has, or why the import would drop or misread a grade in it."""
    old, display = person.row[export.column.index].casefold(), export.column.display.casefold()
    if old in _EXCUSED:
        return Heading.EXCUSED
    if old in ("n/a", "#n/a") and export.sheet.system == CANVAS:
        return Heading.NOT_APPLICABLE
    if person.is_locked:
        return Heading.LOCKED
    is_same_as_points = display == "percentage" and export.points == 100
    return None if display in _SCORE or is_same_as_points else Heading.DISPLAY


def _description(export: Export, filled: int, out_of: float) -> str:
    description = f"{count(filled, 'score')} in '{export.header}'"
    if not export.points:
        description += f", out of {number(out_of)} since the export gives the column no points"
    elif export.points != Decimal(str(out_of)):
        description += f", scaled from {number(out_of)} to {count(float(export.points), 'point')}"
    return f"{description}. {_SECOND_UPLOAD}" if export.sheet.system == MOODLE else description


def _written(score: float, out_of: float, export: Export) -> str:
    """Rounded down, so that only full marks come out as full marks."""
    share = Fraction(str(score))
    if export.points and out_of:
        share *= Fraction(export.points) / Fraction(str(out_of))
    value = export.points if export.points and score == out_of else Decimal(math.floor(share * 100)) / 100
    return f"{value.normalize():f}".replace(".", "," if export.has_decimal_comma else ".")


def _bare(text: str) -> str:
    """A number without its trailing zeros, so that 7,50 equals 7.5."""
    return re.sub(r"(\.\d*?)0*$", r"\1", text.replace(",", ".")).removesuffix(".")
