"""Gradescope's `results.json`. All of it is plain text, so none of a student's can be markup."""

from collections.abc import Collection, Iterator
from typing import Any

from evenhand.reports import wording
from evenhand.reports.plain import name_fix, one_line, tell_check, tell_fix, tell_list, tell_todo
from evenhand.reports.text import clip, printable
from evenhand.result import Check, Result, Status, add_up

_GRADER_ERROR = (
    "GRADER FAULT. The autograder had an error of its own. It is not your mistake, and the score shown here is not "
    "your grade. Please tell your instructor."
)


def results(result: Result, hidden: Collection[str]) -> dict[str, Any]:
    """The results of graded work. The checks whose ids are in `hidden` are shown only once grades are published."""
    tests = [
        {
            "name": one_line(f"{criterion.title}: {check.title}"),
            "number": f"{first}.{second}.{third}",
            "score": check.score or 0,
            "max_score": check.max_score,
            "status": "passed" if check.passed else "failed",
            "output": "" if check.passed else f"{wording.label(check)}\n{tell_check(check, result.problems)}".strip(),
            "tags": [criterion.id, "grader_fault"] if check.status is Status.GRADER_FAULT else [criterion.id],
            "visibility": "after_published" if check.id in hidden else "visible",
        }
        for first, section in enumerate(result.sections, 1)
        for second, criterion in enumerate(section.criteria, 1)
        for third, check in enumerate(criterion.checks, 1)
    ]
    if result.repair_penalty:
        edits = tell_list(result.repairs)
        tests.append(_failed(wording.PENALTY, edits) | {"score": -result.repair_penalty, "max_score": 0})
    score = _total(result.checks, result)
    return _page(score, "\n\n".join(_overview(result, hidden)), tests, has_grader_error=result.score is None)


def refusal(reason: str, points: float) -> dict[str, Any]:
    """The results for an upload with nothing to grade."""
    reason = printable(clip(reason, 2_000))
    test = _failed("The submission can be graded", reason) | {"score": 0, "max_score": points}
    return _page(0, reason, [test])


def grader_error(cause: str) -> dict[str, Any]:
    """The results for a run that failed. Gradescope demands a score, so the text says that this one means nothing."""
    test = _failed("Grader error", cause) | {"tags": ["grader_fault"]}
    return _page(0, f"{_GRADER_ERROR}\n\n{cause}", [test], has_grader_error=True)


def _overview(result: Result, hidden: Collection[str]) -> Iterator[str]:
    """The paragraphs above the tests. They do not depend on a hidden check."""
    visible = result.model_copy(deep=True)
    for criterion in visible.criteria:
        criterion.checks = [check for check in criterion.checks if check.id not in hidden]
    score, most = _total(visible.checks, result), add_up(check.max_score for check in visible.checks)
    if result.score is None:
        yield _GRADER_ERROR
    else:
        yield f"{'Visible checks' if hidden else 'Score'}: {wording.number(score)} / {wording.number(most)}"
    if hidden:
        yield "Hidden checks also count. You will see them when the grades are published."
    if result.pending:
        yield f"A person has yet to score another {wording.count(result.pending, 'point')}."
    if repair := wording.repair(result, with_score=not hidden):  # the score would give the hidden checks away
        yield f"{repair}\n{tell_list(result.repairs)}"
    if result.caveats:
        yield f"{wording.CAVEATS}. {wording.CAVEATS_ADVICE}\n{tell_list(result.caveats)}"
    for fix in visible.fixes()[:1]:
        yield f"{wording.first_heading(fix)}{wording.aside(fix)}\n{one_line(name_fix(fix))}\n{tell_fix(fix)}"
    if result.todo:
        yield f"To do\n{tell_todo(result)}"
    if result.notes:
        yield f"Notes\n{tell_list(result.notes)}"


def _total(checks: list[Check], result: Result) -> float:
    return max(0, add_up([*(check.score for check in checks), -(result.repair_penalty or 0)]))


def _failed(name: str, output: str) -> dict[str, Any]:
    return {"name": name, "status": "failed", "output": output, "visibility": "visible"}


def _page(score: float, output: str, tests: list[dict[str, Any]], *, has_grader_error: bool = False) -> dict[str, Any]:
    return {
        "score": score,
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"grader_fault": has_grader_error},
        "tests": tests,
    }
