"""The public `grade`. pytest changes the process that it runs in, so the grading is done in another."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, cast

from evenhand.errors import GraderError
from evenhand.forks import Answer, death
from evenhand.intake import read_upload
from evenhand.languages import SUFFIXES
from evenhand.result import Result
from evenhand.rubric.course import find_course

# `multiprocessing` would import the caller's script again, and a fork is unsafe where the caller has threads.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from evenhand.grading.api_server import serve; serve()"
_TRIES = 2  # the server's death may be the machine's doing


def grade(
    path: str | PathLike[str],
    assignment: str | None = None,
    *,
    language: str | None = None,
    course: str | PathLike[str] | None = None,
) -> Result:
    """Grade the folder, archive or file at `path`. Nothing is written.

    The assignment and the language are detected unless they are given. `course` is a course's folder; by default it
    is the course that the current folder lies in, else the bundled one.

    The first call starts a process that does the grading, one call at a time, and ends with the caller.

    Raises InputError where there is nothing to grade, and GraderError where the machine or the rubric is at fault.
    """
    found = find_course(None if course is None else Path(course))
    chosen = None if assignment is None else found.assignment(assignment)
    upload = read_upload(Path(path), SUFFIXES.values())
    return cast(Result, _SERVER.ask((Path.cwd(), upload, found, chosen, language)).unwrap())


class _Server:
    """The client of api_server.py. It starts that process again if it dies, or if the caller's settings change."""

    def __init__(self) -> None:
        self._process: Any = None
        self._settings: object = None
        self._lock = threading.Lock()

    def ask(self, request: object) -> Answer:
        with self._lock:
            for _ in range(_TRIES):
                process = self._start()
                try:
                    pickle.dump(request, process.stdin)
                    process.stdin.flush()
                    return cast(Answer, pickle.load(process.stdout))
                except (EOFError, OSError, pickle.UnpicklingError):
                    self.stop()
                except BaseException:
                    process.kill()  # its late answer would be taken for that of the next request
                    self.stop()
                    raise
        raise death(process.returncode)

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError):
                process.stdin.close()
            process.wait()
            process.stdout.close()

    def disown(self) -> None:
        """In a fork of the caller, let go of the parent's server."""
        if self._process:
            self._process.stdin.raw.close()
            self._process.stdout.raw.close()
            self._process.returncode = 0  # not ours to wait for
        self._process, self._lock = None, threading.Lock()

    def _start(self) -> Any:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        settings = environment, list(sys.path)
        if self._process is None or settings != self._settings:
            self.stop()
            self._settings = settings
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _PROGRAM, *(Path(entry).absolute() for entry in sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=environment,
                    cwd=Path(sys.executable).anchor,  # Windows cannot remove a folder that a process is in
                    start_new_session=True,  # Ctrl-C is for the caller to act on
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except OSError as error:
                raise GraderError(f"Cannot start {sys.executable} to grade in: {error.strerror}.") from error
        return self._process


_SERVER = _Server()
atexit.register(_SERVER.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_SERVER.disown)
