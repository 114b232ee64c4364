"""Grades work that is still in progress."""

from dataclasses import replace

from evenhand.errors import InputError
from evenhand.grading.archive import as_handed_in
from evenhand.grading.identify import Submission
from evenhand.grading.pipeline import grade_submission
from evenhand.result import Result
from evenhand.rubric.model import Rubric


def check_work(submission: Submission, only: str | None = None) -> Result:
    """Grade loose sources as if they were packed. With `only`, the result is that one criterion's."""
    criterion = None if only is None else _criterion_named(only, submission.assignment.rubric)
    if not any(file.archives for file in submission.upload.files):
        packed = as_handed_in(submission.upload, submission.assignment, submission.language.name)
        submission = replace(submission, upload=packed)
    result = grade_submission(submission, criterion)
    return _narrowed(result, criterion) if criterion else result


def _criterion_named(wanted: str, rubric: Rubric) -> str:
    """The id of the criterion that `wanted` names: by its id, or by a part of its id or title."""
    criteria = rubric.criteria
    if wanted not in criteria:
        near = [key for key in criteria if wanted.lower() in f"{key}\n{criteria[key].title}".lower()]
        near = [key for key in near if key.endswith(f".{wanted}")] or near
        if len(near) != 1:
            width = max(map(len, near or criteria))
            listing = "".join(f"\n  {key:{width}}  {criteria[key].title}" for key in near or criteria)
            trouble = f"Several criteria match '{wanted}'" if near else f"There is no criterion '{wanted}'"
            raise InputError(f"{trouble}. Give --only one of these:{listing}")
        [wanted] = near
    if criteria[wanted].manual:
        raise InputError(f"Only a person scores {wanted}, so there is nothing to run.")
    return wanted


def _narrowed(result: Result, wanted: str) -> Result:
    """The result of one criterion alone."""
    sections = {criterion.id: (section, criterion) for section in result.sections for criterion in section.criteria}
    section, criterion = sections[wanted]
    if not criterion.checks:
        raise InputError(f"The checks of {wanted} are hidden, so only your instructor can run them.")
    points = {"score": criterion.score, "max_score": criterion.max_score}
    alone = section.model_copy(update={"title": criterion.title, "criteria": [criterion], **points})
    title = f"{result.title}, {wanted} only"
    return result.model_copy(update={"title": title, "sections": [alone], "max_score": criterion.max_score, "todo": []})
