"""The screens of the desk: the class, one student, and a group who fail alike."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from evenhand.classroom.adjustments.decisions import (
    DEDUCTIONS,
    EVERYONE,
    REPAIRED,
    Decision,
    adjustments_of,
    definitions,
    spelt_out,
)
from evenhand.classroom.adjustments.totals import adjust_criterion
from evenhand.classroom.review.anonymity import Mask, handle
from evenhand.classroom.review.lineup import WHOLE, Group, Lineup
from evenhand.classroom.similarity import Overview
from evenhand.reports.pages.environment import render_page_from
from evenhand.reports.pages.source_view import Remark, list_sources
from evenhand.result import Check, Criterion, Result, Source

TEMPLATES = Path(__file__).with_name("templates")
_GROUPS_LISTED, _SIMILAR_LISTED = 8, 3


class Outcome(NamedTuple):
    """What the last request did, for the screen that follows it."""

    message: str = ""
    tone: str = "note"
    undo: str = ""  # the name of the change that it made


class Shown(NamedTuple):
    """A decision as it is shown. One that gives a deduction has that one's criterion, points and comment."""

    name: str  # what a form knows it by, since its place in the list may move before the form is sent
    place: int
    decision: Decision
    criterion: str
    effect: str
    comment: str
    file: str


@dataclass
class Screens:
    """Draws the screen that answers one request."""

    lineup: Lineup
    base: str  # the path that every address starts with
    marker: str
    criterion: str | None  # the one that the address names
    outcome: Outcome

    def overview(self) -> str:
        lineup, snapshot = self.lineup, self.lineup.snapshot
        criteria = snapshot.blank.criteria
        left = {name: len(lineup.left(name)) for name in (WHOLE, *(criterion.id for criterion in criteria))}
        manual = [criterion for criterion in criteria if criterion.manual]
        failed = [criterion for criterion in criteria if not criterion.manual and left[criterion.id]]
        unfinished = [criterion.id for criterion in manual if left[criterion.id]]
        return self._render(
            "overview.html",
            [EVERYONE, DEDUCTIONS],
            entries={key: snapshot.entry(key) for key in lineup.keys},
            left=left,
            manual=manual,
            failed=sorted(failed, key=lambda criterion: -left[criterion.id]),
            start=self.criterion if self.criterion in unfinished else next(iter(unfinished), WHOLE),
            late_rule=snapshot.publisher.late.describe(),
            groups=[(group, self._failure(group)[2]) for group in lineup.groups()[:_GROUPS_LISTED]],
            decisions=self._decisions(EVERYONE, Mask(None)),
            uses=self._uses(),
        )

    def student(self, key: str, similarity: Overview | None) -> str:
        snapshot, mask = self.lineup.snapshot, self.lineup.mask(key)
        whole = snapshot.result(key)
        result = mask.result(whole)
        # Listings go by the true path, since two paths may be hidden alike.
        listings = list_sources(whole, [Source(path=file.path, text=mask(file.text)) for file in snapshot.files(key)])
        failed = [(check.file, check.line) for _, check in whole.failures()]
        for path, line in failed + [(problem.file, problem.line) for problem in whole.problems]:
            if path in listings:
                listings[path].add(line, Remark("none", "", ""))
        known = {WHOLE, *(criterion.id for criterion in result.criteria)}
        usual = next((criterion.id for criterion in result.criteria if criterion.manual), WHOLE)
        return self._render(
            "student.html",
            [key, DEDUCTIONS],
            student=snapshot.publisher.identify(snapshot.entries[key].student),
            current=self.criterion if self.criterion in known else usual,
            mask=mask,
            result=result,
            listings=listings,
            links=SimpleNamespace(listings={mask(path): listing for path, listing in listings.items()}),
            decisions=self._decisions(key, mask),
            uses=self._uses(),
            similar=self._similar(key, similarity),
        )

    def group(self, group: Group) -> str:
        result, criterion, check = self._failure(group)
        return self._render(
            "group.html",
            group.keys,
            result=result,
            criterion=criterion,
            check=check,
            members={key: self._adjusted(key, criterion) for key in group.keys},
            links=SimpleNamespace(listings={}),
        )

    def _adjusted(self, key: str, criterion: Criterion) -> Criterion:
        """A criterion with this student's score, worked out from the roster, since a group may have hundreds."""
        snapshot = self.lineup.snapshot
        automatic = {"score": snapshot.entries[key].automatic.criteria[criterion.id], "adjusted": False}
        adjustments = [adjustment for _, adjustment in adjustments_of(snapshot.decisions, key, snapshot.blank)]
        return adjust_criterion(criterion.model_copy(update=automatic), adjustments)

    def _similar(self, key: str, similarity: Overview | None) -> list[tuple[str, float, str]]:
        """The label, the score and the page of the few whose work is most like this student's."""
        pairs = sorted(similarity.pairs_of(key) if similarity else [], key=lambda pair: -pair.score)
        return [
            (self.lineup.label(pair.other(key).key), pair.score, "" if self.lineup.hides_names else pair.page)
            for pair in pairs[:_SIMILAR_LISTED]
            if pair.other(key).key in self.lineup.positions
        ]

    def _failure(self, group: Group) -> tuple[Result, Criterion, Check]:
        """The failure of a group's first student, which stands for all."""
        key = group.keys[0]
        result = self.lineup.mask(key).result(self.lineup.snapshot.result(key))
        criterion = next(part for part in result.criteria if any(check.id == group.check for check in part.checks))
        return result, criterion, next(check for check in criterion.checks if check.id == group.check)

    def _decisions(self, owner: str, mask: Mask) -> list[Shown]:
        snapshot, found = self.lineup.snapshot, []
        defined = definitions(snapshot.decisions)
        for place, decision in enumerate(snapshot.decisions_of(owner)):
            meant, name = spelt_out(decision, defined), handle(repr(decision))
            found.append(
                Shown(name, place, decision, meant.criterion, effect(meant), mask(meant.comment), mask(decision.file))
            )
        return found

    def _uses(self) -> Counter[str]:
        """How many have each reusable deduction."""
        owners = (own for owner, own in self.lineup.snapshot.decisions.items() if owner != DEDUCTIONS)
        return Counter(decision.deduction for own in owners for decision in own if decision.deduction)

    def _render(self, template: str, owners: Iterable[str], **values: object) -> str:
        """`owners` are those whose decisions the screen shows. A save is refused if theirs have changed since."""
        snapshot = self.lineup.snapshot
        return render_page_from(
            TEMPLATES,
            template,
            base=self.base,
            snapshot=snapshot,
            lineup=self.lineup,
            marker=self.marker,
            outcome=self.outcome,
            versions=json.dumps({handle(owner): snapshot.version(owner) for owner in owners}),
            deductions=snapshot.decisions_of(DEDUCTIONS),
            handle=handle,
            effect=effect,
            **values,
        )


def effect(decision: Decision) -> str:
    """What a decision does, in a few characters."""
    added = decision.add.replace("-", "−") if decision.add[:1] in ("", "+", "-") else f"+{decision.add}"
    if decision.set == REPAIRED:
        return f"repaired {added}".strip()
    if decision.set:
        return f"= {decision.set}"
    return added or (f"due {decision.due}" if decision.due else "")
