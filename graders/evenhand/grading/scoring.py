"""Turning the outcomes of tests into points. All sums are exact, and a share is never rounded up."""

import math
from collections.abc import Sequence
from fractions import Fraction

from evenhand.grading.suite.checklist import CheckEntry
from evenhand.grading.suite.outcomes import Outcome, by_check
from evenhand.result import Check, Criterion, Result, Section, Status, add_up
from evenhand.rubric.course import Assignment
from evenhand.rubric.model import Rubric, RubricCriterion


def score_sections(rubric: Rubric, outcomes: Sequence[Outcome]) -> list[Section]:
    cases = by_check(outcomes)
    sections = []
    for section in rubric.sections:
        criteria = [_criterion(declared, rubric, cases) for declared in section.criteria]
        scores = [criterion.score for criterion in criteria]
        score = add_up(scores) if any(part is not None for part in scores) else None
        sections.append(
            Section(id=section.id, title=section.title, score=score, max_score=float(section.points), criteria=criteria)
        )
    return sections


def blank_result(assignment: Assignment, name: str = "") -> Result:
    """The rubric, with nothing scored."""
    rubric = assignment.rubric
    result = Result(
        assignment=assignment.name,
        title=rubric.title,
        language="",
        submission=name,
        score=None,
        max_score=float(rubric.points),
        sections=score_sections(rubric, []),
    )
    for criterion in result.criteria:
        criterion.unchecked = 0
    return result


def _criterion(declared: RubricCriterion, rubric: Rubric, cases: dict[CheckEntry, list[Outcome]]) -> Criterion:
    order = list(declared.shares)
    entries = sorted(
        (entry for entry in cases if entry.criterion == declared.id),
        key=lambda entry: order.index(entry.name) if order else 0,
    )
    checks = [_check(entry, cases[entry], declared, rubric) for entry in entries]
    is_scored = bool(checks) and all(check.score is not None for check in checks)
    return Criterion(
        id=declared.id,
        title=declared.title,
        score=add_up(check.score for check in checks) if is_scored else None,
        max_score=float(declared.points),
        checks=checks,
        manual=declared.manual,
        unchecked=0 if declared.manual else float(declared.points - sum(entry.points for entry in entries)),
    )


def _check(entry: CheckEntry, cases: list[Outcome], declared: RubricCriterion, rubric: Rubric) -> Check:
    credits = [case.credit for case in cases if case.credit is not None]
    is_scored = len(credits) == len(cases)
    failures = [case for case in cases if case.fields.get("status", Status.PASSED) != Status.PASSED]
    fields = dict(min(failures, key=lambda entry: entry.credit is not None).fields if failures else cases[0].fields)
    if failures and is_scored and fields["status"] in (Status.WRONG_ANSWER, Status.UNMET):
        fields["hint"] = fields["hint"] or declared.hint
    is_secret = entry.hidden and rubric.reveal == "title"
    if entry.hidden and failures and is_scored and rubric.reveal != "everything":
        fields = {"status": Status.FAILED} if is_secret else {key: fields[key] for key in ("status", "message", "hint")}
    elif entry.hidden and not is_scored:
        fields["message"] = "This check could not run. `evenhand verify`, or pytest, can tell its author why."
    earned = entry.points * sum(credits, Fraction(0)) / len(cases)
    return Check(
        id=f"{entry.criterion}.{_shown_name(entry, declared, rubric)}",
        title=entry.title,
        score=math.floor(earned * 100) / 100 if is_scored else None,
        max_score=float(entry.points),
        hidden=is_secret,
        **fields,
    )


def _shown_name(entry: CheckEntry, declared: RubricCriterion, rubric: Rubric) -> str:
    """A test's name can give its case away, so a hidden one goes by its place in the rubric."""
    if not entry.hidden or rubric.reveal == "everything":
        return entry.id.removeprefix(f"{entry.criterion}.")
    if entry.test:
        return f"hidden-{list(declared.shares).index(entry.name) + 1}.{entry.number}"
    hidden = list(declared.shares if declared.hidden else declared.hidden_checks) or [entry.name]
    return f"hidden-{hidden.index(entry.name) + 1}"
