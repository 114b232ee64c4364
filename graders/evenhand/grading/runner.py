"""Grading many submissions side by side, on this machine or on any `concurrent.futures` executor."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.intake import Upload
from evenhand.result import Result
from evenhand.rubric.course import Assignment, Course, files_under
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
    files: tuple[tuple[str, bytes], ...] = ()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_all(
    tasks: Iterable[Task[Product]], assignment: Assignment, jobs: int, executor: Executor | None = None
) -> Iterator[tuple[str, Product | EvenhandError]]:
    """Each task's key, with its product or with the reason why it has none, as soon as it is ready.

    `tasks` is read only a little ahead of the work. A worker that dies harms no other task.
    """
    files = files_under(assignment.folder) if executor else {}
    rubric = _Rubric(assignment.folder, tuple((name, path.read_bytes()) for name, path in files.items()))
    pool = executor or _local_pool(jobs)
    waiting = iter(tasks)
    suspects: deque[Task[Product]] = deque()  # in flight when a worker died: each gets another try, alone
    running: dict[Future[Product | EvenhandError], Task[Product]] = {}
    try:
        while True:
            if is_second_try := bool(suspects):
                running[_submit(pool, rubric, suspects[0])] = suspects[0]
                suspects.popleft()
            while not is_second_try and len(running) < 2 * jobs and (task := next(waiting, None)):
                running[_submit(pool, rubric, task)] = task
            if not running:
                return
            done = wait(running, return_when=FIRST_COMPLETED).done
            if is_broken := not executor and any(isinstance(each.exception(), BrokenProcessPool) for each in done):
                done = wait(running).done
            for future in done:
                task, error = running.pop(future), future.exception()
                if error is None:
                    yield task.key, future.result()
                elif is_broken and not is_second_try:
                    suspects.append(task)
                else:
                    yield task.key, GraderError(f"The worker that was grading this died ({type(error).__name__}).")
            if is_broken:
                pool.shutdown()
                pool = _local_pool(jobs)
    finally:
        for future in running:
            future.cancel()
        if not executor:
            _stop(pool, at_once=bool(running))


def _submit(pool: Executor, rubric: _Rubric, task: Task[Product]) -> Future[Product | EvenhandError]:
    try:
        return pool.submit(_grade, rubric, task)
    except BrokenProcessPool as error:
        failed: Future[Product | EvenhandError] = Future()
        failed.set_exception(error)
        return failed


def _local_pool(jobs: int) -> Executor:
    # A forked worker has pytest and the engine imported already. That is safe only while we have no other thread.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    return ProcessPoolExecutor(jobs, context, initializer=_follow_parent)


def _stop(pool: Executor, *, at_once: bool) -> None:
    for worker in list(getattr(pool, "_processes", None) or {}) if at_once else ():
        with suppress(OSError):
            os.kill(worker, signal.SIGTERM)
    pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()


_OPENED: dict[_Rubric, tuple[Assignment, object]] = {}
_ONE_AT_A_TIME = threading.Lock()  # an executor may run several tasks in one process


def _grade(rubric: _Rubric, task: Task[Product]) -> Product | EvenhandError:
    try:
        with _ONE_AT_A_TIME:
            assignment = _open(rubric)
            submission = identify(task.upload, Course(assignment.folder.parents[1]), assignment, task.language)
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
            write_atomically(folder / name, content)
        _OPENED[rubric] = Assignment(folder), scratch  # which is removed when the worker ends
    return _OPENED[rubric][0]
