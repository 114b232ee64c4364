"""Doing a job in a fork of this process, so that whatever the job changes is thrown away. This is for Linux only."""

import ctypes
import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pipe
from typing import Any, NoReturn, TypeVar, cast

from evenhand.errors import EvenhandError, GraderError

Made = TypeVar("Made")

CAN_FORK = sys.platform == "linux"  # macOS has fork too, but its system libraries may crash in one
_PR_SET_PDEATHSIG = 1

_parent: Any = None  # in a fork, the pipe to its parent


class WorkerDiedError(GraderError):
    """A process that was given a job ended without an answer."""


@dataclass(frozen=True)
class Answer:
    """What a job returned or raised, in a form that can be sent to another process."""

    value: Any = None
    error: tuple[type[BaseException], tuple[Any, ...], str] | None = None  # its class, arguments and traceback

    @classmethod
    def of(cls, job: Callable[[], object]) -> "Answer":
        try:
            return cls(job())
        except BaseException as error:
            trace = traceback.format_exc()
            with suppress(Exception):
                if type(error).__module__.partition(".")[0] in ("builtins", "evenhand"):
                    return cls(error=pickle.loads(pickle.dumps((type(error), error.args, trace))))
            # The other process may not know the class, or cannot be sent the arguments.
            return cls(error=(GraderError, (f"Evenhand went wrong ({type(error).__name__}: {error}).",), trace))

    def unwrap(self) -> Any:
        if self.error is None:
            return self.value
        kind, arguments, trace = self.error
        if issubclass(kind, EvenhandError):
            raise kind.__new__(kind, *arguments)  # a subclass's own `__init__` may take other arguments
        raise kind(*arguments) from GraderError(f"In the process that was grading:\n{trace}")


def in_fork(job: Callable[[], Made]) -> Made:
    """Return or raise what `job` does. The fork ends with the job, and never outlives this process."""
    ours, theirs = Pipe()
    parent = os.getpid()
    pid = os.fork()
    if pid == 0:
        ours.close()
        _work_and_exit(job, theirs, parent)
    theirs.close()
    message: Any = None
    try:
        with suppress(EOFError, OSError):
            while not isinstance(message := ours.recv(), Answer):
                ours.send(Answer.of(message))
    finally:
        ours.close()
        os.kill(pid, signal.SIGKILL)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if not isinstance(message, Answer):
        raise death(code)
    return cast(Made, message.unwrap())


def in_parent(function: Callable[..., Made], *arguments: object) -> Made:
    """Call `function` in the process that forked this one, which owns what outlasts a fork. Elsewhere, just call it."""
    if _parent is None:
        return function(*arguments)
    _parent.send(partial(function, *arguments))
    return cast(Made, _parent.recv().unwrap())


def death(cause: int | str) -> WorkerDiedError:
    """The error for a process that has died, from its exit code or from a few words."""
    if isinstance(cause, int):
        cause = f"signal {-cause}" if cause < 0 else f"exit status {cause}"
    return WorkerDiedError(f"The worker that was grading this died ({cause}).")


def _work_and_exit(job: Callable[[], object], pipe: Any, parent: int) -> NoReturn:
    global _parent
    try:
        gc.freeze()  # or a collection would write to, and so copy, every page that is shared with the parent
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() == parent:
            _parent = pipe
            pipe.send(Answer.of(job))
    finally:
        os._exit(1)
