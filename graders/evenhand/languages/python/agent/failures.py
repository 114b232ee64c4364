"""What went wrong while loading, and which later errors follow from it."""

from __future__ import annotations

import io
import os
import sys
import time
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from types import FrameType
    from typing import Any, NoReturn

    Listener = Callable[[FrameType | None], None]

_LONGEST_TRACE = 12
_LONGEST_MESSAGE = 2000
_SET_UP_SECONDS = 1.0  # of processor time
_DEMO_WAIT_SECONDS = 2.0
_TICK_SECONDS = 0.005
_LIBRARY_FOLDER = getattr(os, "__file__", "\0").removesuffix("os.py")


@cache
def home() -> str:
    """The working folder. It is first asked for before student code can move, but not before the agent is forked."""
    return os.path.realpath(".").rstrip(os.sep) + os.sep


class Broken(BaseException):
    """Code that did not compile or load was reached. The argument is the problem's cause."""


class Refusal(BaseException):
    """A request that cannot be met. The arguments are the error's kind and message."""


class Failures:
    """The built program calls `broken`, `failed` and `limited`, which it finds among the built-in names."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.problems: dict[str, dict[str, Any]] = {}
        self._quiet: dict[str, dict[str, Any]] = {}  # those of demo code, which count only once a call meets them
        self.lost: dict[str, str] = {}  # the cause for each name that failed to load; "Card.X" as ".X"
        self.reached: str | None = None
        self.endless: set[tuple[str, int]] = set()

    def broken(self, cause: str) -> NoReturn:
        self.reached = self.reached or cause
        raise Broken(cause)

    def failed(self, *names: str, unbind: bool = False, quiet: bool = False) -> _Stub:
        """Record the exception being handled, which kept a statement from giving `names` their values."""
        error, frame = sys.exception(), sys._getframe(1)
        assert error
        if isinstance(error, SystemExit) and frame.f_globals.get("__name__") == "__main__":
            raise error
        quiet = quiet or isinstance(error, (EOFError, SystemExit))  # it has turned out to be demo code
        cause = self._cause(error) or self._record(error, frame, quiet)
        if self.reached == cause:
            self.reached = None
        for name in names:
            self.lost[f"*{frame.f_code.co_filename}" if name == "*" else name] = cause
            if unbind:  # a half-built table would give wrong answers, with no sign of why
                frame.f_globals.pop(name, None)
        return _Stub(self, cause)

    def limited(self, line: int, quiet: bool = False) -> _Limit:
        return _Limit(self, (sys._getframe(1).f_code.co_filename, line), quiet)

    def cause(self, error: BaseException) -> str | None:
        """The problem that `error` follows from, if any."""
        cause = self._cause(error)
        if cause in self._quiet:
            self.problems.setdefault(cause, self._quiet[cause])
        return cause

    def _cause(self, error: BaseException) -> str | None:
        kind = type(error)
        if kind is Broken:
            return str(error.args[0])
        name = getattr(error, "name", None) if kind in (NameError, AttributeError, ImportError) else None
        if type(name) is not str:
            return None
        if kind is NameError:
            files = [frame["file"] for frame in self.trace(error)[:1]]
            return self.lost.get(name) or self.lost.get(f"*{''.join(files)}")
        if kind is ImportError or type(getattr(error, "obj", None)) is type(sys):
            return self.lost.get(name)
        return self.lost.get(f".{name}")

    def trace(self, error: BaseException) -> list[dict[str, Any]]:
        """The student's own frames, innermost first. A recursion shows each of its places once."""
        places = []
        entry = error.__traceback__
        while entry:
            code = entry.tb_frame.f_code
            if code.co_filename in self.files:
                places.append((code.co_filename, entry.tb_lineno, code.co_qualname))
            entry = entry.tb_next
        shown = list(dict.fromkeys(reversed(places)))[:_LONGEST_TRACE]
        frames = [{"file": file, "line": line, "function": function} for file, line, function in shown]
        counts = map(places.count, shown)
        return [frame | {"times": times} if times > 1 else frame for frame, times in zip(frames, counts, strict=True)]

    def _record(self, error: BaseException, frame: FrameType, quiet: bool) -> str:
        place = (self.trace(error) or [{"file": frame.f_code.co_filename, "line": frame.f_lineno}])[0]
        message = f"{type(error).__name__}: {message_of(error)}"
        if isinstance(error, EOFError):
            message = (
                f"Line {frame.f_lineno} sets a name that this needs, but waits for input when the file is imported."
            )
        return self.add(place["file"], place["line"], message, _explain(error), quiet)

    def add(self, file: str, line: int, message: str, explanation: str, quiet: bool) -> str:
        cause = f"{file}:{line}"
        problem = {"message": message, "explanation": explanation, "file": file, "line": line}
        (self._quiet if quiet else self.problems).setdefault(cause, problem)
        return cause


