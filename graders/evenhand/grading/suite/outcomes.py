"""How each check ended: the plugin that records it, and reads it back from pytest-json-report."""

import traceback
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest
from pytest_jsonreport import plugin as json_report

from evenhand.errors import EvenhandError, RubricError
from evenhand.grading.feedback.blame import Failure, culprit, knock_on_effects
from evenhand.grading.feedback.description import calls_behind
from evenhand.grading.suite.checklist import CheckEntry, list_checks
from evenhand.grading.suite.pytest_plugin import SuitePlugin
from evenhand.grading.work import Work, loaded_from
from evenhand.result import Finding, Status
from evenhand.rubric.course import Assignment


@dataclass(frozen=True)
class Outcome:
    """How one test, or one case of a parametrised test, ended."""

    entry: CheckEntry
    credit: Fraction | None  # None after a grader error
    fields: dict[str, Any]  # of its `Check`
    calls: int = 0  # how many calls came before its failure


class GradingPlugin(SuitePlugin):
    """The plugin for a graded run: it picks the checks, and records why each one failed."""

    def __init__(self, assignment: Assignment) -> None:
        super().__init__()
        self.report = json_report.JSONReport()
        self.entries: dict[str, CheckEntry] = {}
        self.failures: dict[str, Failure] = {}
        self.error: BaseException | None = None
        self._assignment = assignment
        self._described: set[CheckEntry] = set()

    def assignment_in(self, folder: Path) -> Assignment:
        return self._assignment

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value.__cause__ or call.excinfo.value
            self.error = self.error or RubricError(f"The suite cannot be loaded. {self._blame(error, node.path)}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        try:
            self.entries = {} if self.error else list_checks(items, self._assignment, whole=True)
        except RubricError as error:
            self.error = error
        items[:] = [item for item in items if item.nodeid in self.entries]
        # Hidden checks go last, so that the others, and the fixtures that they share, run as a student's do.
        items.sort(key=lambda item: self.entries[item.nodeid].hidden)

    def aim(self, session: pytest.Session, work: Work | None, only: Collection[str] | None) -> None:
        """Have the collected `session` check `work`, on all criteria or on those in `only`."""
        self.current = work
        self.entries = {key: entry for key, entry in self.entries.items() if not only or entry.criterion in only}
        session.items = [item for item in session.items if item.nodeid in self.entries and work]

    def outcomes(self) -> list[Outcome]:
        """How each check ended, once the session has."""
        if self.error:
            raise self.error
        if self.current is None:
            return []
        tests = {test["nodeid"]: test for test in self.report.report["tests"]}
        outcomes = {key: _outcome(entry, tests.get(key, {})) for key, entry in self.entries.items()}
        for key, label in knock_on_effects(self.failures, loaded_from(self.current).binding):
            outcomes[key].fields["relies_on"] = label
        return list(outcomes.values())

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if type(excinfo.value) is KeyboardInterrupt:
            self.error = excinfo.value

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.error = excinfo.value
        return True

    @pytest.hookimpl(optionalhook=True)
    def pytest_json_runtest_metadata(self, item: pytest.Item, call: pytest.CallInfo[None]) -> dict[str, Any]:
        if call.excinfo is None or call.when == "teardown":
            return {}
        fault = self.fault_in(call.excinfo.value)
        if fault is None:
            return {"grader_error": self._blame(call.excinfo.value, item.path)}
        entry = self.entries[item.nodeid]
        if entry in self._described:  # one case is enough to show
            return {"credit": str(fault.credit), "fields": {}}
        self._described.add(entry)
        fields = self.describe(fault, call, entry.title)
        calls = calls_behind(fault, loaded_from(self.current).session) if self.current else ()
        if not entry.hidden and fields["status"] is not Status.BLOCKED and (blamed := culprit(calls, entry.title)):
            trace = [Finding(**frame) for frame in fields["trace"]]
            self.failures[item.nodeid] = Failure(blamed, entry.title, fields["cause"], trace, fields["unwritten"])
        return {"credit": str(fault.credit), "fields": fields, "calls": len(calls)}

    def _blame(self, error: BaseException, path: Path) -> str:
        """Describe an error that is not the student's, with the suite's line that caused it."""
        if isinstance(error, EvenhandError):
            return str(error)
        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            frames.append((error.filename, error.lineno))
        own = [(Path(name), line) for name, line in frames if Path(name).is_relative_to(self._assignment.folder)]
        file, line = own[-1] if own else (path, None)
        where = file.relative_to(self._assignment.course.folder).as_posix() + (f", line {line}" if line else "")
        return f"{where}: {type(error).__name__}: {error}"


def by_check(outcomes: Iterable[Outcome]) -> dict[CheckEntry, list[Outcome]]:
    """The outcomes of each check's cases."""
    cases: dict[CheckEntry, list[Outcome]] = {}
    for outcome in outcomes:
        cases.setdefault(outcome.entry, []).append(outcome)
    return cases


def _outcome(entry: CheckEntry, test: dict[str, Any]) -> Outcome:
    # The report calls an interrupted test "passed" too, so only a passed call stage counts.
    if test.get("call", {}).get("outcome") == "passed":
        return Outcome(entry, Fraction(1), {"status": Status.PASSED})
    metadata = test.get("metadata", {})
    if "credit" in metadata:
        return Outcome(entry, Fraction(metadata["credit"]), metadata["fields"], metadata.get("calls", 0))
    cause = metadata.get("grader_error", "It was skipped or interrupted.")
    return Outcome(entry, None, {"status": Status.GRADER_FAULT, "message": f"This check could not run. {cause}"})
