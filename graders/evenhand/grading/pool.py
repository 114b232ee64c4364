"""Running tasks in parallel, in worker processes on this machine or on a `concurrent.futures` executor."""

import faulthandler
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from functools import partial
from multiprocessing import connection
from pathlib import Path
from typing import Any, TypeVar

from evenhand.errors import GraderError
from evenhand.forks import CAN_FORK, WorkerDiedError, death
from evenhand.sandbox import remove_at_exit, remove_tree
from evenhand.storage import cache_folder

Given = TypeVar("Given")
Made = TypeVar("Made")
Setting = Callable[[Callable[[], None]], None]  # prepares a worker, and then calls its main loop

_TRIES = 2  # a worker's death may be the machine's doing
_LONGEST_SECONDS = 1800  # students' code has limits of its own, so this is for a suite that never ends


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def imap_unordered(
    work: Callable[[Given], Made], setting: Setting, tasks: Iterator[Given], jobs: int, executor: Executor | None
) -> Generator[tuple[Given, Made | GraderError], None, None]:
    """Each task with the result of `work` on it, as soon as that is ready. If its worker dies, it is tried again."""
    running: dict[Future[Made], tuple[Given, int]] = {}  # with the number of the attempt
    finished: list[tuple[Given, Made | GraderError]] = []
    workers = _LocalWorkers(work, setting)  # which starts no process until it is given a task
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
                error = death("cancelled") if future.cancelled() else future.exception()
                if error is None:
                    finished.append((task, future.result()))
                elif attempt < _TRIES:
                    running[submit(task)] = task, attempt + 1
                else:
                    finished.append((task, error if isinstance(error, GraderError) else death(type(error).__name__)))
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


class _LocalWorkers:
    """Worker processes, each with a pipe of its own. In a ProcessPoolExecutor, one death would fail every task."""

    def __init__(self, work: Callable[[Any], object], setting: Setting) -> None:
        self._new_worker = partial(_Worker, work, setting)
        self._idle: list[_Worker] = []
        self._busy: dict[Any, tuple[_Worker, Future[Any]]] = {}  # by pipe

    def submit(self, task: object) -> Future[Any]:
        worker = self._idle.pop() if self._idle else self._new_worker()
        self._busy[worker.pipe] = worker, Future()
        worker.give(task)
        return self._busy[worker.pipe][1]

    def wait(self) -> list[Future[Any]]:
        """Block until a worker answers or dies, and return its future."""
        pipe = connection.wait(list(self._busy))[0]
        worker, future = self._busy[pipe]
        try:
            outcome = worker.pipe.recv()
        except (EOFError, OSError):
            outcome = death(worker.stop())
        if isinstance(outcome, WorkerDiedError):
            future.set_exception(outcome)
            # Ending a worker clears away what its fork left. The idle ones may be dead too, so they end as well.
            for suspect in (worker, *self._idle):
                suspect.stop()
            self._idle.clear()
        else:
            future.set_result(outcome)
            self._idle.append(worker)
        del self._busy[pipe]
        return [future]

    def stop(self) -> None:
        for worker in (*self._idle, *(worker for worker, _ in self._busy.values())):
            worker.stop()


class _Worker:
    """A process that does one task at a time."""

    def __init__(self, work: Callable[[Any], object], setting: Setting) -> None:
        # A forked worker has all that we have imported. That is safe only while we have no other thread.
        context: Any = multiprocessing.get_context("fork" if CAN_FORK and threading.active_count() == 1 else "spawn")
        self.pipe, theirs = context.Pipe()
        self._scratch = tempfile.mkdtemp(prefix="evenhand-worker-")  # a worker is killed, so it cannot tidy up
        Path(self._scratch).chmod(0o711)  # a program that runs as a separate user has its folder in here
        arguments = theirs, work, setting, self._scratch, cache_folder()
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        theirs.close()

    def give(self, task: object) -> None:
        with suppress(OSError):  # its death shows when the answer is read
            self.pipe.send(task)

    def stop(self) -> int:
        """End it, and return its exit code. Its agents end with it."""
        self._process.kill()
        self._process.join()
        self.pipe.close()
        remove_tree(Path(self._scratch))
        return int(self._process.exitcode)


def _serve(pipe: Any, work: Callable[[Any], object], setting: Setting, scratch: str, cache: Path) -> None:
    """A worker's main loop. The worker leaves Ctrl-C to its parent, and never outlives the parent."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            remove_tree(Path(scratch))
            os._exit(1)

    def loop() -> None:
        with suppress(EOFError, OSError):
            while True:
                task = pipe.recv()
                faulthandler.dump_traceback_later(_LONGEST_SECONDS, exit=True, file=2)
                try:
                    outcome = work(task)
                except WorkerDiedError as error:
                    outcome = error
                faulthandler.cancel_dump_traceback_later()
                pipe.send(outcome)

    tempfile.tempdir = scratch
    remove_at_exit(Path(scratch))  # or each fork would start a process to tidy up after it
    os.environ["EVENHAND_CACHE"] = str(cache)  # or, with a read-only home, it would move into `scratch`
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which the tools that it runs would inherit
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    setting(loop)
