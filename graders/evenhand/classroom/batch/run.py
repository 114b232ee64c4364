"""One run over a class. All input is checked before anything is written."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.classroom import gradebook
from evenhand.classroom.adjustments.decisions import without
from evenhand.classroom.adjustments.file import AdjustmentFile, template
from evenhand.classroom.adjustments.lines import LineReader, merged
from evenhand.classroom.adjustments.names import Names
from evenhand.classroom.batch.cluster import open_cluster
from evenhand.classroom.batch.incremental import IncrementalGrader
from evenhand.classroom.lms import Download, open_download
from evenhand.classroom.lms.layouts import MOODLE
from evenhand.classroom.similarity import compare_class
from evenhand.classroom.store.folder import ADJUSTMENTS, ClassFolder, LastRun
from evenhand.classroom.store.ledger import Ledger, Reading, stored_name, usual_files
from evenhand.classroom.store.merge import Merged, add_download, renew_download
from evenhand.classroom.store.outputs import Finished, Outputs, gradebook_name, stored_export, stored_groups
from evenhand.classroom.store.publisher import Publisher
from evenhand.classroom.store.roster import Roster, earlier_keys, load_roster, score_changes
from evenhand.errors import InputError
from evenhand.grading.identify import require_language
from evenhand.grading.pool import usable_cores
from evenhand.grading.scoring import blank_result
from evenhand.grading.suite.run import validate_suite
from evenhand.reports.summary import Notice, StudentSummary
from evenhand.rubric.course import Assignment
from evenhand.storage import write_atomically

OnStart = Callable[[Download], Callable[[StudentSummary], None]]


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


@dataclass(frozen=True)
class _Plan:
    """A request, checked against what the folder holds."""

    run: LastRun
    before: Roster
    joined: Merged
    ledger: Ledger
    outputs: Outputs
    notices: list[Notice]
    may_lose_files: bool


def grade_class(request: Request, on_start: OnStart) -> Finished:
    """Grade a class and write its files. `on_start` gets the class, and returns a callback for each student."""
    folder = ClassFolder(request.out)
    _require_flags_to_agree(request)
    with ExitStack() as stack:
        # An existing class is locked before it is read, so that two runs with --add cannot drop each other's students.
        if is_locked := folder.hidden.is_dir():
            stack.enter_context(folder.locked())
        download = stack.enter_context(open_download(request.path, request.assignment.rubric, request.out))
        validate_suite(request.assignment)
        plan = _plan(request, folder, download)
        executor, jobs = None, usable_cores()
        if request.scheduler:
            cluster = open_cluster(
                request.scheduler, request.assignment.rubric.libraries, require_sandbox=request.require_sandbox
            )
            executor, jobs = stack.enter_context(cluster)
        folder.require_closed(plan.outputs.names)
        folder.claim(*plan.outputs.names, *([] if plan.ledger.paths() else [ADJUSTMENTS]))
        if not is_locked:
            stack.enter_context(folder.locked())
        keys = earlier_keys(plan.before.students, plan.joined.students)
        publisher = _begin(request, plan, keys)
        on_summary = on_start(replace(download, students=plan.joined.students))
        grader = IncrementalGrader(
            request.assignment, publisher, keys, plan.joined.absent, request.language, request.regrade, on_summary
        )
        graded = grader.run(plan.joined.students, request.jobs or jobs, executor)
        roster = Roster(blank=publisher.blank, entries=[entry for _, entry in graded], added=plan.joined.added)
        roster.changes = list(score_changes(plan.before, roster.entries, publisher.blank))
        removed = folder.remove_all_but({student.key for student in plan.joined.students})
        roster.notices = [
            *plan.joined.notices,
            Notice("Left out, as nobody's work", download.left_out),
            Notice("No longer in the download, so their reports were removed", sorted({*removed} - {*keys.values()})),
        ]
        return _finish(request, plan, publisher, roster, [summary for summary, _ in graded])


def _require_flags_to_agree(request: Request) -> None:
    require_language(request.language, request.assignment.rubric.languages)
    if request.add and request.replace:
        raise InputError("--add keeps the class that is in --out, and --replace does not. Give one of them.")
    if request.column and not request.gradebook:
        raise InputError("--column names a column of a gradebook. Give --gradebook too.")
    if request.groups and not request.gradebook:
        raise InputError("--groups says which rows of a gradebook to fill. Give --gradebook too.")


def _plan(request: Request, folder: ClassFolder, download: Download) -> _Plan:
    run, before, name = folder.last_run(), load_roster(folder), request.assignment.name
    notices = []
    if folder.has_damaged_run():
        outcome = (
            "Its spare copy was used." if run.assignment else "Give --adjustments and --due again, if you use them."
        )
        notices.append(
            Notice("The settings of the last run were damaged", [f"{folder.hidden / 'run.json'}. {outcome}"])
        )
    held = run.assignment or _assignment_in_reports(folder, before) or name
    if held != name:
        _require_leave_to_replace(request, folder, held)
        run, before = LastRun(written=run.written), Roster()
    if request.add:
        joined = add_download(before, download.students)
    else:
        joined = (
            Merged(download.students) if request.replace else renew_download(before, download.students, folder.path)
        )
    students = joined.students
    run.assignment, run.late = name, run.late.changed(request.due, request.late_penalty)
    export = _read_export(request, folder, run)
    if times := export or stored_export(folder, run):
        gradebook.add_times(times, students)
        if not export and run.late.due and download.system == MOODLE:
            advice = "If anybody has handed in since then, export it again for --gradebook."
            notices.append(Notice("The times are those of the worksheet that was last given", [advice]))
    if request.adjustments:
        named = list(dict.fromkeys(stored_name(path, folder) for path in request.adjustments))
        run.adjustments = [] if named == [ADJUSTMENTS] else named
    ledger = Ledger(folder, run.adjustments, LineReader(Names(students), blank_result(request.assignment)))
    may_lose_files = bool(request.adjustments) or held != name
    notices += _unnamed_files(ledger, ledger.read(may_lose_files=may_lose_files))
    return _Plan(run, before, joined, ledger, Outputs(folder, export, request.hand_back), notices, may_lose_files)


def _assignment_in_reports(folder: ClassFolder, before: Roster) -> str:
    result = before.blank or next((folder.published(student.key) for student in before.students), None)
    return result.assignment if result else ""


def _require_leave_to_replace(request: Request, folder: ClassFolder, held: str) -> None:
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


def _read_export(request: Request, folder: ClassFolder, run: LastRun) -> gradebook.Export | None:
    if not request.gradebook:
        return None
    filled = request.out / gradebook_name(request.gradebook)
    if request.gradebook.resolve() == filled.resolve():
        raise InputError(f"{request.gradebook} is where the filled copy goes. Keep the export somewhere else.")
    return gradebook.read_export(
        request.gradebook,
        request.column,
        (request.assignment.name, request.assignment.rubric.title),
        groups=request.groups or stored_groups(folder, run),
        filled_before=run.filled_columns,
        earlier=filled if filled.exists() and not run.written else None,  # version 0.1.0 remembered no column
    )


def _unnamed_files(ledger: Ledger, reading: Reading) -> list[Notice]:
    """Refuse to pass over lines of the usual file. A workbook beside it that is passed over is listed."""
    unread = []
    for path in usual_files(ledger.folder):
        if path in ledger.paths():
            continue
        if path.name != ADJUSTMENTS:
            unread.append(str(path))
            continue
        lines = ledger.reader.read([AdjustmentFile(path)])
        if without({owner: merged(own) for owner, own in lines.items()}, reading.decisions):
            others = " and ".join(map(str, ledger.paths()))
            raise InputError(
                f"{path} holds adjustments which {others} would override. Name it with --adjustments too, or move it."
            )
    return [Notice("Not applied, since --adjustments names other files", unread)]


def _begin(request: Request, plan: _Plan, keys: dict[str, str]) -> Publisher:
    """Store the settings and the adjustments, before anything that they bear on is changed."""
    ledger, run, folder = plan.ledger, plan.run, plan.ledger.folder
    if export := plan.outputs.export:
        run.export, run.column = f"export{export.table.path.suffix}", export.header
        run.filled_columns = list(dict.fromkeys([*run.filled_columns, export.header]))
        write_atomically(folder.hidden / run.export, export.table.data)
    if request.groups:
        run.groups = f"groups{request.groups.suffix}"
        write_atomically(folder.hidden / run.groups, request.groups.read_bytes())
    reading = ledger.read(may_lose_files=plan.may_lose_files)
    folder.remember_run(run)
    ledger.rename(keys)
    ledger.remember(reading)
    if not ledger.paths():
        write_atomically(request.out / ADJUSTMENTS, template(plan.joined.students, ledger.reader.blank))
    plan.notices.extend(reading.notices())
    return Publisher(folder, ledger.reader.blank, reading.decisions, run.late)


def _finish(
    request: Request, plan: _Plan, publisher: Publisher, roster: Roster, summaries: list[StudentSummary]
) -> Finished:
    folder = publisher.folder
    finished = Finished(summaries, [student.path for student in plan.joined.students], plan.notices)
    finished.files["Adjustments"] = ", ".join(map(str, plan.ledger.paths()))
    groups = {student.key: student.group for student in plan.joined.students}
    similarity = compare_class(request.out, request.assignment, summaries, folder.result, groups)
    finished.notices += [plan.outputs.keep_edits(plan.run, plan.before), plan.ledger.accept_losses()]
    plan.outputs.write(finished, publisher, roster, plan.run, similarity)
    finished.files["Alike"] = similarity.headline
    return finished
