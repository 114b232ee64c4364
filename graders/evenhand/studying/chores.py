"""Telling what is not written yet from what is written wrongly."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from evenhand.grading.identify import Submission
from evenhand.grading.matching.diagram import BROKEN
from evenhand.grading.stock.findings import NOTHING_FOUND
from evenhand.intake import File
from evenhand.reports.text import split_lines
from evenhand.reports.unfinished import Chore, Unfinished
from evenhand.result import DiagramClass, DiagramMember, Fix, Result, Status
from evenhand.studying.starting import starter_files, task_among

# A template marks a gap with a line that throws, and says so: best as "Write" and what belongs there.
_NAMED_GAP = re.compile(r"""(["'])Write (.+?)\1""")
_GAP = re.compile(r"""["'](Write |to-?do)|not implemented|notimplemented\w|unsupported ?operation|not written""", re.I)
_NOT_RUN = (Status.MISSING, Status.UNMET, Status.BLOCKED, Status.FAILED)

_Part = TypeVar("_Part", DiagramClass, DiagramMember)
_Gaps = dict[tuple[str | None, int | None], str]  # the text of each, by file and line


def what_is_left(result: Result, submission: Submission) -> Unfinished | None:
    """None once everything has been written, well or not."""
    template = starter_files(submission.assignment, submission.language.name)
    starters = [File(name, content) for name, content in template.items()]
    gaps = _gaps(result, starters)
    fixes = result.fixes()
    unwritten = [fix for fix in fixes if _is_unwritten(fix, gaps)]
    if not any(_thrown_at(fix) in gaps for fix in fixes):
        gaps = {}  # a line that never throws is no gap, whatever it says
    # A member that takes other arguments fails its checks as missing, yet it is written.
    states = {state for owner in result.classes for state in (owner.state, *(each.state for each in owner.members))}
    chores = list(_chores(result, gaps)) if unwritten and (gaps or "missing" in states) else []
    is_untouched = {source.text for source in result.sources} <= {file.text for file in starters}
    if is_untouched and not chores:
        chores = list(_open_criteria(result))
    if not chores:
        return None
    mistakes = [fix for fix in fixes if fix not in unwritten and _is_mistake(fix)]
    return Unfinished(chores, [] if is_untouched and not result.problems else mistakes, task_among(template))


def _open_criteria(result: Result) -> Iterator[Chore]:
    """The list for a template that marks no gaps."""
    for section in result.sections:
        for criterion in section.criteria:
            if not all(check.passed for check in criterion.checks):
                yield Chore(section.title, criterion.title, criterion.title)


def _gaps(result: Result, starters: list[File]) -> _Gaps:
    marked = {line.strip() for file in starters for line in split_lines(file.text) if _GAP.search(line)}
    return {
        (source.path, number): line
        for source in result.sources
        for number, line in enumerate(split_lines(source.text), 1)
        if line.strip() in marked
    }


def _thrown_at(fix: Fix) -> tuple[str | None, int | None] | None:
    return next(((check.trace[0].file, check.trace[0].line) for _, check in fix.checks if check.trace), None)


def _is_unwritten(fix: Fix, gaps: _Gaps) -> bool:
    if fix.problem:
        return fix.problem.message == NOTHING_FOUND
    return _thrown_at(fix) in gaps or any(check.status is Status.MISSING for _, check in fix.checks)


def _is_mistake(fix: Fix) -> bool:
    """Code that does not compile, or that ran and went wrong. Structure and style can wait until all is written."""
    return fix.problem is not None or any(check.status not in _NOT_RUN for _, check in fix.checks)


def _chores(result: Result, gaps: _Gaps) -> Iterator[Chore]:
    for owner in result.classes:
        if owner.state == "missing":
            yield Chore(owner.name, f"the whole {owner.kind}", f"Write the {owner.kind} {owner.name}")
            continue
        if owner.detail == BROKEN:
            continue
        data = _unfinished(owner, [each for each in owner.members if each.kind != "method"])
        methods = _unfinished(owner, [each for each in owner.members if each.kind == "method"])
        if inside := [*data, *_gaps_in(owner, result, gaps), *methods]:
            yield from {each.label: each for each in inside}.values()
        elif owner.detail:
            label = owner.detail.removeprefix(f"{owner.name} ").rstrip(".")
            yield Chore(owner.name, label, owner.detail, owner.file, owner.line)


def _unfinished(owner: DiagramClass, members: list[DiagramMember]) -> Iterator[Chore]:
    for member in members:
        name = _short(member.signature)
        name, whose = ("the constructor", "") if name == owner.name else (name, f"{owner.name}.")
        if member.detail and member.detail != BROKEN:
            yield Chore(owner.name, name, whose + member.detail, member.file, member.line)
        elif member.state == "missing":
            what = member.signature if member.kind == "method" else f"the {member.kind} {name}"
            yield Chore(owner.name, name, f"Add {what} to {owner.name}", owner.file, owner.line)


def _gaps_in(owner: DiagramClass, result: Result, gaps: _Gaps) -> Iterator[Chore]:
    for (file, line), text in gaps.items():
        if _enclosing(result.classes, file, line) is not owner:
            continue
        if named := _NAMED_GAP.search(text):
            what = named[2]
        elif member := _enclosing(owner.members, file, line):
            name = _short(member.signature)
            what = f"the {name} constructor" if name == owner.name else f"{owner.name}.{name}"
        else:
            what = owner.name
        label = what.replace(f"{owner.name}.", "").replace(f"{owner.name} ", "")
        yield Chore(owner.name, label, f"Write {what}", file, line)


def _enclosing(parts: Sequence[_Part], file: str | None, line: int | None) -> _Part | None:
    above = [each for each in parts if each.file == file and (each.line or 0) <= (line or 0)]
    return max(above, key=lambda each: each.line or 0, default=None)


def _short(signature: str) -> str:
    """A member's name, out of its signature in any language."""
    return re.split(r"[(:=]", signature)[0].split()[-1]
