"""What each form of the desk does to the decisions. The store checks the values, and writes the file."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from werkzeug.datastructures import MultiDict

from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, REPAIRED, Decision
from evenhand.classroom.review.anonymity import Mask, handle
from evenhand.classroom.store.ledger import ConflictError
from evenhand.classroom.store.snapshot import Snapshot
from evenhand.errors import InputError
from evenhand.reports.wording import count


@dataclass
class Edit:
    """A form that was sent, and the lists of decisions that it has changed so far."""

    seen: Snapshot
    form: MultiDict[str, str]
    owner: str  # whose screen it came from: a student's key, or EVERYONE
    marker: str
    mask: Mask
    changed: dict[str, list[Decision]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return self.form.get(name, "").replace("\r\n", "\n").strip()

    @cached_property
    def _shown(self) -> dict[str, str]:
        try:
            return dict(json.loads(self["version"]))
        except (TypeError, ValueError):
            raise InputError("The form does not say which version it changes. Load the page again.") from None

    def decisions(self, owner: str) -> list[Decision]:
        """An owner's list, to change in place. Raises ConflictError if the screen showed an older one."""
        if owner not in self.changed:
            shown = self._shown.get(handle(owner))
            if shown and shown != self.seen.version(owner):
                raise ConflictError("This was changed somewhere else meanwhile, or graded again.")
            self.changed[owner] = self.seen.decisions_of(owner)
        return self.changed[owner]

    def chosen(self, decisions: list[Decision]) -> int:
        """The index of the decision that the form is about."""
        for index, decision in enumerate(decisions):
            if handle(repr(decision)) == self["decision"]:
                return index
        raise ConflictError("That decision has been changed or removed.")

    def place(self) -> dict[str, str]:
        """The `file` and `line` of a decision, if the form names them."""
        if not self["file"]:
            return {}
        sources = self.seen.files(self.owner) if self.owner != EVERYONE else []
        for source in sources:
            if handle(source.path) == self["file"]:
                return {"file": source.path, "line": self["line"]}
        raise ConflictError("That file is no longer in the submission.")

    def deducted(self, name: str = "points") -> str:
        """What a field headed "Deduct" adds. A number without a sign is taken off."""
        points = self[name].replace("−", "-")
        return points if not points or points[0] in "+-" else f"-{points}"


def _swap(decisions: list[Decision], is_old: Callable[[Decision], object], new: Decision | None) -> None:
    """Remove the old decisions from a list, and add the new one. A due date on an old one's line stays."""
    dates = [Decision(due=old.due, marker=old.marker) for old in decisions if old.due and is_old(old)]
    decisions[:] = [decision for decision in decisions if not is_old(decision)] + dates + ([new] if new else [])


def _set_score(decisions: list[Decision], new: Decision) -> None:
    """Set a score, or clear it if `new` has none. The comment on an earlier score stays, unless `new` has one."""

    def is_old(decision: Decision) -> bool:
        return decision.criterion == new.criterion and decision.set not in ("", REPAIRED)

    old = next(filter(is_old, decisions), Decision())
    merged = new._replace(comment=new.comment or old.comment, file=old.file, line=old.line)
    _swap(decisions, is_old, merged if merged.set or merged.comment else None)


def score(edit: Edit) -> str:
    if edit["score"].startswith(("+", "-")):
        edit.decisions(edit.owner).append(Decision(criterion=edit["criterion"], add=edit["score"], marker=edit.marker))
    else:
        new = Decision(criterion=edit["criterion"], set=edit["score"], marker=edit.marker)
        _set_score(edit.decisions(edit.owner), new)
    return "Score saved." if edit["score"] else "Score cleared."


def comment(edit: Edit) -> str:
    if not edit["comment"] and not edit["points"]:
        raise InputError("Write a comment, or give points.")
    decisions = edit.decisions(edit.owner)
    if edit["decision"]:
        index = edit.chosen(decisions)
        old = decisions[index]
        # A name that is hidden stays in a comment whose words were not touched.
        words = old.comment if edit["comment"] == edit.mask(old.comment) else edit["comment"]
        decisions[index] = old._replace(comment=words, add=edit.deducted(), marker=edit.marker)
        return "Comment changed."
    if edit["reusable"]:
        return define(edit)
    # A remark on a line is about that line, whichever criterion was being marked.
    criterion = edit["criterion"] if edit["points"] or not edit["file"] else ""
    new = Decision(criterion=criterion, add=edit.deducted(), comment=edit["comment"], marker=edit.marker)
    decisions.append(new._replace(**edit.place()))
    return "Comment saved."


def remove(edit: Edit) -> str:
    decisions = edit.decisions(edit.owner)
    old = decisions.pop(edit.chosen(decisions))
    if old.due and (old.set or old.add or old.deduction):  # the screen showed only its points
        decisions.append(Decision(due=old.due, marker=old.marker))
    return "Removed."


