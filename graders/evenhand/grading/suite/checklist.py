"""Checking a suite's tests against its rubric: which criterion each one serves, and for how many points."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import pytest

from evenhand.errors import RubricError
from evenhand.rubric.course import HIDDEN, RUBRIC_FILE, Assignment


@dataclass(frozen=True)
class CheckEntry:
    """One check. The cases of a parametrised test share one entry."""

    criterion: str
    name: str
    title: str
    points: Fraction
    hidden: bool
    test: str = ""  # where `name` is a stock check that runs an existing file: which of its tests this is
    number: int = 0  # and its place among them, from 1

    @property
    def id(self) -> str:
        return ".".join(filter(None, [self.criterion, self.name, self.test]))


def list_checks(items: Sequence[pytest.Function], assignment: Assignment, *, whole: bool) -> dict[str, CheckEntry]:
    """Each test's entry, by node id. If the suite is `whole`, every criterion must have its checks."""
    entries = {item.nodeid: _entry(item, assignment) for item in items}
    functions: dict[tuple[str, str], set[str]] = {}
    for item in items:
        entry = entries[item.nodeid]
        function = entry.name if entry.test else item.nodeid.partition("[")[0]
        functions.setdefault((entry.criterion, entry.name), set()).add(function)
    for criterion in assignment.rubric.criteria.values():
        names = [name for owner, name in functions if owner == criterion.id]
        where = f"{assignment.folder / RUBRIC_FILE}: criterion '{criterion.id}'"
        if twice := [name for name in names if len(functions[criterion.id, name]) > 1]:
            raise RubricError(f"{where} has two tests named test_{twice[0]}. Rename one.")
        if len(names) > 1 and not criterion.shares:
            example = ", ".join(f"{name} = ..." for name in names)
            raise RubricError(f"{where} has several checks. Give each its points: checks = {{ {example} }}")
        has_hidden = (assignment.folder / HIDDEN).is_dir()
        if not whole or criterion.manual or (criterion.hidden and not has_hidden):
            continue
        if not names and not criterion.hidden_checks:
            raise RubricError(
                f'{where} has no check. Mark a test with @criterion("{criterion.id}"), or set manual = true.'
            )
        for name in criterion.shares:
            if name not in names and (has_hidden or name not in criterion.hidden_checks):
                raise RubricError(f"{where} lists the check '{name}', but the suite has no test_{name} for it.")
    return entries


def _entry(item: pytest.Function, assignment: Assignment) -> CheckEntry:
    where = f"{item.path}, line {(item.location[1] or 0) + 1}: {item.originalname}"
    mark = item.get_closest_marker("criterion")
    if mark is None:
        raise RubricError(f'{where} serves no criterion. Mark it with @criterion("...").')
    criterion = assignment.rubric.criteria.get(mark.args[0])
    if criterion is None:
        raise RubricError(f"{where} names the criterion '{mark.args[0]}', which is not in {RUBRIC_FILE}.")
    name = mark.kwargs.get("stock") or item.originalname.removeprefix("test_")
    if criterion.manual:
        raise RubricError(f"{where} serves '{criterion.id}', which only a person scores.")
    if criterion.shares and name not in criterion.shares:
        raise RubricError(
            f"{where} has no points. Add `{name} = ...` to the checks of '{criterion.id}' in {RUBRIC_FILE}."
        )
    if test := mark.kwargs.get("existing"):
        if criterion.hidden and not test.file.hidden:
            raise RubricError(f"'{criterion.id}' is hidden, so {test.file.listed.path} has to be under {HIDDEN}/.")
        number = test.file.listed.tests.index(test.listed) + 1
        return CheckEntry(criterion.id, name, test.title, test.points, test.file.hidden, test.listed.name, number)
    hidden = item.path.is_relative_to(assignment.folder / HIDDEN)
    if hidden != (criterion.hidden or name in criterion.hidden_checks):
        raise RubricError(f"{where} must be in {HIDDEN}/ if, and only if, {RUBRIC_FILE} marks it as hidden.")
    title = " ".join((inspect.getdoc(item.function) or name.replace("_", " ")).partition("\n\n")[0].split())
    return CheckEntry(criterion.id, name, title, criterion.shares.get(name, criterion.points), hidden)
