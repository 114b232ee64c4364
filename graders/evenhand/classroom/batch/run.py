"""One run over a class. All input is checked before anything is written."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from evenhand.classroom.adjustments.file import template
from evenhand.classroom.batch.cluster import open_cluster
from evenhand.classroom.batch.incremental import IncrementalGrader
from evenhand.classroom.batch.plan import Plan, Request, make_plan
from evenhand.classroom.lms import Download, open_download
from evenhand.classroom.similarity import compare_class
from evenhand.classroom.store.folder import ADJUSTMENTS, ClassFolder
from evenhand.classroom.store.outputs import Finished
from evenhand.classroom.store.publisher import Publisher
from evenhand.classroom.store.roster import Roster, earlier_keys, score_changes
from evenhand.grading.pool import usable_cores
from evenhand.grading.suite.run import validate_suite
from evenhand.reports.summary import Notice, StudentSummary
from evenhand.rubric.course import Assignment
from evenhand.storage import write_atomically

OnStart = Callable[[Download], Callable[[StudentSummary], None]]


def grade_class(request: Request, on_start: OnStart) -> Finished:
    """Grade a class and write its files. `on_start` gets the class, and returns a callback for each student."""
    folder, assignment = ClassFolder(request.out), request.assignment
    with ExitStack() as stack:
        # An existing class is locked before it is read, so that two runs with --add cannot drop each other's students.
        if is_locked := folder.hidden.is_dir():
            stack.enter_context(folder.locked())
        download = stack.enter_context(open_download(request.path, assignment.rubric, request.out))
        validate_suite(assignment)
        plan = make_plan(request, folder, download)
        executor, jobs = None, usable_cores()
        if request.scheduler:
            cluster = open_cluster(request.scheduler, assignment.rubric.libraries, sandboxed=request.require_sandbox)
            executor, jobs = stack.enter_context(cluster)
        folder.require_closed(plan.outputs.names)
        folder.claim(*plan.outputs.names, *([] if plan.ledger.paths() else [ADJUSTMENTS]))
        if not is_locked:
            stack.enter_context(folder.locked())

        students = plan.joined.students
        keys = earlier_keys(plan.before.students, students)
        _store_inputs(request, plan, keys)
        publisher = Publisher(folder, plan.ledger.reader.blank, plan.adjustments.decisions, plan.settings.late)
        on_summary = on_start(replace(download, students=students))
        grader = IncrementalGrader(
            assignment, publisher, keys, plan.joined.absent, request.language, request.regrade, on_summary
        )
        graded = grader.run(students, request.jobs or jobs, executor)

        roster = Roster(blank=publisher.blank, entries=[entry for _, entry in graded], added=plan.joined.added)
        roster.changes = list(score_changes(plan.before, roster.entries, publisher.blank))
        removed = folder.remove_all_but({student.key for student in students})
        roster.notices = [
            *plan.joined.notices,
            Notice("Left out, as nobody's work", download.left_out),
            Notice("No longer in the download, so their reports were removed", sorted({*removed} - {*keys.values()})),
        ]
        return _write_outputs(assignment, plan, publisher, roster, [summary for summary, _ in graded])


def _store_inputs(request: Request, plan: Plan, earlier: dict[str, str]) -> None:
    """Store the settings and the adjustments, before anything that they bear on is changed."""
    ledger, settings, folder = plan.ledger, plan.settings, plan.ledger.folder
    if export := plan.outputs.export:
        settings.export, settings.column = f"export{export.table.path.suffix}", export.header
        settings.filled_columns = list(dict.fromkeys([*settings.filled_columns, export.header]))
        write_atomically(folder.hidden / settings.export, export.table.data)
    if request.groups:
        settings.groups = f"groups{request.groups.suffix}"
        write_atomically(folder.hidden / settings.groups, request.groups.read_bytes())
    folder.remember_run(settings)
    ledger.rename(earlier)
    ledger.remember(plan.adjustments)
    if not ledger.paths():
        write_atomically(request.out / ADJUSTMENTS, template(plan.joined.students, ledger.reader.blank))


def _write_outputs(
    assignment: Assignment, plan: Plan, publisher: Publisher, roster: Roster, summaries: list[StudentSummary]
) -> Finished:
    """Compare the class, and write the files that are about all of it."""
    folder, students = publisher.folder, plan.joined.students
    groups = {student.key: student.group for student in students}
    similarity = compare_class(folder.path, assignment, summaries, folder.result, groups)
    notices = [*plan.notices, plan.outputs.keep_edits(plan.settings, plan.before), plan.ledger.accept_losses()]
    finished = Finished(summaries, [student.path for student in students], notices)
    finished.files["Adjustments"] = ", ".join(map(str, plan.ledger.paths()))
    plan.outputs.write(finished, publisher, roster, plan.settings, similarity)
    finished.files["Alike"] = similarity.headline
    return finished
