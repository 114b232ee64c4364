"""Worker processes on this machine. Each has a pipe of its own, so that one's death harms no other's task.

A ProcessPoolExecutor's workers share their pipes: there, one death fails every task, and may hang the pool.
"""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import count
from multiprocessing import connection
from pathlib import Path
from typing import Any, TypeVar

from evenhand.errors import EvenhandError, GraderError
from evenhand.sandbox import remove_tree
from evenhand.storage import cache_folder

Given = TypeVar("Given")
Made = TypeVar("Made")

TRIES = 2  # a worker's death may be the machine's doing
_LONGEST_SECONDS = 1800  # students' code has limits of its own, so this is for a suite that never ends
_TASKS_PER_FULL_COLLECTION = 20


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def died(how: str) -> GraderError:
    return GraderError(f"The worker that was grading this died ({how}).")


def imap_unordered(
    work: Callable[[Given], Made], tasks: Iterator[Given], jobs: int
) -> Generator[tuple[Given, Made | GraderError], None, None]:
    """Each task, with what `work` made of it, as soon as that is ready."""
    busy: dict[Any, tuple[_Worker, Given, int]] = {}
    idle: list[_Worker] = []

    def give(task: Given, attempt: int) -> None:
        worker = idle.pop() if idle and attempt == 1 else _Worker(work)
        busy[worker.pipe] = worker, task, attempt
        worker.give(task)

    finished: list[tuple[Given, Made | GraderError]] = []
    try:
        while True:
            while len(busy) < jobs and (task := next(tasks, None)):
                give(task, 1)
            yield from finished  # only now, so that no worker waits for the caller
            finished.clear()
            if not busy:
                return
            for pipe in connection.wait(list(busy)):
                worker, task, attempt = busy[pipe]
                try:
                    finished.append((task, worker.pipe.recv()))
                    idle.append(busy.pop(pipe)[0])
                except (EOFError, OSError):
                    ending = busy.pop(pipe)[0].stop()
                    if attempt < TRIES:
                        give(task, attempt + 1)
                    else:
                        finished.append((task, died(ending)))
    finally:
        for worker in (*(each for each, _, _ in busy.values()), *idle):
            worker.stop()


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


class _Worker:
    """A process that does one task at a time."""

    def __init__(self, work: Callable[[Any], object]) -> None:
        context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        self.pipe, theirs = context.Pipe()
        self._scratch = tempfile.mkdtemp(prefix="evenhand-worker-")  # a worker is killed, so it cannot tidy up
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
    """A worker's life. It leaves Ctrl-C to the parent, and never outlives it."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            remove_tree(Path(scratch))
            os._exit(1)

    tempfile.tempdir = scratch
    os.environ["EVENHAND_CACHE"] = str(cache)  # which would else follow the temporary folder, where home is read-only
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
            # A task's garbage is quickest to collect while the processor's cache still holds it. Python then never
            # collects by itself, so what outlives a task is ours to collect too.
            gc.collect(0 if number % _TASKS_PER_FULL_COLLECTION else 2)