class _Stub:
    """Stands for a function that failed to load, so that an inherited one is not taken for it."""

    def __init__(self, failures: Failures, cause: str) -> None:
        self._failures = failures
        self._cause = cause

    def __get__(self, instance: object, owner: object = None) -> _Stub:
        return self if instance is None else self()

    def __call__(self, *_: object, **__: object) -> NoReturn:
        self._failures.broken(self._cause)


class _Limit:
    """Stops a top-level statement that does not finish, which would otherwise take every check with it.

    A `quiet` statement is demo code. It also finds no input, and cannot end the agent.
    """

    def __init__(self, failures: Failures, place: tuple[str, int], quiet: bool) -> None:
        self._failures = failures
        self._place = place
        self._quiet = quiet

    def __enter__(self) -> None:
        if self._place in self._failures.endless:
            self._stop()
        self._deadline = time.process_time() + _SET_UP_SECONDS
        self._last_moment = time.monotonic() + (_DEMO_WAIT_SECONDS if self._quiet else float("inf"))
        self._before = sys.stdin, os._exit
        if self._quiet:
            sys.stdin, os._exit = io.TextIOWrapper(io.BytesIO()), sys.exit  # type: ignore[assignment]
        self._outer = _start_ticking(self._tick)

    def __exit__(self, *_: object) -> None:
        _start_ticking(self._outer)
        sys.stdin, os._exit = self._before

    def _tick(self, frame: FrameType | None) -> None:
        """Raises again at each tick, because a loop may catch everything."""
        is_late = time.process_time() > self._deadline or time.monotonic() > self._last_moment
        if is_late and frame and frame.f_globals is not globals():
            self._failures.endless.add(self._place)
            self._stop()

    def _stop(self) -> NoReturn:
        explanation = (
            "It runs whenever the file is imported. Look for a loop that never ends, here or in what it calls."
        )
        raise Broken(self._failures.add(*self._place, "This statement does not finish.", explanation, self._quiet))


_listener: Listener | None = None


def _start_ticking(listener: Listener | None) -> Listener | None:
    """Have running code interrupted often by calls of `listener`, or no longer. Gives the listener before it."""
    global _listener
    before, _listener = _listener, listener
    if sys.platform == "win32":  # which has no timer signal
        sys._getframe(2).f_trace = tracer = _on_line if listener else None
        sys.settrace(tracer)
    else:
        import signal  # slow to import, and seldom needed

        seconds = _TICK_SECONDS if listener else 0
        try:
            signal.signal(signal.SIGALRM, _on_signal)
        except ValueError:  # a thread of the student's is importing, and only the main one has signals
            return before
        signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    return before


def _on_signal(_: int, frame: FrameType | None) -> None:
    if _listener:
        _listener(frame)


def _on_line(frame: FrameType, *_: object) -> Any:
    _on_signal(0, frame)
    return _on_line


def message_of(error: BaseException) -> str:
    """What an error says, without the folders of this machine."""
    try:
        message = "".join(str(error))[:_LONGEST_MESSAGE]
        if isinstance(error, ImportError):
            message = message.replace(f" ({error.path or 'unknown location'})", "")
    except BaseException:
        return "(its message could not be read)"
    return message.replace(_LIBRARY_FOLDER, "").replace(home() if len(home()) > 1 else "\0", "")


def _explain(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"'{error.name}' is not one of the files handed in, nor a module that Python has here."
    if isinstance(error, ImportError):
        return "That module has nothing of this name. Compare the spelling in the two files."
    if type(error) is NameError:
        return f"Python does not know '{error.name}' yet at this line. It may need an import, or another spelling."
    return "This line runs when the file is imported, and it stopped with an error."
