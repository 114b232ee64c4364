"""Running tasks in parallel, in worker processes on this machine or on a `concurrent.futures` executor."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from functools import partial
from itertools import count
from multiprocessing import connection
from pathlib import Path
from typing import Any, TypeVar

from evenhand.errors import EvenhandError, GraderError
from evenhand.sandbox import remove_tree
from evenhand.storage import cache_folder

Given = TypeVar("Given")
Made = TypeVar("Made")

_TRIES = 2  # a worker's death may be the machine's doing
_LONGEST_SECONDS = 1800  # students' code has limits of its own, so this is for a suite that never ends
_TASKS_PER_FULL_COLLECTION = 20


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def imap_unordered(
    work: Callable[[Given], Made], tasks: Iterator[Given], jobs: int, executor: Executor | None = None
) -> Generator[tuple[Given, Made | GraderError], None, None]:
    """Each task with the result of `work` on it, as soon as that is ready. If its worker dies, it is tried again."""
    running: dict[Future[Made], tuple[Given, int]] = {}  # with the number of the attempt
    finished: list[tuple[Given, Made | GraderError]] = []
    workers = _LocalWorkers(work)  # which starts no process until it is given a task
    submit = partial(_submit_to, executor, work) if executor else workers.submit
    try:
        while True:
            # An executor gets spare tasks, so that its workers do not wait for the network.
            while len(running) < (2 * jobs if executor else jobs) and (task := next(tasks, None)):
                running[submit(task)] = task, 1
            yield from finished  # only now, so that no worker waits for the caller
            finished.clear()
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done if executor else workers.wait():
                task, attempt = running.pop(future)
                error = GraderError("cancelled") if future.cancelled() else future.exception()
                if error is None:
                    finished.append((task, future.result()))
                elif attempt < _TRIES:
                    running[submit(task)] = task, attempt + 1
                else:
                    how = error if isinstance(error, GraderError) else type(error).__name__
                    finished.append((task, GraderError(f"The worker that was grading this died ({how}).")))
    finally:
        workers.stop()
        for future in running:
            future.cancel()


def _submit_to(executor: Executor, work: Callable[[Any], Any], task: object) -> Future[Any]:
    try:
        return executor.submit(work, task)
    except Exception as error:  # an executor that has shut down counts as a dead worker
        refused: Future[Any] = Future()
        refused.set_exception(error)
        return refused


def side_by_side(job: Callable[[], Made], chore: Callable[[], None]) -> Made:
    """Do `job` in a worker, and `chore` here meanwhile. The chore only saves time, so it needs a core to spare."""

    def attempt(_: None) -> list[Made] | EvenhandError:
        try:
            return [job()]
        except EvenhandError as error:
            return error
        except Exception:
            return []

    outcome: list[Made] | EvenhandError = []
    if _can_fork() and usable_cores() > 1:
        with suppress(EOFError, OSError):
            worker = _Worker(attempt)
            try:
                worker.give(None)
                chore()
                outcome = worker.pipe.recv()
            finally:
                worker.stop()
    if isinstance(outcome, EvenhandError):
        raise outcome
    return outcome[0] if outcome else job()  # done here, what went wrong in the worker shows its own traceback


def _can_fork() -> bool:
    """A forked worker has all that we have imported. That is safe only while we have no other thread."""
    return sys.platform == "linux" and threading.active_count() == 1


class _LocalWorkers:
    """Worker processes, each with a pipe of its own. In a ProcessPoolExecutor, one death would fail every task."""

    def __init__(self, work: Callable[[Any], object]) -> None:
        self._work = work
        self._idle: list[_Worker] = []
        self._busy: dict[Any, tuple[_Worker, Future[Any]]] = {}  # by pipe

    def submit(self, task: object) -> Future[Any]:
        worker = self._idle.pop() if self._idle else _Worker(self._work)
        self._busy[worker.pipe] = worker, Future()
        worker.give(task)
        return self._busy[worker.pipe][1]

    def wait(self) -> list[Future[Any]]:
        """Block until a worker answers or dies, and return its future."""
        pipe = connection.wait(list(self._busy))[0]
        worker, future = self._busy[pipe]
        try:
            future.set_result(worker.pipe.recv())
            self._idle.append(worker)
        except (EOFError, OSError):
            future.set_exception(GraderError(worker.stop()))
            while self._idle:  # they may be dead too, and the second try needs a fresh one
                self._idle.pop().stop()
        del self._busy[pipe]
        return [future]

    def stop(self) -> None:
        for worker in (*self._idle, *(worker for worker, _ in self._busy.values())):
            worker.stop()


class _Worker:
    """A process that does one task at a time."""

    def __init__(self, work: Callable[[Any], object]) -> None:
        context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        self.pipe, theirs = context.Pipe()
        self._scratch = tempfile.mkdtemp(prefix="evenhand-worker-")  # a worker is killed, so it cannot tidy up
        Path(self._scratch).chmod(0o711)  # a program that runs as a separate user has its folder in here
        arguments = theirs, work, self._scratch, cache_folder()
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        theirs.close()

    def give(self, task: object) -> None:
        with suppress(OSError):  # its death shows when the answer is read
            self.pipe.send(task)

    def stop(self) -> str:
        """End it, and say how it ended. Its agents end with it."""
        self._process.kill()
        self._process.join()
        self.pipe.close()
        remove_tree(Path(self._scratch))
        code = self._process.exitcode
        return f"signal {-code}" if code < 0 else f"exit status {code}"


def _serve(pipe: Any, work: Callable[[Any], object], scratch: str, cache: Path) -> None:
    """A worker's main loop. The worker leaves Ctrl-C to its parent, and never outlives the parent."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            remove_tree(Path(scratch))
            os._exit(1)

    tempfile.tempdir = scratch
    os.environ["EVENHAND_CACHE"] = str(cache)  # or, with a read-only home, it would move into `scratch`
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which the tools that it runs would inherit
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    gc.freeze()
    with suppress(EOFError, OSError):
        for number in count(1):
            task = pipe.recv()
            faulthandler.dump_traceback_later(_LONGEST_SECONDS, exit=True, file=2)
            outcome = work(task)
            faulthandler.cancel_dump_traceback_later()
            pipe.send(outcome)
            # Garbage is quickest to collect while the processor's cache still holds it. That keeps Python's own
            # collections from starting, so a full one is made now and then.
            gc.collect(0 if number % _TASKS_PER_FULL_COLLECTION else 2)
