"""What went wrong while loading, and which later errors follow from it."""

from __future__ import annotations

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from types import FrameType
    from typing import Any, NoReturn

_LONGEST_TRACE = 12
_LONGEST_MESSAGE = 2000
_SET_UP_SECONDS = 0.5


class Broken(BaseException):
    """Code that did not compile or load was reached. The argument is the problem's cause."""


class Refusal(BaseException):
    """A request that cannot be met. The arguments are the error's kind and message."""


class Failures:
    """The built program calls `broken`, `failed` and `limited`, which it finds among the built-in names."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.problems: dict[str, dict[str, Any]] = {}
        self.lost: dict[str, str] = {}  # the cause for each name that failed to load; "Card.X" as ".X"
        self.reached: str | None = None
        self.endless: dict[tuple[str, int], bool] = {}

    def broken(self, cause: str) -> NoReturn:
        self.reached = self.reached or cause
        raise Broken(cause)

    def failed(self, *names: str, unbind: bool = False) -> _Stub:
        """Record the exception being handled, which kept a statement from giving `names` their values."""
        error, frame = sys.exception(), sys._getframe(1)
        assert error
        if isinstance(error, SystemExit) and frame.f_globals.get("__name__") == "__main__":
            raise error
        cause = self.cause(error) or self._record(error, frame)
        if self.reached == cause:
            self.reached = None
        for name in names:
            self.lost[f"*{frame.f_code.co_filename}" if name == "*" else name] = cause
            if unbind:  # a half-built table would give wrong answers, with no sign of why
                frame.f_globals.pop(name, None)
        return _Stub(self, cause)

    def limited(self, line: int) -> _Limit:
        return _Limit(self, (sys._getframe(1).f_code.co_filename, line))

    def cause(self, error: BaseException) -> str | None:
        """The problem that `error` follows from, if any."""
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

    def _record(self, error: BaseException, frame: FrameType) -> str:
        place = (self.trace(error) or [{"file": frame.f_code.co_filename, "line": frame.f_lineno}])[0]
        message = f"{type(error).__name__}: {message_of(error)}"
        return self.add(place["file"], place["line"], message, _explain(error))

    def add(self, file: str, line: int, message: str, explanation: str) -> str:
        cause = f"{file}:{line}"
        self.problems.setdefault(cause, {"message": message, "explanation": explanation, "file": file, "line": line})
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
    """Stops a statement of set-up that does not finish, which would otherwise take every check with it."""

    def __init__(self, failures: Failures, place: tuple[str, int]) -> None:
        self._failures = failures
        self._place = place
        self._steps = 0

    def __enter__(self) -> None:
        self._outer = sys.gettrace()
        if self._failures.endless.get(self._place):
            self._stop()
        if self._place not in self._failures.endless:
            self._failures.endless[self._place] = False
            self._deadline = time.process_time() + _SET_UP_SECONDS
            sys._getframe(1).f_trace = self._step
            sys.settrace(self._step)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._outer)
        sys._getframe(1).f_trace = None

    def _step(self, *_: object) -> Any:
        self._steps += 1
        if self._steps % 1024 == 0 and time.process_time() > self._deadline:
            self._failures.endless[self._place] = True
            self._stop()
        return self._step

    def _stop(self) -> NoReturn:
        explanation = (
            "It runs whenever the file is imported. Look for a loop that never ends, here or in what it calls."
        )
        raise Broken(self._failures.add(*self._place, "This statement does not finish.", explanation))


def message_of(error: BaseException) -> str:
    try:
        return "".join(str(error))[:_LONGEST_MESSAGE]
    except BaseException:
        return "(its message could not be read)"


def _explain(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"'{error.name}' is not one of the files handed in, nor part of Python's standard library."
    if isinstance(error, ImportError):
        return "That module has nothing of this name. Compare the spelling in the two files."
    if type(error) is NameError:
        return f"Python does not know '{error.name}' yet at this line. It may need an import, or another spelling."
    return "This line runs when the file is imported, and it stopped with an error."
