"""Reads the instructor's file of adjustments, and applies them to a result."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.classroom.lms import Student
from evenhand.classroom.tables import Row, Table, plain, plain_id, read_table, to_csv
from evenhand.errors import InputError
from evenhand.reports.wording import number
from evenhand.result import Adjustment, Criterion, Result, add_up
from evenhand.rubric.model import Rubric

_COLUMNS = ("student", "id", "criterion", "set", "add", "comment")
_SCHEMA = "schema 1"  # the last cell of the header
_MOST_ERRORS = 10


def template(students: Sequence[Student], rubric: Rubric) -> str:
    """A line for each student to fill in, or one for each criterion that only a person scores."""
    criteria = [criterion.id for criterion in rubric.criteria.values() if criterion.manual] or [""]
    finder = _Finder(students)
    rows = [[*_COLUMNS, _SCHEMA]]
    for student in students:
        name = student.name if student.id or finder.named(student.name) == [student] else student.key
        rows += [[name, student.id, criterion, "", "", "", ""] for criterion in criteria]
    return to_csv(rows)


def read_lines(path: Path) -> tuple[Table, list[Row]]:
    """The table, and those of its rows that are filled in."""

    def is_wanted(table: Table) -> bool:
        return table.column("student", "id") is not None and table.column("set", "add") is not None

    table = read_table(path, is_wanted, f"a table of adjustments. It needs the header: {','.join(_COLUMNS)}")
    titles = [plain(cell) for cell in table.header.cells]
    if any(title.startswith("schema") and title != plain(_SCHEMA) for title in titles):
        raise table.error(table.header, "this file is for a newer Evenhand. Upgrade to read it.")
    if twice := [name for name in _COLUMNS if titles.count(name) > 1]:
        raise table.error(table.header, f"there are two columns named {twice[0]}. Keep one.")
    named = {index for index, title in enumerate(titles) if title not in ("", plain(_SCHEMA))}
    unknown = [table.header[index] for index in sorted(named) if titles[index] not in _COLUMNS]
    # Columns of the instructor's own are welcome, unless one may be ours, misspelt.
    if unknown and (missing := [name for name in _COLUMNS if name not in titles]):
        raise table.error(table.header, f"'{unknown[0]}' is no known column. Rename it, or add {', '.join(missing)}.")
    for row in table.rows:
        if spilt := [cell for index, cell in enumerate(row.cells) if cell and index not in named]:
            raise table.error(row, f"'{spilt[0]}' is in no column. Put quotes round a cell that holds a comma.")
    said = [table.column(name) for name in ("set", "add", "comment")]
    return table, [row for row in table.rows if any(row[column] for column in said) and row.cells != table.header.cells]


def read_adjustments(path: Path, students: Sequence[Student], rubric: Rubric) -> dict[str, list[Adjustment]]:
    """Each student's adjustments, by their key. Raises InputError, naming every line that is wrong."""
    table, rows = read_lines(path)
    finder = _Finder(students)
    found: dict[str, list[Adjustment]] = defaultdict(list)
    lines_that_set: dict[tuple[str, str | None], int] = {}
    errors = []
    for row in rows:
        line = _Line(table, row)
        try:
            student, adjustment = line.student(finder), line.adjustment(rubric)
            target = student.key, adjustment.criterion
            if adjustment.score is not None and lines_that_set.setdefault(target, row.line) != row.line:
                raise line.error(f"line {lines_that_set[target]} sets the same score. Keep one of the two.")
            found[student.key].append(adjustment)
        except InputError as error:
            errors.append(str(error))
    if errors:
        if errors[_MOST_ERRORS:]:
            errors[_MOST_ERRORS:] = [f"And {len(errors) - _MOST_ERRORS} more lines."]
        raise InputError("\n".join(errors))
    return dict(found)


