"""A run of real pytest over an assignment's suite, read back through pytest-json-report.

To grade many submissions, `keep_collected` collects the suite once and leaves pytest waiting. Each fork can then
run that suite once, exactly as it was before any student's work was seen.
"""

import io
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from pytest_jsonreport import plugin as json_report

from evenhand.errors import EvenhandError, RubricError
from evenhand.forks import CAN_FORK
from evenhand.grading.feedback.blame import Failure, culprit, knock_on_effects
from evenhand.grading.feedback.description import calls_behind
from evenhand.grading.suite.checklist import CheckEntry, list_checks
from evenhand.grading.suite.pytest_plugin import SuitePlugin
from evenhand.grading.work import Work, loaded_from
from evenhand.result import Finding, Status
from evenhand.rubric.course import Assignment, files_under
from evenhand.storage import cache_folder

_ONE_AT_A_TIME = threading.Lock()  # pytest keeps its state in the process
# Every session searches every plugin for fixtures, which adds up.
_UNUSED_PLUGINS = """
    cacheprovider debugging doctest faulthandler junitxml logging pastebin reports setuponly setupplan
    stepwise subtests terminalprogress threadexception unittest unraisableexception
"""


@dataclass(frozen=True)
class Outcome:
    """How one test, or one case of a parametrised test, ended."""

    entry: CheckEntry
    credit: Fraction | None  # None after a grader error
    fields: dict[str, Any]  # of its `Check`


class _Grading(SuitePlugin):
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
        return {"credit": str(fault.credit), "fields": fields}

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


def validate_suite(assignment: Assignment) -> None:
    """Raise RubricError if the rubric and its suite do not fit together."""
    run_suite(assignment, None)


def run_suite(assignment: Assignment, work: Work | None, only: Collection[str] | None = None) -> list[Outcome]:
    """Run every check, or those of the criteria in `only`. Every run has a suite that no other run has touched."""
    if _waiting and _waiting[0].assignment == assignment and _waiting[0].owner != os.getpid():
        return _waiting.pop().run(work, only)
    grading = _Grading(assignment)
    with _isolated(assignment.folder, {}) as said:
        code = _run_pytest(assignment, grading, lambda session: grading.aim(session, work, only))
    if grading.report.report is None and not grading.error:
        raise RubricError(f"pytest could not run the suite in {assignment.folder} ({code!r}). {said.getvalue()[-500:]}")
    return grading.outcomes()


def keep_collected(assignment: Assignment, body: Callable[[], None]) -> None:
    """Call `body` with the suite collected, for forks to run. Where that cannot be done, just call it."""
    grading, threads, seed = _Grading(assignment), threading.active_count(), random.getstate()
    stamps = _stamps(assignment)
    modules: dict[str, ModuleType] = {}
    endings: list[BaseException | None] = []  # of `body`, which pytest must not take for its own

    def wait(session: pytest.Session) -> None:
        isolation.close()
        if not grading.error and threading.active_count() <= threads:  # a fork would lack a suite's threads
            own_seed = None if random.getstate() == seed else random.getstate()
            _waiting.append(_Collected(assignment, stamps, grading, session, modules, own_seed, os.getpid()))
            try:
                body()
                endings.append(None)
            except BaseException as error:
                endings.append(error)
            _waiting.clear()
        grading.aim(session, None, None)

    if CAN_FORK:
        with ExitStack() as isolation:
            isolation.enter_context(_isolated(assignment.folder, modules))
            _run_pytest(assignment, grading, wait)
    if isinstance(grading.error, KeyboardInterrupt):
        raise grading.error
    if not endings:
        body()  # if the suite is broken, each run will say how
    elif endings[0]:
        raise endings[0]


def is_collected(assignment: Assignment) -> bool:
    """Whether a fork of this process would find this suite collected, and no file of it has been edited since."""
    return any(suite.assignment == assignment and suite.stamps == _stamps(assignment) for suite in _waiting)


