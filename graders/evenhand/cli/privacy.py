"""What `grade` and `batch` keep student code from reading, on a machine where only the modes of files can."""

import sys
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from evenhand.cli.terminal import say

_SECRETS = ("rubric", "reference", ".git")


def kept_from_students(course: Path | None, uploads: Path, out: Path) -> AbstractContextManager[None]:
    """Close the course, the uploads and the results to student code. `course` is the value of --course."""
    from evenhand.rubric.course import find_course
    from evenhand.sandbox import kept_private

    folder = find_course(course).folder
    secrets = [course] if course and course.is_file() else [folder / name for name in _SECRETS]
    return kept_private([*secrets, uploads], out, partial(say, stream=sys.stderr))
