"""What runs on Gradescope: `python -m evenhand.authoring.bundles.autograder (try | grade) ROOT LANGUAGE...`."""

import json
import sys
import time
import traceback
from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError, GraderError, InputError
from evenhand.grading.archive import archive_name, as_handed_in
from evenhand.grading.diagnostics import try_languages
from evenhand.grading.identify import MixedLanguagesError, identify
from evenhand.grading.pipeline import grade_submission
from evenhand.grading.suite.run import validate_suite
from evenhand.intake import read_upload
from evenhand.languages import SUFFIXES
from evenhand.reports import wording
from evenhand.reports.formats import gradescope
from evenhand.rubric.course import Assignment, Course
from evenhand.rubric.model import RubricCriterion
from evenhand.sandbox import kept_private
from evenhand.storage import write_atomically


def _assignment(root: Path) -> Assignment:
    course = Course(root / "source" / "course")
    if not course.assignments:
        raise GraderError(f"{course.folder} holds no rubric. Upload the autograder again.")
    return course.assignments[0]


def _try_image(root: Path, languages: list[str]) -> None:
    """Fail while the image is built, rather than on a student's work. This also compiles our Java once."""
    validate_suite(_assignment(root))
    for trial in try_languages(languages):
        if not trial.works:
            raise GraderError(trial.advice)
    print("The autograder is ready.")


def _grade(root: Path, languages: list[str]) -> dict[str, Any]:
    """The content of results.json."""
    assignment, folder = _assignment(root), root / "submission"
    course = assignment.course
    if not folder.is_dir():
        raise GraderError(f"There is no folder {folder}.")
    try:
        upload = read_upload(folder, SUFFIXES.values())
        submission = identify(upload, course, assignment, languages[0] if len(languages) == 1 else None)
    except InputError as error:
        reason = str(error)
        if isinstance(error, MixedLanguagesError):  # its own advice is a flag, which a student cannot give here
            reason = f"{folder.name} holds the work in more than one language. Hand in the files of one language only."
        return gradescope.refusal(reason, float(assignment.rubric.automatic_points))
    language = submission.language.name
    if archive_name(assignment, language).endswith(".zip"):  # Gradescope has unpacked it
        submission = identify(as_handed_in(upload, assignment, language), course, assignment, language)
    result = grade_submission(submission)
    print(wording.protections_off(result) or "Every protection of the sandbox was in force.")
    declared = assignment.rubric.criteria
    hidden = {check.id for part in result.criteria for check in part.checks if _is_hidden(check.id, declared[part.id])}
    return gradescope.results(result, hidden)


def _is_hidden(check_id: str, declared: RubricCriterion) -> bool:
    """A hidden check may have another id in the result, so any check that is not declared as visible counts."""
    visible = {f"{declared.id}.{name}" for name in declared.shares if name not in declared.hidden_checks}
    return declared.hidden or (bool(declared.hidden_checks) and check_id not in visible)


def write_results(root: Path, languages: list[str]) -> None:
    """Grade root/submission into root/results/results.json."""
    started = time.monotonic()
    try:
        # The metadata holds the results of earlier submissions, hidden checks included.
        with kept_private([root / "source", root / "submission_metadata.json"], root / "results", print):
            results = _grade(root, languages)
    except Exception:
        # The cause may quote a hidden check, so it goes to the log, which only the instructor sees.
        traceback.print_exc()
        results = gradescope.grader_error("The autograder's log has the cause.")
    results["execution_time"] = round(time.monotonic() - started)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    try:
        {"try": _try_image, "grade": write_results}[sys.argv[1]](Path(sys.argv[2]).resolve(), sys.argv[3:])
    except EvenhandError as error:
        sys.exit(f"Error: {error}")
