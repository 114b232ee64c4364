"""Grading many submissions in parallel, on this machine or on any `concurrent.futures` executor."""

import tempfile
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.forks import WorkerDiedError
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.grading.pool import imap_unordered
from evenhand.grading.suite.run import keep_collected
from evenhand.intake import Upload
from evenhand.result import Result
from evenhand.rubric.course import Assignment
from evenhand.storage import write_atomically

Product = TypeVar("Product")


@dataclass(frozen=True)
class Task(Generic[Product]):
    """One upload to grade."""

    key: str
    upload: Upload
    finish: Callable[[Result], Product]  # turns the result into what the caller wants; it must be picklable
    language: str | None = None


@dataclass(frozen=True)
class _SentAssignment:
    """An assignment, as it is sent to a worker. An executor's worker may share no disk, so it gets the files too."""

    folder: Path
    files: tuple[tuple[str, bytes], ...] = ()  # by their paths in the course


def grade_all(
    tasks: Iterable[Task[Product]], assignment: Assignment, jobs: int, executor: Executor | None = None
) -> Generator[tuple[str, Product | EvenhandError], None, None]:
    """Each task's key, with its product or with the reason why it has none, as soon as it is ready.

    `tasks` is read only a little ahead of the work. A worker that dies harms no other task.
    """
    files = tuple((name, path.read_bytes()) for name, path in assignment.files().items()) if executor else ()
    sent = _SentAssignment(assignment.folder, files)
    grade, setting = partial(_grade, sent), partial(_collect, sent)

    def keyed() -> Generator[tuple[str, Product | EvenhandError], None, None]:
        with closing(imap_unordered(grade, setting, iter(tasks), jobs, executor)) as outcomes:
            yield from ((task.key, outcome) for task, outcome in outcomes)

    return keyed()


_OPENED: dict[_SentAssignment, tuple[Assignment, object]] = {}
_ONE_AT_A_TIME = threading.Lock()  # an executor may run several tasks in one process


def _collect(sent: _SentAssignment, loop: Callable[[], None]) -> None:
    keep_collected(_open(sent), loop)


def _grade(sent: _SentAssignment, task: Task[Product]) -> Product | EvenhandError:
    try:
        with _ONE_AT_A_TIME:
            assignment = _open(sent)
            submission = identify(task.upload, assignment.course, assignment, task.language)
            return task.finish(grade_submission(submission))
    except WorkerDiedError:
        raise  # so that it is tried again
    except EvenhandError as error:  # a subclass may not survive pickling
        return InputError(str(error)) if isinstance(error, InputError) else GraderError(str(error))
    except Exception as error:
        return GraderError(f"Evenhand went wrong ({type(error).__name__}: {error}).")


def _open(sent: _SentAssignment) -> Assignment:
    if sent not in _OPENED:
        scratch = tempfile.TemporaryDirectory(prefix="evenhand-course-") if sent.files else None
        folder = Path(scratch.name, "rubric", sent.folder.name).resolve() if scratch else sent.folder
        for name, content in sent.files:
            write_atomically(folder.parent.parent / name, content)
        _OPENED[sent] = Assignment(folder), scratch  # which is removed when the worker ends
    return _OPENED[sent][0]