def define(edit: Edit) -> str:
    """Make a reusable deduction and give it to this student, or change one for all who have it."""
    if not edit["comment"]:
        raise InputError("A reusable deduction needs a comment.")
    definitions = edit.decisions(DEDUCTIONS)
    values = {"add": edit.deducted(), "comment": edit["comment"], "marker": edit.marker}
    if edit["deduction"]:
        index = _definition(definitions, edit["deduction"])
        definitions[index] = definitions[index]._replace(**values)
        return f"Changed for {count(len(_holders(edit)), 'student')}."
    # The name is random, so that two assistants' files never use one name for two deductions.
    name = f"d-{secrets.token_hex(3)}"
    definitions.append(Decision(deduction=name, criterion=edit["criterion"], **values))
    if edit.owner != EVERYONE:
        edit.decisions(edit.owner).append(Decision(deduction=name, marker=edit.marker, **edit.place()))
    return "Deduction saved, to reuse."


def toggle(edit: Edit) -> str:
    """Give a student a reusable deduction, or take it back."""
    name, decisions = edit["deduction"], edit.decisions(edit.owner)
    _definition(edit.seen.decisions_of(DEDUCTIONS), name)
    if any(decision.deduction == name for decision in decisions):
        _swap(decisions, lambda decision: decision.deduction == name, None)
        return "Deduction taken back."
    decisions.append(Decision(deduction=name, marker=edit.marker, **edit.place()))
    return "Deduction saved."


def retire(edit: Edit) -> str:
    """Remove a reusable deduction, from all who have it too."""
    holders, name = _holders(edit), edit["deduction"]
    for owner in (DEDUCTIONS, *holders):
        _swap(edit.decisions(owner), lambda decision: decision.deduction == name, None)
    return f"Removed from {count(len(holders), 'student')}."


def _definition(definitions: list[Decision], name: str) -> int:
    for index, definition in enumerate(definitions):
        if definition.deduction == name:
            return index
    raise ConflictError("That deduction is gone.")


def _holders(edit: Edit) -> list[str]:
    return [
        owner
        for owner, decisions in edit.seen.decisions.items()
        if owner != DEDUCTIONS and any(decision.deduction == edit["deduction"] for decision in decisions)
    ]


def accept_repair(edit: Edit) -> str:
    already_set = {decision.criterion for decision in edit.decisions(edit.owner) if decision.set}
    for criterion in edit.seen.blank.criteria:
        if criterion.id in already_set and not criterion.manual:
            raise InputError(f"The repaired score would replace the one set for '{criterion.title}'. Clear that first.")
    said = next((old.comment for old in edit.decisions(edit.owner) if old.set == REPAIRED), "")
    new = Decision(set=REPAIRED, add=edit.deducted("penalty"), comment=said, marker=edit.marker)
    _swap(edit.decisions(edit.owner), lambda decision: decision.set == REPAIRED, new)
    return "The repaired score is accepted."


def extend(edit: Edit) -> str:
    new = Decision(due=edit["due"], marker=edit.marker) if edit["due"] else None
    decisions = edit.decisions(edit.owner)
    # A line of the spreadsheet may hold a score beside the date.
    decisions[:] = [decision._replace(due="") for decision in decisions]
    _swap(decisions, lambda decision: not decision.says_something, new)
    return "Due date saved." if new else "Due date cleared."


def decide_together(edit: Edit) -> str:
    """One decision for each of the students who are ticked."""
    ticked = set(edit.form.getlist("student"))
    keys = [key for key in edit.seen.entries if handle(key) in ticked]
    if not keys:
        raise InputError("Tick at least one student.")
    if not edit["score"] and not edit["comment"]:
        raise InputError("Write a comment, or give points.")
    new = Decision(criterion=edit["criterion"], comment=edit["comment"], marker=edit.marker)
    for key in keys:
        if edit["score"][:1] in ("", "+", "-"):
            edit.decisions(key).append(new._replace(add=edit["score"]))
        else:
            _set_score(edit.decisions(key), new._replace(set=edit["score"]))
    return f"Saved for {count(len(keys), 'student')}."


def restore(edit: Edit) -> str:
    """Put back the decisions that were removed outside the desk, in place of the scores that they clash with."""
    for owner, lost in edit.seen.lost.items():
        decisions = edit.decisions(owner)
        for decision in lost:
            decisions[:] = [other for other in decisions if not _clash(owner, decision, other)] + [decision]
    return "Restored."


def _clash(owner: str, one: Decision, other: Decision) -> bool:
    if owner == DEDUCTIONS:
        return one.deduction == other.deduction
    if one.comment and one.add != other.add and one.is_version_of(other):
        return True  # the same remark, with the points that it had before
    return bool(one.set and other.set and one.criterion == other.criterion) or bool(one.due and other.due)


# Each changes `edit.changed`, and gives a sentence that says what it did.
ACTIONS: dict[str, Callable[[Edit], str]] = {
    action.__name__: action
    for action in (score, comment, remove, define, toggle, retire, accept_repair, extend, decide_together, restore)
}
