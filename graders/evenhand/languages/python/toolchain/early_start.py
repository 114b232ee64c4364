"""Starts the fork server while the grader is still importing its own modules."""

from collections.abc import Sequence

from evenhand.intake import File
from evenhand.languages.python.toolchain import launcher
from evenhand.rubric.course import Assignment


def start(files: Sequence[File], assignment: Assignment | None) -> None:
    """The server is the same for any work, so it needs neither argument."""
    launcher.warm_up()