class _Finder:
    """Finds students by name, key or id."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.names = [student.name for student in students]
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            for name in {_folded(text) for text in (student.name, student.key, student.id) if text}:
                self._by_name[name].append(student)
            self._by_id[plain_id(student.id)].append(student)

    def named(self, name: str) -> list[Student]:
        return self._by_name.get(_folded(name), [])

    def numbered(self, number: str) -> list[Student]:
        return self._by_id.get(plain_id(number), [])


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


@dataclass(frozen=True)
class _Line:
    """One row of the file. Each method raises InputError where the row is wrong."""

    table: Table
    row: Row

    def cell(self, name: str) -> str:
        return self.row[self.table.column(name)]

    def error(self, message: str) -> InputError:
        return self.table.error(self.row, message)

    def student(self, finder: _Finder) -> Student:
        name, given = self.cell("student"), self.cell("id")
        if not name and not given:
            raise self.error("it names no student.")
        named = finder.named(name)
        found = finder.numbered(given) if given else named
        if not found and given:
            raise self.error(f"there is no student with the id '{given}' in this class.")
        if not found:
            raise self.error(f"there is no student '{name}' in this class.{_guess(name, finder.names)}")
        # Beside an id, a name that matches nobody is ignored: a spreadsheet may have garbled its accents.
        if named and not (found := [student for student in found if student in named]):
            raise self.error(f"'{given}' is not the id of '{name}'. Mend one, or leave the other empty.")
        if len(found) > 1:
            keys = " or ".join(student.key for student in found)
            raise self.error(f"'{name or given}' could be {len(found)} students. Write {keys}.")
        return found[0]

    def adjustment(self, rubric: Rubric) -> Adjustment:
        criterion, comment = self._criterion(rubric), self.cell("comment")
        score, change = (
            float(self.table.number(self.row, text)) if (text := self.cell(name)) else None for name in ("set", "add")
        )
        if score is not None and change is not None:
            raise self.error("it has both `set` and `add`. Keep one, and put quotes round a decimal comma.")
        if change is not None and comment.isdecimal() and self.table.delimiter == ",":
            raise self.error(
                f"'{self.cell('add')},{comment}' is ambiguous. Use a decimal point, or a comment in words."
            )
        most = float(rubric.criteria[criterion].points if criterion else rubric.points)
        if score is not None and not 0 <= score <= most:
            raise self.error(
                f"{criterion or 'the total'} can be set from 0 to {number(most)}, not to {self.cell('set')}. "
                "Use `add`, with no criterion, for a bonus or a penalty."
            )
        if change is not None and criterion and rubric.criteria[criterion].manual:
            raise self.error(f"{criterion} has no automatic score to add to. Use `set`.")
        return Adjustment(criterion=criterion, score=score, change=change, comment=comment)

    def _criterion(self, rubric: Rubric) -> str | None:
        given = self.cell("criterion")
        if not given or given in rubric.criteria:
            return given or None
        criteria = rubric.criteria.values()
        found = [known.id for known in criteria if _folded(given) in (_folded(known.id), _folded(known.title))]
        if len(found) != 1:
            advice = _guess(given, list(rubric.criteria)) or f" The rubric has: {', '.join(rubric.criteria)}."
            raise self.error(f"there is no criterion '{given}'.{advice}")
        return found[0]


def _guess(text: str, known: Sequence[str]) -> str:
    return "".join(f" Did you mean '{match}'?" for match in difflib.get_close_matches(text, known, n=1))


def adjust(automatic: Result, adjustments: Sequence[Adjustment]) -> Result:
    """The result with the adjustments in its scores. There is a total only if every automatic criterion has a score."""
    if not adjustments:
        return automatic
    sections = []
    for section in automatic.sections:
        criteria = [_adjusted(criterion, adjustments) for criterion in section.criteria]
        scores = [criterion.score for criterion in criteria if criterion.score is not None]
        sections.append(section.model_copy(update={"criteria": criteria, "score": add_up(scores) if scores else None}))
    is_scored = automatic.score is not None or all(
        criterion.manual or criterion.score is not None for section in sections for criterion in section.criteria
    )
    points = add_up([*(section.score for section in sections), -(automatic.repair_penalty or 0)])
    total = max(0.0, points) if is_scored else None
    total = _changed(total, [line for line in adjustments if line.criterion is None])
    changes = {"sections": sections, "score": total, "automatic_score": automatic.score}
    return automatic.model_copy(update={**changes, "adjustments": list(adjustments)})


def _adjusted(criterion: Criterion, adjustments: Sequence[Adjustment]) -> Criterion:
    own = [line for line in adjustments if line.criterion == criterion.id and line.affects_score]
    score = _changed(criterion.score, own)
    if not own or score is None:
        return criterion
    changes = {"score": min(score, criterion.max_score), "automatic_score": criterion.score}
    return criterion.model_copy(update={**changes, "adjusted": True, "unchecked": 0})


def _changed(score: float | None, adjustments: Sequence[Adjustment]) -> float | None:
    """Apply `set` and then `add`, whatever the order of the lines. No score falls below zero."""
    score = next((line.score for line in adjustments if line.score is not None), score)
    return None if score is None else max(0.0, add_up([score, *(line.change for line in adjustments)]))