def _stamps(assignment: Assignment) -> dict[str, int]:
    """When each file of the course's `rubric/` was changed. Assignments may share helpers there."""
    return {name: path.stat().st_mtime_ns for name, path in files_under(assignment.folder.parent).items()}


@dataclass(frozen=True)
class _Collected:
    """A pytest session that has collected a suite, and waits to run it."""

    assignment: Assignment
    stamps: dict[str, int]
    grading: _Grading
    session: pytest.Session
    modules: dict[str, ModuleType]
    seed: Any  # the state of `random`, if the suite set it on loading
    owner: int  # the process that collected it, and must never run it

    def run(self, work: Work | None, only: Collection[str] | None) -> list[Outcome]:
        session = self.session
        self.grading.aim(session, work, only)
        if self.seed:
            random.setstate(self.seed)  # a fork is seeded afresh
        with _isolated(self.assignment.folder, self.modules), ExitStack() as stack:
            stack.callback(self.grading.pytest_unconfigure)
            with suppress(pytest.exit.Exception, session.Failed, session.Interrupted):
                session.config.hook.pytest_runtestloop(session=session)
            session.config.hook.pytest_sessionfinish(session=session, exitstatus=pytest.ExitCode.OK)
        return self.grading.outcomes()


_waiting: list[_Collected] = []  # at most one


class _AfterCollection:
    """The plugin that makes one call, between collecting the tests and running them."""

    def __init__(self, call: Callable[[pytest.Session], None]) -> None:
        self._calls = [call]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        if self._calls:
            self._calls.pop()(session)


def _run_pytest(assignment: Assignment, grading: _Grading, after_collection: Callable[[pytest.Session], None]) -> int:
    course = str(assignment.course.folder)
    arguments = [
        *(str(assignment.folder), "-c", os.devnull, "--rootdir", course, "--confcutdir", str(assignment.folder)),
        *("--import-mode=importlib", "--disable-plugin-autoload", "--tb=no", "--capture=no", "-qq"),
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
        *("--json-report-file=none", "-W", "ignore"),
        *("--json-report-omit", "collectors", "log", "traceback", "streams", "warnings", "keywords"),
    ]
    return pytest.main(arguments, plugins=[json_report, grading.report, grading, _AfterCollection(after_collection)])


def _outcome(entry: CheckEntry, test: dict[str, Any]) -> Outcome:
    # The report calls an interrupted test "passed" too, so only a passed call stage counts.
    if test.get("call", {}).get("outcome") == "passed":
        return Outcome(entry, Fraction(1), {"status": Status.PASSED})
    metadata = test.get("metadata", {})
    if "credit" in metadata:
        return Outcome(entry, Fraction(metadata["credit"]), metadata["fields"])
    cause = metadata.get("grader_error", "It was skipped or interrupted.")
    return Outcome(entry, None, {"status": Status.GRADER_FAULT, "message": f"This check could not run. {cause}"})


@contextmanager
def _isolated(folder: Path, modules: dict[str, ModuleType]) -> Iterator[io.StringIO]:
    """Ignore the user's pytest settings, and catch what is printed.

    The suite's `modules` are loaded only inside the block, since another suite may have the same module names.
    """
    with _ONE_AT_A_TIME, redirect_stdout(io.StringIO()) as said, _own_settings():
        before = set(sys.modules)
        sys.modules.update(modules)
        try:
            yield said
        finally:
            for name in set(sys.modules) - before:
                module = vars(sys.modules[name]) if hasattr(sys.modules[name], "__dict__") else {}
                if name.partition(".")[0] == "rubric" or str(module.get("__file__")).startswith(str(folder)):
                    modules[name] = sys.modules.pop(name)


@contextmanager
def _own_settings() -> Iterator[None]:
    settings = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    # The compiled suite goes to our cache: a course may be read-only, and pytest's rewriting is slow.
    bytecode = sys.dont_write_bytecode, sys.pycache_prefix
    sys.dont_write_bytecode, sys.pycache_prefix = False, str(cache_folder() / "suites")
    try:
        yield
    finally:
        sys.dont_write_bytecode, sys.pycache_prefix = bytecode
        os.environ.update(settings)
