"""Checks the arguments of `evenhand batch` against the download and the output folder. It changes no grade."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from evenhand.classroom import gradebook
from evenhand.classroom.adjustments.decisions import without
from evenhand.classroom.adjustments.file import AdjustmentFile
from evenhand.classroom.adjustments.lines import LineReader, merged
from evenhand.classroom.adjustments.names import Names
from evenhand.classroom.lms import Download
from evenhand.classroom.lms.layouts import MOODLE
from evenhand.classroom.store.folder import ADJUSTMENTS, ClassFolder, LastRun, digest_of
from evenhand.classroom.store.ledger import Ledger, Reading, stored_name, usual_files
from evenhand.classroom.store.merge import Merged, add_download, renew_download
from evenhand.classroom.store.outputs import Outputs, gradebook_name, stored_export, stored_groups
from evenhand.classroom.store.roster import Roster, load_roster
from evenhand.errors import InputError
from evenhand.grading.identify import require_language
from evenhand.grading.scoring import blank_result
from evenhand.reports.summary import Notice
from evenhand.rubric.course import Assignment


@dataclass(frozen=True)
class Request:
    """The arguments of `evenhand batch`."""

    path: Path
    assignment: Assignment
    out: Path
    jobs: int | None = None
    language: str | None = None
    adjustments: Sequence[Path] = ()
    gradebook: Path | None = None
    column: str | None = None
    groups: Path | None = None
    hand_back: bool = False
    regrade: bool = False
    add: bool = False
    replace: bool = False
    due: str | None = None
    late_penalty: float | None = None
    scheduler: str | None = None
    require_sandbox: bool = False  # of a cluster's workers

    def __post_init__(self) -> None:
        require_language(self.language, self.assignment.rubric.languages)
        if self.add and self.replace:
            raise InputError("--add keeps the class that is in --out, and --replace does not. Give one of them.")
        if self.column and not self.gradebook:
            raise InputError("--column names a column of a gradebook. Give --gradebook too.")
        if self.groups and not self.gradebook:
            raise InputError("--groups says which rows of a gradebook to fill. Give --gradebook too.")


class Plan(NamedTuple):
    """What a run is going to do."""

    settings: LastRun
    before: Roster
    joined: Merged  # the download, with the stored students who stay
    ledger: Ledger
    adjustments: Reading
    outputs: Outputs
    notices: list[Notice]


def make_plan(request: Request, folder: ClassFolder, download: Download) -> Plan:
    """Raises InputError where the run would be wrong, or would lose grades or adjustments."""
    settings, before, name = folder.last_run(), load_roster(folder), request.assignment.name
    notices = []
    if folder.has_damaged_run():
        advice = "Give --adjustments and --due again, if you use them."
        item = f"{folder.hidden / 'run.json'}. {'Its spare copy was used.' if settings.assignment else advice}"
        notices.append(Notice("The settings of the last run were damaged", [item]))
    held = settings.assignment or _assignment_in_reports(folder, before) or name
    if held != name:
        _refuse_unless_replaceable(request, folder, held)
        settings, before = LastRun(written=settings.written), Roster()
    settings.assignment, settings.late = name, settings.late.changed(request.due, request.late_penalty)

    if request.add:
        joined = add_download(before, download.students)
    elif request.replace:
        joined = Merged(download.students)
    else:
        joined = renew_download(before, download.students, folder.path)

    export = _read_export(request, folder, settings)
    if times := export or stored_export(folder, settings):
        gradebook.add_times(times, joined.students)
        if not export and settings.late.due and download.system == MOODLE:
            advice = "If anybody has handed in since then, export it again for --gradebook."
            notices.append(Notice("The times are those of the worksheet that was last given", [advice]))

    if request.adjustments:
        named = list(dict.fromkeys(stored_name(path, folder) for path in request.adjustments))
        if not set(settings.adjustments) <= set(named):
            settings.written.pop(ADJUSTMENTS, None)  # its lines may have been in a file that is no longer named
        settings.adjustments = [] if named == [ADJUSTMENTS] else named
    ledger = Ledger(folder, settings.adjustments, LineReader(Names(joined.students), blank_result(request.assignment)))
    reading = ledger.read(may_lose_files=bool(request.adjustments) or held != name)
    notices += [_unnamed_files(ledger, reading, settings), *reading.notices()]
    return Plan(settings, before, joined, ledger, reading, Outputs(folder, export, request.hand_back), notices)


def _assignment_in_reports(folder: ClassFolder, before: Roster) -> str:
    result = before.blank or next((folder.published(student.key) for student in before.students), None)
    return result.assignment if result else ""


def _refuse_unless_replaceable(request: Request, folder: ClassFolder, held: str) -> None:
    """One assignment's grades are replaced only on request, and its adjustments never pass to another."""
    for path in usual_files(folder):
        file = AdjustmentFile(path)
        if any(map(file.cells, file.table.rows)):
            raise InputError(
                f"{path} holds adjustments for {held}. Choose another --out, or move that file and give --replace."
            )
    if not request.replace:
        raise InputError(
            f"{folder.path} holds the grades of {held}. Choose another --out, or give --replace to overwrite them."
        )


def _read_export(request: Request, folder: ClassFolder, settings: LastRun) -> gradebook.Export | None:
    if not request.gradebook:
        return None
    filled = request.out / gradebook_name(request.gradebook)
    if request.gradebook.resolve() == filled.resolve():
        raise InputError(f"{request.gradebook} is where the filled copy goes. Keep the export somewhere else.")
    return gradebook.read_export(
        request.gradebook,
        request.column,
        (request.assignment.name, request.assignment.rubric.title),
        groups=request.groups or stored_groups(folder, settings),
        filled_before=settings.filled_columns,
        earlier=filled if filled.exists() and not settings.written else None,  # version 0.1.0 remembered no column
    )


def _unnamed_files(ledger: Ledger, reading: Reading, settings: LastRun) -> Notice:
    """Refuse to ignore lines of adjustments.csv because other files were named. An ignored workbook is only listed."""
    ignored = [path for path in usual_files(ledger.folder) if path not in ledger.paths()]
    if (usual := ledger.folder.path / ADJUSTMENTS) in ignored:
        file = AdjustmentFile(usual)
        # Once the named files have had all of its lines, they may change them. Only a new edit of it can be lost.
        digest = digest_of(file.table.data)
        lines = {} if settings.written.get(ADJUSTMENTS) == digest else ledger.reader.read([file])
        settings.written[ADJUSTMENTS] = digest
        if without({owner: merged(own) for owner, own in lines.items()}, reading.decisions):
            others = " and ".join(map(str, ledger.paths()))
            raise InputError(
                f"{usual} holds adjustments which {others} would override. Name it with --adjustments too, or move it."
            )
        ignored.remove(usual)
    return Notice("Not applied, since --adjustments names other files", list(map(str, ignored)))
