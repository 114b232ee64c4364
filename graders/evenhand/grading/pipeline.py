"""Grading one submission, from its files to its result."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from evenhand.errors import InputError
from evenhand.forks import in_fork
from evenhand.grading.feedback.todo import add_todo
from evenhand.grading.identify import Submission
from evenhand.grading.scoring import score_sections
from evenhand.grading.starter import is_untouched, withhold_points
from evenhand.grading.stock.findings import at, nothing_found
from evenhand.grading.suite.run import is_collected, run_suite
from evenhand.grading.supplied import equipped, students_rubric, supplied_sources
from evenhand.grading.variants import retry_variants
from evenhand.grading.work import Work, loaded_from, open_work
from evenhand.languages.outline import Program
from evenhand.matching.binding import Binding
from evenhand.matching.diagram import draw
from evenhand.proxy.client import KilledError
from evenhand.result import Check, Criterion, Finding, Output, Problem, Result, Section, Source, Status, add_up
from evenhand.sandbox import protections
from evenhand.storage import discard_damaged_bytecode

_TRIES = 3
_COPY_NOT_GRADED = (
    "A few small edits would make your code compile. The grader tried them on a copy, "
    "but went wrong while grading that, so it cannot say what the copy is worth."
)


def grade_submission(submission: Submission, only: str | None = None) -> Result:
    """Run every check, or those of the criterion `only`.

    Grading begins again if the agent is killed from outside, or if a damaged cache may explain a grader error.
    Inside `keep_collected` it is done in a fork, and raises WorkerDiedError if that is killed.
    """
    criteria = [only] if only else None
    if not is_collected(submission.assignment):
        return _grade_with_retries(submission, criteria)
    # What is started or built here outlasts the fork.
    equipped(submission.language, submission.assignment).warm_up()
    for model in (Result, Section, Criterion, Check, Finding, Source, Output):
        model.model_rebuild()
    return in_fork(lambda: _grade_with_retries(submission, criteria))


def _grade_with_retries(submission: Submission, criteria: Collection[str] | None) -> Result:
    for _ in range(_TRIES - 1):
        try:
            result = _grade_once(submission, criteria, charges_kills=False)
        except KilledError:
            continue
        except Exception as error:
            if isinstance(error, InputError) or not discard_damaged_bytecode():
                raise
        else:
            if result.score is not None or not discard_damaged_bytecode():
                return result
    # Without seccomp, a program could kill itself to escape a score. So the last kill counts as its own crash.
    return _grade_once(submission, criteria, charges_kills=not protections()["system_calls"])


def _grade_once(submission: Submission, only: Collection[str] | None, charges_kills: bool) -> Result:
    result, program = _grade_as_it_is(submission, only, charges_kills)
    if result.score is None:
        return result
    if is_untouched(submission, result):
        withhold_points(result)
    elif program.problems:
        _add_repair(result, submission, program, only, charges_kills)
    return result


def _add_repair(
    result: Result, submission: Submission, program: Program, only: Collection[str] | None, charges_kills: bool
) -> None:
    """Add the score of a copy with its small slips mended. The rubric's `repair_penalty` can make that one count."""
    selection, assignment = submission.selection, submission.assignment
    language = equipped(submission.language, assignment)
    repair = language.repair(program, selection.names, supplied_sources(assignment, language))
    if repair is None:
        return
    copy = replace(submission, selection=replace(selection, files=list(repair.files)))
    mended, _ = _grade_as_it_is(copy, only, charges_kills)
    if mended.score is None or result.score is None:
        result.caveats.append(Finding(message=_COPY_NOT_GRADED))
        return
    result.repaired_score, result.repairs = mended.score, list(repair.edits)
    penalty = assignment.rubric.repair_penalty
    if penalty is not None and not only and (score := add_up([mended.score, -float(penalty)])) > result.score:
        result.score, result.repair_penalty = score, float(penalty)
        result.sections, result.classes, result.output = mended.sections, mended.classes, mended.output
        result.caveats, result.todo = mended.caveats, mended.todo


def _grade_as_it_is(
    submission: Submission, only: Collection[str] | None, charges_kills: bool
) -> tuple[Result, Program]:
    assignment, rubric = submission.assignment, submission.assignment.rubric
    with open_work(submission, charges_kills=charges_kills) as work:
        outcomes = run_suite(assignment, work, only)
    binding = loaded_from(work).binding
    outcomes = retry_variants(submission, binding, outcomes, charges_kills)
    sections = score_sections(rubric, outcomes)
    checks = [check for section in sections for criterion in section.criteria for check in criterion.checks]
    for check in checks:
        check.title = binding.respell(check.title)
    has_grader_error = any(check.status is Status.GRADER_FAULT for check in checks)
    has_lost_points = not all(check.passed for check in checks)
    result = Result(
        assignment=assignment.name,
        title=rubric.title,
        language=submission.language.name,
        submission=submission.upload.name,
        digest=submission.upload.digest,
        score=None if has_grader_error else add_up(section.score for section in sections),
        max_score=float(rubric.points),
        problems=[*_nothing_found(submission), *binding.program.problems],
        notes=list(_notes(submission, binding)),
        caveats=binding.program.caveats if has_lost_points else [],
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
    add_todo(result, binding, assignment)
    return result, binding.program


def _nothing_found(submission: Submission) -> Iterator[Problem]:
    wanted = ", ".join(students_rubric(submission.assignment, submission.language).parts)
    if wanted and not submission.selection.found:
        yield Problem(
            message=nothing_found(submission.assignment.rubric),
            explanation=f"The task asks for {wanted}. Found: {submission.upload.describe()}.",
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
    for owner in binding.own.values():
        if owner.found and owner.is_misnamed:
            yield at(owner.found, f"{owner.found.name} was graded as {owner.name}, which is the task's name for it.")
        for bound in owner.own_members:
            if bound.member and bound.is_misnamed:
                name = binding.language.spell(bound.declared.signature)[0]
                yield at(bound.member, f"{bound.member.name} was graded as {name}, which is the task's name for it.")


def _output(work: Work) -> Output | None:
    run = loaded_from(work).programs.first
    if run is None:
        return None
    ending = run.fault.message if run.fault and not run.ended_by_choice else None
    return Output(program=run.call.label, text=run.text, ending=ending)
