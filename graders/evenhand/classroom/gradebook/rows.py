"""Matches students to rows, and fills in their scores. A doubtful row is left as it was, and listed."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from evenhand.classroom.gradebook.exports import Export, Person
from evenhand.classroom.lms import Student
from evenhand.classroom.lms.layouts import BRIGHTSPACE, CANVAS, MOODLE
from evenhand.classroom.tables import plain_id
from evenhand.reports.summary import Notice, StudentSummary
from evenhand.reports.wording import count, number

_EXCUSED = ("ex", "excused", "exempt")
_PRIVATE_IDS = (CANVAS, MOODLE, BRIGHTSPACE)  # their downloads' numbers mean nothing to another system
_HEADINGS = _NO_WORK, _NO_ROW, _UNCLEAR, _NO_SCORE, _LEFT_EXCUSED, _REPLACED = (
    "In the gradebook, but with no submission",
    "Submitted, but not found in the gradebook",
    "Not entered, since the gradebook cannot tell them apart",
    "Not entered, since they have no final score yet",
    "Not entered, since they are excused",
    "Grades that were replaced",
)


@dataclass(frozen=True)
class Filled:
    """The filled copy of a gradebook, and what to tell the instructor about it."""

    content: bytes
    description: str
    notices: list[Notice]


def fill(export: Export, students: Sequence[Student], summaries: Sequence[StudentSummary], out_of: float) -> Filled:
    roster = _Roster(export)
    candidates = [roster.candidates(student) for student in students]
    claims = Counter(person.row.line for found in candidates for person in found)
    values: dict[int, str] = {}
    listed: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    for summary, found in zip(summaries, candidates, strict=True):
        if len(found) != 1 or claims[found[0].row.line] > 1:
            listed[_UNCLEAR if found else _NO_ROW].append(summary.student.label)
        elif (old := found[0].row[export.column]).casefold() in _EXCUSED:
            listed[_LEFT_EXCUSED].append(summary.student.label)
        elif summary.status != "graded" or summary.score is None:
            listed[_NO_SCORE].append(summary.student.label)
        else:
            new = values[found[0].row.line] = _written(summary.score, out_of, export)
            if re.search(r"\d", old) and _bare(old) != _bare(new):
                listed[_REPLACED].append(f"{summary.student.label}: {old} became {new}")
    listed[_NO_WORK] = [_label(person) for person in export.people if person.row.line not in claims]
    description = f"{count(len(values), 'score')} in '{export.table.header[export.column]}'"
    if not export.points:
        description += f", out of {number(out_of)} since the export gives the column no points"
    elif export.points != Decimal(str(out_of)):
        description += f", scaled from {number(out_of)} to {count(float(export.points), 'point')}"
    notices = [Notice(heading, names) for heading, names in listed.items() if names]
    return Filled(export.table.with_column(export.column, values), description, notices)


def _written(score: float, out_of: float, export: Export) -> str:
    """Rounded down, so that only full marks come out as full marks."""
    share = Fraction(str(score))
    if export.points and out_of:
        share *= Fraction(export.points) / Fraction(str(out_of))
    value = export.points if export.points and score == out_of else Decimal(math.floor(share * 100)) / 100
    return f"{value.normalize():f}".replace(".", "," if export.has_decimal_comma else ".")


def _bare(text: str) -> str:
    return re.sub(r"(\.\d*?)0*$", r"\1", text.replace(",", ".")).removesuffix(".")


def _label(person: Person) -> str:
    identity = person.id or next(iter(person.other_ids), "")
    return f"{person.name} ({identity})" if person.name and identity else person.name or identity


class _Roster:
    """The gradebook's people, by id and by name."""

    def __init__(self, export: Export) -> None:
        self._system = export.system
        self._by_own_id: dict[str, list[Person]] = defaultdict(list)
        self._by_other_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        for person in export.people:
            for index, keys in (
                (self._by_own_id, {plain_id(person.id)}),
                (self._by_other_id, set(map(plain_id, person.other_ids))),
                (self._by_name, _spellings(person.name)),
            ):
                for key in filter(None, keys):
                    index[key].append(person)

    def candidates(self, student: Student) -> list[Person]:
        """The rows that may be a student's: by the system's own id, else by any id or address, else by name."""
        if student.system == self._system != BRIGHTSPACE:
            return self._by_own_id.get(plain_id(student.id), [])
        named = {person.row.line: person for key in _spellings(student.name) for person in self._by_name.get(key, [])}
        by_id = self._by_other_id.get(plain_id(student.id), []) or self._by_other_id.get(plain_id(student.email), [])
        if student.system in _PRIVATE_IDS:
            by_id = [person for person in by_id if person.row.line in named or not person.name]
        elif not student.id:  # a folder may be named by an id
            by_id = self._by_other_id.get(plain_id(student.name), []) or self._by_own_id.get(plain_id(student.name), [])
        return by_id or list(named.values())


def _spellings(name: str) -> set[str]:
    """Forms that "Ada Byron", "Byron, Ada" and Canvas's "byronada" share, without accents or punctuation."""
    decomposed = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in decomposed).split()
    return {"".join(words), " ".join(sorted(words)), "".join(words[-1:] + words[:-1])} - {""}
