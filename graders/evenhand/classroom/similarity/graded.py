"""The comparison inside `batch`, which reads each student's result."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from evenhand.classroom.similarity.comparison import TABLE, compare
from evenhand.classroom.similarity.folder import PairsFolder
from evenhand.classroom.similarity.overview import Overview
from evenhand.classroom.similarity.work import Author, Work, WrongAnswer, given_files
from evenhand.errors import EvenhandError
from evenhand.reports.summary import StudentSummary
from evenhand.result import Result, Status
from evenhand.rubric.course import Assignment
from evenhand.storage import claim_output, write_atomically

_FOLDER = "similarity"
_OVERVIEW = "overview.json"


def compare_class(
    out: Path,
    assignment: Assignment,
    summaries: Sequence[StudentSummary],
    result_of: Callable[[str], Result],
    groups: Mapping[str, str],
) -> Overview:
    """Compare a graded class, and write the files in `out`. It never raises: a failure is part of the overview."""
    is_claimed = False
    try:
        claim_output(out, [TABLE, _FOLDER])
        is_claimed = True
        authors = [
            Author(student.key, student.name, partial(_read, result_of, student.key), groups.get(student.key, ""))
            for student in (summary.student for summary in summaries)
        ]
        overview = compare(authors, partial(given_files, assignment), PairsFolder(out / _FOLDER, "index.html#similar"))
    except EvenhandError as error:
        overview = Overview(failure=str(error))
    except Exception as error:
        overview = Overview(failure=f"Evenhand went wrong ({type(error).__name__}: {error}). No score is affected.")
    if is_claimed:
        with suppress(EvenhandError, OSError, ValueError):
            write_atomically(out / _FOLDER / _OVERVIEW, overview.model_dump_json())
            if overview.failure:
                (out / TABLE).unlink(missing_ok=True)  # it would be an earlier run's
    return overview


def stored_overview(out: Path) -> Overview | None:
    """What the last `batch` into `out` found."""
    try:
        return Overview.model_validate_json((out / _FOLDER / _OVERVIEW).read_bytes())
    except (OSError, ValueError):
        return None


def _read(result_of: Callable[[str], Result], key: str) -> Work:
    try:
        result = result_of(key)
    except (OSError, ValueError):
        return Work()  # the overview names them, and the others are still compared
    wrong: dict[str, WrongAnswer] = {}  # one for each cause
    for check in result.checks:
        if check.status in (Status.WRONG_ANSWER, Status.EXCEPTION) and not check.unwritten:
            answer = WrongAnswer(check.id, check.title, check.actual or check.message, check.file, check.line)
            wrong.setdefault(check.cause or check.id, answer)
    return Work(result.language, {source.path: source.text for source in result.sources}, tuple(wrong.values()))
