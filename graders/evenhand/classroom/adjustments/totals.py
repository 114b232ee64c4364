"""Applies adjustments to a result."""

from collections.abc import Sequence

from evenhand.result import Adjustment, Criterion, Result, add_up


def adjust(automatic: Result, adjustments: Sequence[Adjustment]) -> Result:
    """The result with the adjustments in its scores. There is a total only if every automatic criterion has a score."""
    if not adjustments:
        return automatic
    sections = []
    for section in automatic.sections:
        criteria = [adjust_criterion(criterion, adjustments) for criterion in section.criteria]
        scores = [criterion.score for criterion in criteria if criterion.score is not None]
        sections.append(section.model_copy(update={"criteria": criteria, "score": add_up(scores) if scores else None}))
    changes = {"sections": sections, "automatic_score": automatic.score, "adjustments": list(adjustments)}
    result = automatic.model_copy(update=changes)
    on_total = [line for line in adjustments if line.criterion is None]
    if automatic.repaired_score is None:
        on_total = [line for line in on_total if not line.accepts_repair]  # with no repair, its penalty goes too
    elif any(line.accepts_repair for line in on_total):
        result.score = _changed(_repaired_total(result), on_total)
        return result
    result.score = _changed(_total(result), on_total)
    return result


def _total(result: Result) -> float | None:
    if result.automatic_score is None and any(not part.manual and part.score is None for part in result.criteria):
        return None
    return max(0.0, add_up([*(section.score for section in result.sections), -(result.repair_penalty or 0)]))


def _repaired_total(result: Result) -> float:
    """`repaired_score` stands for all of the automatic criteria, so only what is added to them still counts."""
    manual = {criterion.id: criterion for criterion in result.criteria if criterion.manual}
    added = [line.change for line in result.adjustments if line.criterion and line.criterion not in manual]
    most = add_up(criterion.max_score for criterion in result.criteria if not criterion.manual)
    automatic = min(most, max(0.0, add_up([result.repaired_score, *added])))
    return add_up([automatic, *(criterion.score for criterion in manual.values())])


def adjust_criterion(criterion: Criterion, adjustments: Sequence[Adjustment]) -> Criterion:
    """The criterion with those of the adjustments that are about it in its score."""
    own = [line for line in adjustments if line.criterion == criterion.id and line.affects_score]
    if not own:
        return criterion
    # A deduction from a manual criterion counts down from its full points, once somebody has looked at this student.
    counts_down = criterion.manual and not all(line.for_everyone for line in own)
    score = _changed(criterion.max_score if counts_down else criterion.score, own)
    if score is None:
        return criterion
    changes = {"score": min(score, criterion.max_score), "automatic_score": criterion.score}
    return criterion.model_copy(update={**changes, "adjusted": True, "unchecked": 0})


def _changed(score: float | None, adjustments: Sequence[Adjustment]) -> float | None:
    """Apply `set` and then `add`, whatever the order of the lines. No score falls below zero."""
    score = next((line.score for line in adjustments if line.score is not None), score)
    return None if score is None else max(0.0, add_up([score, *(line.change for line in adjustments)]))
