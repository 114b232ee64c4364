"""Works out which rows of which files change when some owners get new decisions."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, Decision, Decisions, without
from evenhand.classroom.adjustments.file import AdjustmentFile, cells_of
from evenhand.classroom.adjustments.lines import Line, LineReader, merged
from evenhand.classroom.store.ledger import Reading
from evenhand.errors import InputError

_Changes = dict[Path, dict[int, dict[str, str] | None]]  # for each file, as `AdjustmentFile.edited` takes them


def edited(reading: Reading, reader: LineReader, wanted: Decisions) -> Reading:
    """What the files will say once these owners have these decisions. Raises InputError if that is wrong.

    Only the rows that change are read again, and only their owners are checked.
    """
    changes = _changes(reading, reader, wanted)
    files = [file.edited(changes[file.path]) if file.path in changes else file for file in reading.files]
    own = {
        owner: [line for line in reading.lines.get(owner, ()) if line.number not in changes.get(line.path, ())]
        for owner in wanted
    }
    for file in files:
        for number in changes.get(file.path, {}).keys() & file.rows.keys():
            if line := reader.line(file, file.rows[number]):
                own[line.owner].append(line)
    paths = [file.path for file in files]
    lines, decisions = dict(reading.lines), dict(reading.decisions)
    for owner, found in own.items():
        lines[owner] = sorted(found, key=lambda line: (paths.index(line.path), line.number))
        decisions[owner] = merged(lines[owner])
        if len(decisions[owner]) < sum(decision.says_something for decision in wanted[owner]):
            raise InputError("That cannot be saved: another file has the same line, and the two would count once.")
        if not found:
            del lines[owner], decisions[owner]
    affected = {owner: lines.get(owner, []) for owner in (DEDUCTIONS, *wanted, *_left_undefined(reading, wanted))}
    for _, reason in reader.clashes(affected, lambda earlier, line: "another decision"):
        raise InputError(f"That cannot be saved: {reason}")
    return Reading(files, lines, decisions)


def _changes(reading: Reading, reader: LineReader, wanted: Decisions) -> _Changes:
    """A new decision takes the row of one that goes, or an empty row of the template, before it adds one."""
    files = {file.path: file for file in reading.files}
    home = next(file for file in reading.files if not file.table.is_workbook)
    delimiter, new_numbers = home.table.delimiter, itertools.count(home.end)
    changes: _Changes = defaultdict(dict)
    spare = _empty_rows(home, reader, wanted)
    for owner, gone in without({owner: reading.decisions.get(owner, []) for owner in wanted}, wanted).items():
        for line in _lines_of(gone, reading.lines[owner]):
            file, criterion = files[line.path], line.decision.criterion
            if file.table.is_workbook:
                raise InputError(f"That decision is in {file.path}. Change it there, or save the workbook as CSV.")
            # A row with something of the instructor's own in it is emptied, not removed.
            emptied = cells_of(Decision(criterion), delimiter)
            changes[line.path][line.number] = emptied if file.says_more(line.number) else None
            if file is home:
                spare[owner, criterion].insert(0, line.number)
    for owner, new in without(wanted, reading.decisions).items():
        for decision in new:
            checked = reader.checked(owner, Decision(**cells_of(decision, delimiter)), home.table)
            if not checked.says_something:
                continue
            cells = cells_of(checked, delimiter)
            if numbers := spare[owner, checked.criterion]:
                changes[home.path][numbers.pop(0)] = cells
            else:
                name, number = reader.names.cells(owner)
                changes[home.path][next(new_numbers)] = {"student": name, "id": number, **cells}
    return changes


def _empty_rows(file: AdjustmentFile, reader: LineReader, wanted: Decisions) -> dict[tuple[str, str], list[int]]:
    """The numbers of the template's rows for these students, by their key and the row's criterion."""
    keys = {reader.names.cells(owner): owner for owner in wanted if owner not in (EVERYONE, DEDUCTIONS)}
    found = defaultdict(list)
    for student, criterion, number in file.empty_rows(keys):
        found[keys[student], criterion].append(number)
    return found


def _lines_of(decisions: Sequence[Decision], lines: Sequence[Line]) -> Iterator[Line]:
    """The lines that hold these decisions, in every file that has them."""
    left = {line.path: list(decisions) for line in lines}
    for line in lines:
        if line.decision in left[line.path]:
            left[line.path].remove(line.decision)
            yield line


def _left_undefined(reading: Reading, wanted: Decisions) -> list[str]:
    """The owners who have a deduction whose definition goes, or moves to another criterion."""
    if DEDUCTIONS not in wanted:
        return []
    before, after = reading.decisions.get(DEDUCTIONS, ()), wanted[DEDUCTIONS]
    kept = {(new.deduction, new.criterion) for new in after}
    gone = {old.deduction for old in before if (old.deduction, old.criterion) not in kept}
    return [owner for owner, own in reading.decisions.items() if any(decision.deduction in gone for decision in own)]
