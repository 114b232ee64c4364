"""Notes what student code tries that the sandbox may refuse, whether or not the code catches the error."""

from __future__ import annotations

import errno
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    Message = dict[str, Any]

_MOST_NOTED = 20
_AF_UNIX = 1  # asyncio makes a pair of these for itself, which is allowed
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_WINDOW_LIBRARIES = ("tkinter", "turtle")
# The kind of attempt that each of Python's audit events may be.
_KINDS = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn"), "program"),
    **dict.fromkeys(("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname"), "socket"),
    **dict.fromkeys(("import", "webbrowser.open"), "window"),
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rename"), "write"),
    "open": "file",
}


class Attempts:
    """Collects what student code tries that the sandbox does not allow."""

    def __init__(self, files: Collection[str]) -> None:
        self._files = files
        self._noted: dict[tuple[str, str], Message] = {}  # by kind and path, the latest last
        self.has_opened = False  # whether student code may hold an open file

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        """The audit hook."""
        if event in _KINDS:
            try:
                self._note(event, arguments)
            except Exception:  # or student code would get an error that it could not have had elsewhere
                return

    def take(self, error: BaseException | None) -> list[Message]:
        """What was refused since the last time. The refusal that `error` comes of is marked."""
        noted, self._noted = self._noted, {}
        refused = [attempt for attempt in noted.values() if attempt["kind"] != "write" or _is_barred(attempt["path"])]
        for _ in range(5):  # code often wraps the error in one of its own
            if error is None:
                break
            if type(error).__name__ == "TclError" or getattr(error, "name", None) == "_tkinter":
                return [*refused, {"kind": "window", "thrown": True}]
            if isinstance(error, OSError) and error.errno == errno.ENOTTY:
                return [*refused, {"kind": "terminal", "thrown": True}]
            if isinstance(error, PermissionError) and _raiser(error).startswith("multiprocessing."):
                return [*refused, {"kind": "program", "thrown": True}]  # its locks fail before any process starts
            if isinstance(error, OSError) and refused and refused[-1]["kind"] != "window":
                refused[-1]["thrown"] = True
                break
            error = error.__context__
        return refused

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        kind, path = _KINDS[event], ""
        if event == "import" and arguments[0] not in _WINDOW_LIBRARIES:
            return
        if event == "socket.__new__" and arguments[1] == _AF_UNIX:
            return
        place = self._place(through_imports=kind == "window")
        if place is None:
            return
        if kind in ("file", "write"):
            self.has_opened = True
            if type(arguments[0]) is int:
                return
            path = os.fsdecode(arguments[0])
            if kind == "file" and arguments[2] & _WRITING:
                kind = "write"
            elif kind == "file" and os.access(path, os.F_OK):
                return
        self._noted.pop((kind, path), None)
        if len(self._noted) < _MOST_NOTED:
            self._noted[kind, path] = {"kind": kind, **place} | ({"path": path} if path else {})

    def _place(self, *, through_imports: bool) -> Message | None:
        """The student's innermost line. What Python does to import a library is not the student's doing."""
        frame = sys._getframe()
        while frame.f_code.co_filename not in self._files:
            if frame.f_back is None or ("importlib" in frame.f_code.co_filename and not through_imports):
                return None
            frame = frame.f_back
        return {"file": frame.f_code.co_filename, "line": frame.f_lineno}


def _raiser(error: BaseException) -> str:
    """The name of the module that raised `error`."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return str(last.tb_frame.f_globals.get("__name__")) if last else ""


def _is_barred(path: str) -> bool:
    """Whether writing here is refused. Only trying tells, and this leaves the file as it was."""
    try:
        if os.access(path, os.F_OK):
            os.close(os.open(path, os.O_WRONLY | getattr(os, "O_NONBLOCK", 0)))
        else:
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
            os.remove(path)  # noqa: PTH107 (pathlib is slow to import)
    except (OSError, ValueError) as error:
        return getattr(error, "errno", None) in (errno.EACCES, errno.EPERM, errno.EROFS)
    return False
