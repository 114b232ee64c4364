"""One submission, from its files to its result."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from evenhand.grading.identify import Submission, identify
from evenhand.grading.matching.binding import Binding
from evenhand.grading.matching.diagram import draw
from evenhand.grading.scoring import score_sections
from evenhand.grading.stock.findings import NOTHING_FOUND, at
from evenhand.grading.suite.running import run_suite
from evenhand.grading.work import Work, open_work
from evenhand.intake import read_upload
from evenhand.languages import SUFFIXES
from evenhand.result import Finding, Output, Problem, Result, Source, Status, add_up
from evenhand.rubric.course import find_course
from evenhand.sandbox import protections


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

    Raises InputError where there is nothing to grade, and GraderError where the machine or the rubric is at fault.
    """
    found = find_course(None if course is None else Path(course))
    chosen = None if assignment is None else found.assignment(assignment)
    return grade_submission(identify(read_upload(Path(path), SUFFIXES.values()), found, chosen, language))


def grade_submission(submission: Submission, only: str | None = None) -> Result:
    """Run every check, or those of the criterion `only`."""
    assignment, rubric = submission.assignment, submission.assignment.rubric
    with open_work(submission) as work:
        sections = score_sections(rubric, run_suite(assignment, work, [only] if only else None))
    binding = work._driver.binding
    checks = [check for section in sections for criterion in section.criteria for check in criterion.checks]
    for check in checks:
        check.title = binding.respell(check.title)
    is_our_fault = any(check.status is Status.GRADER_FAULT for check in checks)
    return Result(
        assignment=assignment.name,
        title=rubric.title,
        language=submission.language.name,
        submission=submission.upload.name,
        digest=submission.upload.digest,
        score=None if is_our_fault else add_up(section.score for section in sections),
        max_score=float(rubric.points),
        problems=[*_nothing_found(submission), *binding.program.problems],
        notes=list(_notes(submission, binding)),
        caveats=list(binding.program.caveats),
        sections=sections,
        classes=draw(binding),
        output=_output(work),
        sources=[
            Source(path=file.path, text=file.text, archive=file.archives[-1] if file.archives else None)
            for file in binding.program.files
            if file.text.strip()
        ],
        protections=protections(),
    )


def _nothing_found(submission: Submission) -> Iterator[Problem]:
    if not submission.selection.found:
        wanted = ", ".join(submission.assignment.rubric.classes)
        yield Problem(
            message=NOTHING_FOUND, explanation=f"The task asks for {wanted}. Found: {submission.upload.describe()}."
        )
    if other := submission.resembles:
        yield Problem(
            message=f"These files look like {other.name}, not {submission.assignment.name}.",
            explanation="Check that you handed in the right work.",
        )


def _notes(submission: Submission, binding: Binding) -> Iterator[Finding]:
    yield from (Finding(message=note) for note in submission.upload.notes)
    yield from submission.selection.notes
    yield from binding.program.notes
    for owner in binding.classes.values():
        if owner.found and owner.is_misnamed:
            yield at(owner.found, f"{owner.found.name} was graded as {owner.name}, which is the task's name for it.")
        for bound in owner.own_members:
            if bound.member and bound.is_misnamed:
                name = binding.language.spell(bound.declared.signature)[0]
                yield at(bound.member, f"{bound.member.name} was graded as {name}, which is the task's name for it.")


def _output(work: Work) -> Output | None:
    run = work._programs.first
    if run is None:
        return None
    ending = run.fault.message if run.fault and not run.ended_by_choice else None
    return Output(program=run.call.label, text=run.text, ending=ending)
