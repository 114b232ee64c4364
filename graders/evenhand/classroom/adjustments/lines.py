"""Reads the lines of the files of adjustments as decisions, and refuses what is wrong or clashes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, REPAIRED, Decision, full_points
from evenhand.classroom.adjustments.file import AdjustmentFile
from evenhand.classroom.adjustments.late import read_due, write_due
from evenhand.classroom.adjustments.names import Names, folded, guess
from evenhand.classroom.tables import Row, Table
from evenhand.errors import InputError
from evenhand.reports.wording import number
from evenhand.result import Result

_MOST_ERRORS = 10


class Line(NamedTuple):
    """A decision, and where it is written."""

    path: Path
    number: int  # of its row
    owner: str
    decision: Decision

    def place(self, beside: "Line") -> str:
        return f"line {self.number}" if self.path == beside.path else f"{self.path}, line {self.number},"


@dataclass(frozen=True)
class LineReader:
    """Reads decisions for one class and rubric."""

    names: Names
    blank: Result

    def read(self, files: Sequence[AdjustmentFile]) -> dict[str, list[Line]]:
        """Every line, by its owner. Raises InputError, naming each line that is wrong."""
        found: dict[str, list[Line]] = defaultdict(list)
        errors = []
        for file in files:
            for row in file.table.rows:
                try:
                    if line := self.line(file, row):
                        found[line.owner].append(line)
                except InputError as error:
                    errors.append(f"{file.path}, line {row.line}: {error}")
        if not errors:
            errors = [f"{line.path}, line {line.number}: {reason}" for line, reason in self.clashes(found)]
        if errors[_MOST_ERRORS:]:
            errors[_MOST_ERRORS:] = [f"And {len(errors) - _MOST_ERRORS} more lines."]
        if errors:
            raise InputError("\n".join(errors))
        return dict(found)

    def checked(self, owner: str, decision: Decision, table: Table) -> Decision:
        """The decision with its criterion, numbers and date in their one spelling. Raises InputError if it is wrong."""
        is_repair = folded(decision.set) == REPAIRED
        decision = decision._replace(
            criterion=self._criterion(decision.criterion),
            set=REPAIRED if is_repair else _amount(decision.set, table),
            add=_amount(decision.add, table),
            line=_amount(decision.line, table),
            due=_due(decision.due),
        )
        if is_repair and decision.criterion:
            raise InputError(f"`{REPAIRED}` is a score for the whole. Leave the criterion empty.")
        if is_repair and decision.add and float(decision.add.removesuffix("%")) > 0:
            raise InputError(f"the penalty beside `{REPAIRED}` needs a minus sign, as in -{decision.add}.")
        if decision.set and decision.add and not is_repair:
            raise InputError("it has both `set` and `add`. Keep one, and put quotes round a decimal comma.")
        if decision.line and not (decision.file and decision.line.isdecimal() and int(decision.line)):
            raise InputError("`line` needs a number from 1, and a `file` beside it.")
        if decision.file and owner in (EVERYONE, DEDUCTIONS):
            raise InputError("only a line for one student can name a file.")
        if owner == DEDUCTIONS and (not decision.deduction or decision.set or decision.due):
            raise InputError("a deduction is defined by its name, and a criterion, `add` and a comment.")
        if owner != DEDUCTIONS and decision.deduction and (decision.set or decision.add):
            raise InputError("a deduction's points go on the line that defines it, which names no student.")
        self._require_range(decision)
        return decision

    def clashes(
        self, lines: Mapping[str, Sequence[Line]], place: Callable[[Line, Line], str] = Line.place
    ) -> Iterator[tuple[Line, str]]:
        """Each line that cannot stand beside an earlier one, or that uses a deduction which nothing defines."""
        defined = {line.decision.deduction: line.decision.criterion for line in lines.get(DEDUCTIONS, ())}
        manual = {criterion.id for criterion in self.blank.criteria if criterion.manual}
        for own in lines.values():
            for index, line in enumerate(own):
                if name := line.decision.deduction:
                    if name not in defined:
                        yield line, f"no line defines the deduction '{name}'.{guess(name, list(defined))}"
                    elif line.owner != DEDUCTIONS and line.decision.criterion not in ("", defined[name]):
                        yield line, f"the deduction '{name}' is not for {line.decision.criterion}."
                for earlier in own[:index]:
                    if reason := _clash(earlier, line, own, manual):
                        yield line, f"{place(earlier, line)} {reason}. Keep one of the two."
                        break

    def line(self, file: AdjustmentFile, row: Row) -> Line | None:
        """The decision in a row, if it has one. Raises InputError if it is wrong."""
        if not (cells := file.cells(row)):
            return None
        name, given = cells.pop("student"), cells.pop("id")
        owner = DEDUCTIONS if cells["deduction"] and not (name or given) else self.names.owner(name, given)
        decision = self.checked(owner, Decision(**cells), file.table)
        # Saved by a program, the row would be as long as the header.
        is_typed = file.is_old or len(row.cells) != len(file.table.header.cells)
        if decision.add and decision.comment.isdecimal() and file.table.delimiter == "," and is_typed:
            raise InputError(
                f"'{cells['add']},{decision.comment}' is ambiguous. Use a decimal point, or a comment in words."
            )
        return Line(file.path, row.line, owner, decision)

    def _require_range(self, decision: Decision) -> None:
        most = full_points(self.blank, decision.criterion)
        if decision.set not in ("", REPAIRED):
            limit = 100 if decision.set.endswith("%") else most
            if not 0 <= float(decision.set.removesuffix("%")) <= limit:
                raise InputError(
                    f"{decision.criterion or 'the total'} can be set from 0 to {number(most)}, not to {decision.set}. "
                    "For a bonus or a penalty, add to the total."
                )
        is_manual = any(known.manual and known.id == decision.criterion for known in self.blank.criteria)
        if is_manual and decision.add and not decision.deduction and float(decision.add.removesuffix("%")) > 0:
            raise InputError(f"{decision.criterion} has no automatic score to add to. Set its score instead.")

    def _criterion(self, given: str) -> str:
        ids = [criterion.id for criterion in self.blank.criteria]
        if not given or given in ids:
            return given
        found = [known.id for known in self.blank.criteria if folded(given) in (folded(known.id), folded(known.title))]
        if len(found) != 1:
            advice = guess(given, ids) or f" The rubric has: {', '.join(ids)}."
            raise InputError(f"there is no criterion '{given}'.{advice}")
        return found[0]


def merged(lines: Sequence[Line]) -> list[Decision]:
    """One owner's decisions. A line that several files have, as copies of one file do, counts once."""
    if len(lines) < 2 or lines[0].path == lines[-1].path:
        return [line.decision for line in lines]
    found: list[Decision] = []
    for path in dict.fromkeys(line.path for line in lines):
        earlier = list(found)
        for decision in (line.decision for line in lines if line.path == path):
            if decision in earlier:
                earlier.remove(decision)
            else:
                found.append(decision)
    return found


