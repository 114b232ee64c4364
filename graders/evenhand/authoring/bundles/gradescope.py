"""The autograder zip for Gradescope."""

import io
import json
import shlex
import zipfile

from evenhand.authoring.bundles.renderer import fill
from evenhand.authoring.bundles.wheel import WHEEL_NAME, own_wheel
from evenhand.errors import RubricError
from evenhand.grading.archive import zipped
from evenhand.reports.gradescope import our_fault
from evenhand.rubric.course import Assignment

COMMENT = b"A Gradescope autograder, written by Evenhand"


def gradescope_bundle(assignment: Assignment, language: str | None) -> bytes:
    """With no `language`, a student may use any of the rubric's."""
    files = {WHEEL_NAME: own_wheel(assignment)}
    references = assignment.course.folder.resolve() / "reference"
    for name, path in assignment.files().items():
        if path.resolve().is_relative_to(references):
            raise RubricError(f"{path} is a link to a reference solution, which no bundle may hold. Remove the link.")
        files[f"course/{name}"] = path.read_bytes()
    unfinished = our_fault("It could not start, or it was stopped before it finished.")
    values = {
        "wheel": WHEEL_NAME,
        "languages": [language] if language else assignment.rubric.languages,
        "unfinished": shlex.quote(json.dumps(unfinished)),
    }
    content = io.BytesIO(zipped(files, COMMENT))
    with zipfile.ZipFile(content, "a") as archive:
        for name in ("setup.sh", "run_autograder"):
            script = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            script.create_system, script.external_attr = 3, 0o100755 << 16  # executable, even if made on Windows
            archive.writestr(script, fill(name, **values))
    return content.getvalue()
