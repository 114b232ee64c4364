"""What people have decided about a class, and what that comes to for one student."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from evenhand.result import Adjustment, Result

# A decision's owner is a student's key, or one of these two. No key can be either.
EVERYONE = "*"
DEDUCTIONS = ""  # the definitions of the reusable deductions
REPAIRED = "repaired"  # as the value of `set`


class Decision(NamedTuple):
    """One line of a file of adjustments, without its student. Each field is the text of the cell with that name."""

    criterion: str = ""
    set: str = ""
    add: str = ""
    comment: str = ""
    marker: str = ""
    file: str = ""
    line: str = ""
    deduction: str = ""
    due: str = ""

    @property
    def says_something(self) -> bool:
        return any((self.set, self.add, self.comment, self.deduction, self.due))

    def is_version_of(self, other: "Decision") -> bool:
        """Whether the two differ in nothing but the points that they add, and who made them."""
        return self._replace(add=other.add, marker=other.marker) == other

    def __str__(self) -> str:
        said = {"set": self.set, "add": self.add, "deduction": self.deduction, "due": self.due, "by": self.marker}
        place = ":".join(filter(None, [self.file, self.line]))
        parts = [self.criterion, place, *(f"{name} {value}" for name, value in said.items() if value)]
        return ", ".join(filter(None, [*parts, self.comment and f'"{self.comment}"']))


Decisions = Mapping[str, Sequence[Decision]]  # by owner


def without(decisions: Decisions, others: Decisions) -> dict[str, list[Decision]]:
    """The decisions that `others` lacks. One that is there twice has to be in `others` twice."""
    found = {}
    for owner, own in decisions.items():
        if own == others.get(owner):
            continue
        rest = list(own)
        for decision in others.get(owner, ()):
            if decision in rest:
                rest.remove(decision)
        if rest:
            found[owner] = rest
    return found


def bearing_on(decisions: Decisions, key: str) -> list[Decision]:
    """A student's decisions, those for everyone, and the definitions of the deductions among them."""
    found = [*decisions.get(key, ()), *decisions.get(EVERYONE, ())]
    used = {decision.deduction for decision in found}
    return [*found, *(definition for definition in decisions.get(DEDUCTIONS, ()) if definition.deduction in used)]


def definitions(decisions: Decisions) -> dict[str, Decision]:
    """The definition of each reusable deduction, by its name."""
    return {definition.deduction: definition for definition in decisions.get(DEDUCTIONS, ())}


def spelt_out(decision: Decision, defined: Mapping[str, Decision]) -> Decision:
    """A decision with the criterion, points and comment of the deduction that it gives, if it gives one."""
    if not decision.deduction:
        return decision
    definition = defined[decision.deduction]
    comment = " ".join(filter(None, [definition.comment, decision.comment]))
    return decision._replace(criterion=definition.criterion, add=definition.add, comment=comment)


def own_due(decisions: Decisions, key: str) -> str:
    """The due date that a decision gives a student, or nothing."""
    return next(
        (decision.due for owner in (key, EVERYONE) for decision in decisions.get(owner, ()) if decision.due), ""
    )


def adjustments_of(decisions: Decisions, key: str, blank: Result) -> Iterator[tuple[Decision, Adjustment]]:
    """Each decision that bears on a student, in points. Their own `set` goes before one that is for everyone."""
    own = decisions.get(key, ())
    already_set = {decision.criterion for decision in own if decision.set}
    shared = [
        decision for decision in decisions.get(EVERYONE, ()) if not (decision.set and decision.criterion in already_set)
    ]
    defined = definitions(decisions)
    for group, for_everyone in ((own, False), (shared, True)):
        for decision in group:
            meant = spelt_out(decision, defined)
            if meant.set or meant.add or meant.comment:
                yield decision, _adjustment(meant, full_points(blank, meant.criterion), for_everyone)


def full_points(result: Result, criterion: str | None) -> float:
    """The points of a criterion, or of the whole."""
    return next((known.max_score for known in result.criteria if known.id == criterion), result.max_score)


def share(percent: float, most: float) -> float:
    """A percentage of some points, cut off at a hundredth, so that a penalty is never rounded up."""
    return math.trunc(Fraction(str(percent)) * Fraction(str(most))) / 100


def _adjustment(decision: Decision, most: float, for_everyone: bool) -> Adjustment:
    percents = (float(text[:-1]) for text in (decision.set, decision.add) if text.endswith("%"))
    return Adjustment(
        criterion=decision.criterion or None,
        score=None if decision.set == REPAIRED else _points(decision.set, most),
        change=_points(decision.add, most),
        comment=decision.comment,
        percent=next(percents, None),
        accepts_repair=decision.set == REPAIRED,
        for_everyone=for_everyone,
        marker=decision.marker,
        file=decision.file or None,
        line=int(decision.line) if decision.line else None,
    )


def _points(text: str, most: float) -> float | None:
    if text.endswith("%"):
        return share(float(text[:-1]), most)
    return float(text) if text else None
