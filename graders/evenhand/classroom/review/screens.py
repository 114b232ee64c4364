"""The screens of the desk: the class, one student, and a group who fail alike."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, REPAIRED, Decision
from evenhand.classroom.review.anonymity import Mask, handle
from evenhand.classroom.review.desk import WHOLE, Desk, Lineup
from evenhand.classroom.review.groups import Group, find_groups, group_name
from evenhand.classroom.similarity import stored_overview
from evenhand.reports.pages.environment import render_page_from
from evenhand.reports.pages.source_view import list_sources
from evenhand.reports.summary import StudentId
from evenhand.result import Check, Criterion, Result, Source

TEMPLATES = Path(__file__).with_name("templates")
_GROUPS_LISTED, _SIMILAR_LISTED = 8, 3


@dataclass(frozen=True)
class Outcome:
    """What the last request did, for the screen that follows it."""

    message: str = ""
    tone: str = "note"
    undo: str = ""  # the name of the change that it made


@dataclass(frozen=True)
class Entry:
    """A decision as it is shown. One that uses a deduction has that one's criterion, points and comment."""

    index: int
    decision: Decision
    criterion: str
    effect: str
    comment: str
    file: str

    @property
    def name(self) -> str:
        """What a form knows it by. Its place in the list may have moved by the time that the form is sent."""
        return handle(repr(self.decision))


@dataclass
class Screens:
    """Draws the screens for one request."""

    desk: Desk
    lineup: Lineup
    base: str  # the path that every address starts with
    marker: str
    criterion: str | None  # the one that is being marked

    def overview(self, outcome: Outcome) -> str:
        stored = self.desk.stored
        summaries = [stored.summary(student.key) for student in self.lineup.students]
        groups = list(find_groups(self.lineup).items())[:_GROUPS_LISTED]
        left, criteria = self.lineup.left, stored.blank.criteria
        manual = [criterion for criterion in criteria if criterion.manual]
        failed = [criterion for criterion in criteria if not criterion.manual and left[criterion.id]]
        unfinished = [criterion.id for criterion in manual if left[criterion.id]]
        return self._render(
            "overview.html",
            outcome,
            [EVERYONE, DEDUCTIONS],
            summaries=summaries,
            manual=manual,
            failed=sorted(failed, key=lambda criterion: -len(left[criterion.id])),
            start=self.criterion if self.criterion in unfinished else next(iter(unfinished), WHOLE),
            late_rule=stored.late_rule,
            groups=[(name, group, self._failure(group)[2]) for name, group in groups],
            entries=self._entries(EVERYONE, Mask(None)),
        )

    def student(self, student: StudentId, outcome: Outcome) -> str:
        stored, mask = self.desk.stored, self.lineup.mask(student)
        result, sources = mask.result(stored.result(student.key)), stored.files(student.key)
        # Listings go by the true path, since two paths may be hidden alike.
        listings = list_sources(result, [Source(path=source.path, text=mask(source.text)) for source in sources])
        entries = self._entries(student.key, mask)
        signatures, groups = stored.failures().get(student.key, {}), find_groups(self.lineup)
        names = {check: group_name(check, signature) for check, signature in signatures.items()}
        return self._render(
            "student.html",
            outcome,
            [student.key, DEDUCTIONS],
            student=student,
            mask=mask,
            result=result,
            listings=listings,
            links=SimpleNamespace(listings={mask(path): listing for path, listing in listings.items()}),
            entries=entries,
            shared={check: (name, len(groups[name].keys)) for check, name in names.items() if name in groups},
            similar=self._similar(student.key),
        )

    def group(self, group: Group, outcome: Outcome) -> str:
        result, criterion, check = self._failure(group)
        index = result.criteria.index(criterion)
        members = [(key, self.desk.stored.result(key).criteria[index]) for key in group.keys]
        links = SimpleNamespace(listings={})
        values = {"result": result, "criterion": criterion, "check": check, "members": members, "links": links}
        return self._render("group.html", outcome, group.keys, **values)

    def _similar(self, key: str) -> list[tuple[str, float, str]]:
        """The label, the score and the page of the few whose work is most like this student's."""
        overview = stored_overview(self.desk.out)
        pairs = sorted(overview.pairs_of(key) if overview else [], key=lambda pair: -pair.score)
        return [
            (self.lineup.label(pair.other(key).key), pair.score, "" if self.lineup.hides_names else pair.page)
            for pair in pairs[:_SIMILAR_LISTED]
            if pair.other(key).key in self.lineup.positions
        ]

    def _failure(self, group: Group) -> tuple[Result, Criterion, Check]:
        """The failure of a group's first student, which stands for all."""
        student = self.lineup.students[self.lineup.positions[group.keys[0]]]
        result = self.lineup.mask(student).result(self.desk.stored.automatic(student.key))
        return next((result, criterion, check) for criterion, check in result.failures() if check.id == group.check)

    def _entries(self, owner: str, mask: Mask) -> list[Entry]:
        stored = self.desk.stored
        definitions = {definition.deduction: definition for definition in stored.decisions(DEDUCTIONS)}
        # A spreadsheet may name a criterion by its title.
        ids = {name.casefold(): part.id for part in stored.blank.criteria for name in (part.title, part.id)}
        entries = []
        for index, decision in enumerate(stored.decisions(owner)):
            meant = definitions.get(decision.deduction, decision)
            comment = decision.comment if meant is decision else f"{meant.comment} {decision.comment}".strip()
            criterion = ids.get(meant.criterion.casefold(), WHOLE)
            entries.append(Entry(index, decision, criterion, effect(meant), mask(comment), mask(decision.file)))
        return entries

    def _render(self, template: str, outcome: Outcome, owners: Iterable[str], **values: object) -> str:
        stored = self.desk.stored
        manual = [criterion.id for criterion in stored.blank.criteria if criterion.manual]
        uses = Counter(
            decision.deduction
            for owner, decisions in stored.all_decisions().items()
            if owner != DEDUCTIONS
            for decision in decisions
        )
        return render_page_from(
            TEMPLATES,
            template,
            base=self.base,
            blank=stored.blank,
            lineup=self.lineup,
            marker=self.marker,
            outcome=outcome,
            current=self.criterion if self.criterion in self.lineup.left else next(iter(manual), WHOLE),
            versions=json.dumps({handle(owner): stored.version(owner) for owner in owners}),
            deductions=stored.decisions(DEDUCTIONS),
            uses=uses,
            lost=stored.lost(),
            is_behind=stored.is_behind,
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
