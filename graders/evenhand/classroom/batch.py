"""One run over a class. All input is checked before anybody is graded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.classroom import adjustments, gradebook, grades
from evenhand.classroom.cluster import open_cluster
from evenhand.classroom.incremental import IncrementalGrader
from evenhand.classroom.lms import Download, Student, open_download
from evenhand.classroom.store import ADJUSTMENTS, GRADEBOOK, GRADES, HAND_BACK, PAGE, ClassFolder, LastRun
from evenhand.errors import InputError
from evenhand.grading.identify import require_language
from evenhand.grading.pool import usable_cores
from evenhand.grading.scoring import blank_result
from evenhand.grading.suite.run import validate_suite
from evenhand.reports.pages.class_page import render_class_page
from evenhand.reports.summary import ClassEntry, Notice, StudentSummary
from evenhand.result import Adjustment
from evenhand.rubric.course import Assignment
from evenhand.storage import write_atomically, written_by_us


@dataclass(frozen=True)
class Request:
    """The arguments of `evenhand batch`."""

    path: Path
    assignment: Assignment
    out: Path
    jobs: int | None = None
    language: str | None = None
    adjustments: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    hand_back: bool = False
    regrade: bool = False
    scheduler: str | None = None
    require_sandbox: bool = False  # of a cluster's workers


@dataclass
class Finished:
    """What a run produced. Both lists are in the order of the download's students."""

    summaries: list[StudentSummary]
    paths: list[Path | None]  # of each student's own folder or file, if they have one on disk
    notices: list[Notice] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # the path of each output, by its label

    def entries(self, out: Path) -> Iterator[ClassEntry]:
        """Each student's whole result, loaded from `out` one at a time."""
        for summary, path in zip(self.summaries, self.paths, strict=True):
            has_result = summary.language or summary.score is not None
            result = ClassFolder(out).result(summary.student.key) if has_result else None
            yield ClassEntry(summary.student, result, summary.reason, summary.has_grader_error, path)


def grade_class(request: Request, on_start: Callable[[Download], Callable[[StudentSummary], None]]) -> Finished:
    """Grade a class and write its files. `on_start` gets the download, and returns a callback for each student."""
    assignment, folder = request.assignment, ClassFolder(request.out)
    rubric = assignment.rubric
    require_language(request.language, rubric.languages)
    export = _read_export(request)
    with ExitStack() as stack:
        download = stack.enter_context(open_download(request.path, rubric, request.out))
        validate_suite(assignment)
        named, adjusted = _read_adjustments(request, folder, download.students)
        executor, jobs = None, usable_cores()
        if request.scheduler:
            cluster = open_cluster(request.scheduler, require_sandbox=request.require_sandbox)
            executor, jobs = stack.enter_context(cluster)
        is_template_wanted = not named and not (request.out / ADJUSTMENTS).exists()
        folder.claim(*_optional_files(request), *([ADJUSTMENTS] if is_template_wanted else []))
        stack.enter_context(folder.locked())
        folder.remember_run(LastRun(assignment=assignment.name, adjustments=str(named.resolve()) if named else None))
        if is_template_wanted:
            write_atomically(request.out / ADJUSTMENTS, adjustments.template(download.students, rubric))
        grader = IncrementalGrader(assignment, folder, adjusted, request.language, request.regrade, on_start(download))
        summaries = grader.run(download.students, request.jobs or jobs, executor)
        finished = Finished(summaries, [student.path for student in download.students])
        finished.files = {
            "Class page": str(request.out / PAGE),
            "Grades": str(request.out / GRADES),
            "Adjustments": str(named or request.out / ADJUSTMENTS),
        }
        _write_class(request, download, export, finished)
        return finished


def _optional_files(request: Request) -> list[str]:
    wanted = {_gradebook_name(request): request.gradebook, HAND_BACK: request.hand_back}
    return [name for name, is_wanted in wanted.items() if is_wanted]


def _gradebook_name(request: Request) -> str:
    return GRADEBOOK + ((request.gradebook and request.gradebook.suffix) or ".csv")


def _read_export(request: Request) -> gradebook.Export | None:
    if not request.gradebook:
        if request.column:
            raise InputError("--column names a column of a gradebook. Give --gradebook too.")
        return None
    if request.gradebook.resolve() == (request.out / _gradebook_name(request)).resolve():
        raise InputError(f"{request.gradebook} is where the filled copy goes. Keep the export somewhere else.")
    names = request.assignment.name, request.assignment.rubric.title
    return gradebook.read_export(request.gradebook, request.column, names)


def _read_adjustments(
    request: Request, folder: ClassFolder, students: Sequence[Student]
) -> tuple[Path | None, dict[str, list[Adjustment]]]:
    """The file that this run or an earlier one named, if any, and the adjustments.

    The file is remembered, so that forgetting the flag undoes nothing. It never carries over to another assignment.
    """
    last, usual = folder.last_run(), request.out / ADJUSTMENTS
    is_other = last.assignment not in ("", request.assignment.name)
    named = request.adjustments or (Path(last.adjustments) if last.adjustments and not is_other else None)
    if named and named.resolve() == usual.resolve():
        named = None
    if named and not request.adjustments and not named.exists():
        raise InputError(
            f"The last run took its adjustments from {named}, which has gone. "
            f"Name the file with --adjustments, or give `--adjustments {usual}`."
        )
    if (named or is_other) and usual.exists() and adjustments.read_lines(usual)[1]:
        whose = f"for {last.assignment}" if is_other else f"which {named} would override"
        raise InputError(f"{usual} holds adjustments {whose}. Move it, or choose another --out.")
    if not named and not usual.exists():
        return None, {}
    return named, adjustments.read_adjustments(named or usual, students, request.assignment.rubric)


def _write_class(request: Request, download: Download, export: gradebook.Export | None, finished: Finished) -> None:
    folder, rubric, summaries = ClassFolder(request.out), request.assignment.rubric, finished.summaries
    write_atomically(request.out / GRADES, grades.grades_table(summaries, rubric))
    filled = export and gradebook.fill(export, download.students, summaries, float(rubric.points))
    if filled:
        write_atomically(request.out / _gradebook_name(request), filled.content)
        finished.files["Gradebook"] = f"{request.out / _gradebook_name(request)} ({filled.description})"
    if request.hand_back:
        write_atomically(request.out / HAND_BACK, grades.hand_back(download.students, summaries, folder))
        finished.files["To hand back"] = str(request.out / HAND_BACK)
    earlier = [name for name in written_by_us(request.out) if name == HAND_BACK or name.startswith(f"{GRADEBOOK}.")]
    stale = sorted(name for name in earlier if name not in _optional_files(request) and (request.out / name).exists())
    removed = folder.remove_all_but({student.key for student in download.students})
    notices = [
        Notice("Left out, as nobody's work", download.left_out),
        Notice("No longer in the download, so their reports were removed", removed),
        Notice("From an earlier run, and not brought up to date", stale),
        *(filled.notices if filled else ()),
    ]
    finished.notices = [notice for notice in notices if notice.items]
    page = render_class_page(blank_result(request.assignment), summaries, finished.notices, folder.result)
    write_atomically(request.out / PAGE, page)