def _clash(earlier: Line, line: Line, own: Sequence[Line], manual: set[str]) -> str:
    one, other = earlier.decision, line.decision
    is_copy = earlier.path != line.path
    if is_copy and one == other:
        return ""
    if line.owner == DEDUCTIONS:
        return "defines the same deduction" if one.deduction == other.deduction else ""
    if one.set and other.set:
        if one.criterion == other.criterion and not (is_copy and one.set == other.set != REPAIRED):
            return "sets the same score"
        if REPAIRED in (one.set, other.set) and not manual & {one.criterion, other.criterion}:
            return "sets an automatic score too, and the repaired score stands for all of those"
    if one.due and other.due and one.due != other.due:
        return "gives another due date"
    # An assistant has changed the line in their copy, or two have made the same deduction.
    if is_copy and (one.add or one.deduction) and one.is_version_of(other):
        if one.comment or one.deduction:
            return "has the same comment, and both would count"
        # Without words, only equal points show that. A line that both files have was there before they were copied.
        held = {(known.path, known.decision) for known in own}
        if one.add == other.add and not held & {(line.path, one), (earlier.path, other)}:
            return "has the same points, and without a comment to tell them apart both would count"
    return ""


def _amount(text: str, table: Table) -> str:
    """A number or a percentage, with a decimal point."""
    if not text:
        return ""
    try:
        value = table.number(table.header, text.removesuffix("%").rstrip())
    except InputError as error:
        raise InputError(str(error).removeprefix(str(table.error(table.header, "")))) from None
    return f"{value.normalize() + 0:f}{'%' if text.endswith('%') else ''}"


def _due(text: str) -> str:
    try:
        return text and write_due(read_due(text))
    except ValueError:
        raise InputError(
            f"'{text}' is no due date. Write it as 2026-11-03T23:59: the T keeps a spreadsheet from changing it."
        ) from None
