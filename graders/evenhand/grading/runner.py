"""Grading many submissions side by side, on this machine or on any `concurrent.futures` executor."""

import tempfile
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.grading.pool import TRIES, died, imap_unordered
from evenhand.intake import Upload
from evenhand.result import Result
from evenhand.rubric.course import Assignment
from evenhand.storage import write_atomically

Product = TypeVar("Product")


@dataclass(frozen=True)
class Task(Generic[Product]):
    key: str
    upload: Upload
    finish: Callable[[Result], Product]  # run by the worker, so it has to be picklable
    language: str | None = None


@dataclass(frozen=True)
class _Rubric:
    """An assignment, as it is sent to a worker. One that shares no disk with us is sent the files too."""

    folder: Path
    files: tuple[tuple[str, bytes], ...] = ()  # by their paths in the course


def grade_all(
    tasks: Iterable[Task[Product]], assignment: Assignment, jobs: int, executor: Executor | None = None
) -> Generator[tuple[str, Product | EvenhandError], None, None]:
    """Each task's key, with its product or with the reason why it has none, as soon as it is ready.

    `tasks` is read only a little ahead of the work. A worker that dies harms no other task.
    """
    if executor is None:
        return _on_this_machine(iter(tasks), _Rubric(assignment.folder), jobs)
    files = tuple((name, path.read_bytes()) for name, path in assignment.files().items())
    return _on_executor(iter(tasks), _Rubric(assignment.folder, files), jobs, executor)


def _on_this_machine(
    tasks: Iterator[Task[Product]], rubric: _Rubric, jobs: int
) -> Generator[tuple[str, Product | EvenhandError], None, None]:
    with closing(imap_unordered(partial(_grade, rubric), tasks, jobs)) as outcomes:
        for task, outcome in outcomes:
            yield task.key, outcome


def _on_executor(
    tasks: Iterator[Task[Product]], rubric: _Rubric, jobs: int, executor: Executor
) -> Generator[tuple[str, Product | EvenhandError], None, None]:
    running: dict[Future[Product | EvenhandError], tuple[Task[Product], int]] = {}

    def submit(task: Task[Product], attempt: int) -> None:
        try:
            future = executor.submit(_grade, rubric, task)
        except Exception as error:
            future = Future()
            future.set_exception(error)
        running[future] = task, attempt

    try:
        while True:
            while len(running) < 2 * jobs and (task := next(tasks, None)):
                submit(task, 1)
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, attempt = running.pop(future)
                if not future.cancelled() and future.exception() is None:
                    yield task.key, future.result()
                elif attempt < TRIES:
                    submit(task, attempt + 1)
                else:
                    yield task.key, died("cancelled" if future.cancelled() else type(future.exception()).__name__)
    finally:
        for future in running:
            future.cancel()


_OPENED: dict[_Rubric, tuple[Assignment, object]] = {}
_ONE_AT_A_TIME = threading.Lock()  # an executor may run several tasks in one process


def _grade(rubric: _Rubric, task: Task[Product]) -> Product | EvenhandError:
    try:
        with _ONE_AT_A_TIME:
            assignment = _open(rubric)
            submission = identify(task.upload, assignment.course, assignment, task.language)
            return task.finish(grade_submission(submission))
    except InputError as error:
        return InputError(str(error))
    except EvenhandError as error:
        return GraderError(str(error))
    except Exception as error:
        return GraderError(f"Evenhand went wrong ({type(error).__name__}: {error}).")


def _open(rubric: _Rubric) -> Assignment:
    if rubric not in _OPENED:
        scratch = tempfile.TemporaryDirectory(prefix="evenhand-course-") if rubric.files else None
        folder = Path(scratch.name, "rubric", rubric.folder.name).resolve() if scratch else rubric.folder
        for name, content in rubric.files:
            write_atomically(folder.parent.parent / name, content)
        _OPENED[rubric] = Assignment(folder), scratch  # which is removed when the worker ends
    return _OPENED[rubric][0]
