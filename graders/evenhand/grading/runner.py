"""Grading many submissions side by side, on this machine or on any `concurrent.futures` executor."""

import faulthandler
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import connection
from pathlib import Path
from typing import Any, Generic, TypeVar

from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.intake import Upload
from evenhand.result import Result
from evenhand.rubric.course import Assignment, Course, files_under
from evenhand.storage import cache_folder, write_atomically

Product = TypeVar("Product")

_TRIES = 2  # a worker's death may be the machine's doing
_LONGEST_SECONDS = 1800  # students' code has limits of its own, so this is for a suite that never ends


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
) -> Generator[tuple[str, Product | EvenhandError], None, None]:
    """Each task's key, with its product or with the reason why it has none, as soon as it is ready.

    `tasks` is read only a little ahead of the work. A worker that dies harms no other task.
    """
    if executor is None:
        return _on_this_machine(iter(tasks), _Rubric(assignment.folder), jobs)
    files = tuple((name, path.read_bytes()) for name, path in files_under(assignment.folder).items())
    return _on_executor(iter(tasks), _Rubric(assignment.folder, files), jobs, executor)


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
                elif attempt < _TRIES:
                    submit(task, attempt + 1)
                else:
                    yield task.key, _died("cancelled" if future.cancelled() else type(future.exception()).__name__)
    finally:
        for future in running:
            future.cancel()


def _on_this_machine(
    tasks: Iterator[Task[Product]], rubric: _Rubric, jobs: int
) -> Generator[tuple[str, Product | EvenhandError], None, None]:
    # Not a ProcessPoolExecutor: its workers share their pipes, so one death fails every task, and may hang the pool.
    busy: dict[Any, _Worker] = {}
    idle: list[_Worker] = []
    # A worker and its agent take turns, so they are quickest on one core. Unless all are ours, the system chooses.
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") and jobs == usable_cores() else set()

    def give(task: Task[Product], attempt: int) -> None:
        worker = idle.pop() if idle and attempt == 1 else _Worker(rubric)
        worker.keep_to(cores - {each.core for each in busy.values()})
        busy[worker.pipe] = worker
        worker.give(task, attempt)

    finished: list[tuple[str, Product | EvenhandError]] = []
    try:
        while True:
            while len(busy) < jobs and (task := next(tasks, None)):
                give(task, 1)
            yield from finished  # only now, so that no worker waits for the caller
            finished.clear()
            if not busy:
                return
            for pipe in connection.wait(list(busy)):
                worker = busy[pipe]
                try:
                    finished.append((worker.task.key, worker.pipe.recv()))
                    idle.append(busy.pop(pipe))
                except (EOFError, OSError):
                    ending = busy.pop(pipe).stop()
                    if worker.attempt < _TRIES:
                        give(worker.task, worker.attempt + 1)
                    else:
                        finished.append((worker.task.key, _died(ending)))
    finally:
        for worker in (*busy.values(), *idle):
            worker.stop()


def _died(how: str) -> GraderError:
    return GraderError(f"The worker that was grading this died ({how}).")


class _Worker:
    """A process with a pipe of its own, which grades one task at a time."""

    def __init__(self, rubric: _Rubric) -> None:
        # A forked worker has pytest and the engine imported already. That is safe only while we have no other thread.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self.pipe, theirs = context.Pipe()
        self._scratch = tempfile.mkdtemp(prefix="evenhand-worker-")  # a worker is killed, so it cannot tidy up
        arguments = theirs, rubric, self._scratch, cache_folder()
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        theirs.close()
        self.core: int | None = None

    def keep_to(self, free: set[int]) -> None:
        if free and self.core not in free:
            self.core = min(free)
            with suppress(OSError):
                os.sched_setaffinity(self._process.pid, {self.core})

    def give(self, task: Task[Any], attempt: int) -> None:
        self.task, self.attempt = task, attempt
        with suppress(OSError):  # its death shows when the answer is read
            self.pipe.send(task)

    def stop(self) -> str:
        """End it, and say how it ended. What it started ends with it."""
        self._process.kill()
        self._process.join()
        self.pipe.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
        code = self._process.exitcode
        return f"signal {-code}" if code < 0 else f"exit status {code}"


def _serve(pipe: Any, rubric: _Rubric, scratch: str, cache: Path) -> None:
    """A worker's life. It leaves Ctrl-C to the parent, and never outlives it."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            shutil.rmtree(scratch, ignore_errors=True)
            os._exit(1)

    tempfile.tempdir = scratch
    os.environ["EVENHAND_CACHE"] = str(cache)  # which would else follow the temporary folder, where home is read-only
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            faulthandler.dump_traceback_later(_LONGEST_SECONDS, exit=True, file=2)
            outcome = _grade(rubric, task)
            faulthandler.cancel_dump_traceback_later()
            pipe.send(outcome)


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
