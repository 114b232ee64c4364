"""The process in which the public `grade` works. It reads pickled requests, and answers each."""

import os
import pickle
import threading
import time
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from evenhand.forks import Answer
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.intake import Upload
from evenhand.result import Result
from evenhand.rubric.course import Assignment, Course

_SECONDS_TO_TIDY_UP = 2


def serve() -> None:
    requests: SimpleQueue[Any] = SimpleQueue()
    # A suite must not be able to read a request, or to print into an answer.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    with suppress(BrokenPipeError), outgoing:
        while request := requests.get():
            pickle.dump(Answer.of(partial(_grade, *request)), outgoing)
            outgoing.flush()


def _listen(incoming: BinaryIO, requests: SimpleQueue[Any]) -> None:
    """Pass requests on until the caller has gone. Then end this process, even in the middle of a suite."""
    try:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(incoming))
    finally:
        requests.put(None)
        time.sleep(_SECONDS_TO_TIDY_UP)
        os._exit(1)


def _grade(here: Path, upload: Upload, course: Course, assignment: Assignment | None, language: str | None) -> Result:
    with chdir(here):
        return grade_submission(identify(upload, course, assignment, language))
