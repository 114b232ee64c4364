"""Works out which rows of which files change when some owners get new decisions."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, Decision, Decisions, without
from evenhand.classroom.adjustments.file import AdjustmentFile, as_stored
from evenhand.classroom.adjustments.lines import Line, LineReader
from evenhand.classroom.store.ledger import Reading
from evenhand.classroom.tables import Row
from evenhand.errors import InputError


def rewritten_files(reading: Reading, reader: LineReader, wanted: Decisions) -> dict[Path, str]:
    """The new text of each file that has to change. Raises InputError if the result could not be read back."""
    files = {file.path: file for file in reading.files}
    home = next(file for file in files.values() if not file.table.is_workbook)
    changed: dict[Path, dict[int, Decision | None]] = defaultdict(dict)
    added: list[tuple[str, str, Decision]] = []
    lines = dict(reading.lines)
    for owner, decisions in wanted.items():
        checked = (reader.checked(owner, as_stored(decision), home.table) for decision in decisions)
        new = {owner: [decision for decision in checked if decision.says_something]}
        old = {owner: reading.decisions.get(owner, [])}
        gone = _lines_of(without(old, new).get(owner, []), lines.get(owner, []))
        kept = [line for line in lines.get(owner, []) if line not in gone]
        spare = [line for line in gone if line.path == home.path] + _empty_lines(home, owner, reader)
        for line in gone:
            # A row with something of the instructor's own in it is emptied, not removed.
            is_needed = files[line.path].says_more(line.row)
            changed[line.path][line.row.line] = Decision(line.decision.criterion) if is_needed else None
        for decision in without(new, old).get(owner, []):
            if place := next((line for line in spare if line.decision.criterion == decision.criterion), None):
                spare.remove(place)
                changed[home.path][place.row.line] = decision
            else:
                added.append((*reader.names.cells(owner), decision))
            kept.append(Line(home.path, place.row if place else Row(0, []), owner, decision))
        lines[owner] = kept
    affected = lines if DEDUCTIONS in wanted else {owner: lines.get(owner, []) for owner in (DEDUCTIONS, *wanted)}
    for _, reason in reader.clashes(affected):
        raise InputError(f"That cannot be saved: {reason.replace('line 0', 'another decision')}")
    if workbook := next((path for path in changed if files[path].table.is_workbook), None):
        raise InputError(f"That decision is in {workbook}. Change it there, or save the workbook as CSV.")
    paths = {*changed, *([home.path] if added else [])}
    return {path: files[path].rewritten(changed[path], added if path == home.path else []) for path in paths}


def _lines_of(decisions: Sequence[Decision], lines: Sequence[Line]) -> list[Line]:
    """The lines that hold these decisions, in every file that has them."""
    left = {line.path: list(decisions) for line in lines}
    found = []
    for line in lines:
        if line.decision in left[line.path]:
            left[line.path].remove(line.decision)
            found.append(line)
    return found


def _empty_lines(file: AdjustmentFile, owner: str, reader: LineReader) -> list[Line]:
    """The template's rows for a student, which are filled before any is added."""
    rows = file.empty_rows.get(reader.names.cells(owner), []) if owner not in (EVERYONE, DEDUCTIONS) else []
    return [Line(file.path, row, owner, Decision(criterion)) for row, criterion in rows]
