"""The autograder zip for Gradescope."""

import json
import shlex

from evenhand.authoring.bundles.wheel import WHEEL_NAME, own_wheel
from evenhand.authoring.renderer import render
from evenhand.errors import RubricError
from evenhand.grading.archive import zipped
from evenhand.grading.supplied import requirements_of
from evenhand.reports.formats.gradescope import grader_error
from evenhand.rubric.course import Assignment

_COMMENT = b"A Gradescope autograder, written by Evenhand"


def gradescope_bundle(assignment: Assignment, language: str | None) -> bytes:
    """With no `language`, a student may use any of the rubric's."""
    files = {WHEEL_NAME: own_wheel(assignment)}
    references = assignment.course.folder.resolve() / "reference"
    for name, path in assignment.files().items():
        if path.resolve().is_relative_to(references):
            raise RubricError(f"{path} is a link to a reference solution, which no bundle may hold. Remove the link.")
        files[f"course/{name}"] = path.read_bytes()
    unfinished = grader_error("It could not start, or it was stopped before it finished.")
    languages = [language] if language else assignment.rubric.languages
    values = {
        "wheel": WHEEL_NAME,
        "languages": languages,
        "libraries": requirements_of(assignment) if "python" in languages else [],
        "unfinished": shlex.quote(json.dumps(unfinished)),
    }
    scripts = {name: render(name, **values) for name in ("setup.sh", "run_autograder")}
    return zipped(files | scripts, _COMMENT, executables=scripts)
