"""The pytest plugin behind every suite: the `work` fixture, the stock checks, and fresh state for each check."""

import re
import sys
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import pytest

from evenhand.grading.feedback.assertions import Comparison, FailedAssert
from evenhand.grading.feedback.description import Feedback, fault_of_assertion
from evenhand.grading.stock import as_test
from evenhand.grading.suite.dependencies import Dependencies
from evenhand.grading.suite.existing_tests import ExistingFile, ExistingTest, ExistingTestRunner, existing_tests
from evenhand.grading.work import Work, loaded_from
from evenhand.languages import SUFFIXES
from evenhand.proxy.fault import UNSET, Fault
from evenhand.rubric.course import HIDDEN, RUBRIC_FILE, Assignment

_PLUGIN: "pytest.StashKey[SuitePlugin]" = pytest.StashKey()


class StockChecks(pytest.Module):
    """`rubric.toml`, collected as if it were a module with a test for each stock check."""

    assignment: Assignment

    def _getobj(self) -> ModuleType:
        module = ModuleType(f"{self.assignment.name}_stock")
        for criterion in self.assignment.rubric.criteria.values():
            for stock in criterion.stock:
                name = f"test_{criterion.id}_{stock.name}"
                if not stock.runs_tests:
                    _add(module, name, pytest.mark.criterion(criterion.id, stock=stock.name)(as_test(stock)))
                for test in existing_tests(self.assignment, criterion, stock) if stock.runs_tests else ():
                    mark = pytest.mark.criterion(criterion.id, stock=stock.name, existing=test)
                    _add(module, f"{name}_{test.listed.name}", mark(self._as_test(test)))
        return module

    def _as_test(self, test: ExistingTest) -> Callable[[Work], None]:
        def check(work: Work) -> None:
            self.config.stash[_PLUGIN].runner_for(test.file, work).check(test.listed)

        return check


def _add(module: ModuleType, name: str, function: object) -> None:
    name = re.sub(r"\W", "_", name)
    while hasattr(module, name):
        name += "_"
    setattr(module, name, function)


@pytest.fixture(scope="session")
def work(request: pytest.FixtureRequest) -> Iterator[Work]:
    """The submission. Each class, enum and choice that the rubric declares is an attribute of it."""
    yield from request.config.stash[_PLUGIN].provide_work(request)


class SuitePlugin:
    """The base of the plugins for grading and for plain pytest."""

    def __init__(self) -> None:
        self.current: Work | None = None
        self._comparisons: list[Comparison] = []  # of the latest `assert` that failed
        self._feedback = cache(Feedback)
        self._runner: ExistingTestRunner | None = None

    def runner_for(self, file: ExistingFile, work: Work) -> ExistingTestRunner:
        """One runs at a time, and lasts while the tests are of its file and its submission."""
        if self._runner is None or (self._runner.file, self._runner.loaded) != (file, loaded_from(work)):
            self.pytest_unconfigure()
            self._runner = ExistingTestRunner(file, loaded_from(work))
        return self._runner

    def pytest_unconfigure(self) -> None:
        if self._runner:
            self._runner.close()

    def assignment_in(self, folder: Path) -> Assignment:
        return Assignment(folder)

    def provide_work(self, request: pytest.FixtureRequest) -> Iterator[Work]:
        assert self.current
        yield self.current

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[_PLUGIN] = self
        config.pluginmanager.register(sys.modules[__name__])  # for the fixture
        config.pluginmanager.register(Dependencies())
        config.addinivalue_line("markers", "criterion(id): the criterion of rubric.toml that a check serves")

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        home = collection_path.parents[1] if collection_path.parent.name == HIDDEN else collection_path.parent
        names = (*SUFFIXES, "data") if home == collection_path.parent else SUFFIXES
        is_supplied = collection_path.name in names and (home / RUBRIC_FILE).is_file()
        return is_supplied or None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
        if file_path.name != RUBRIC_FILE:
            return None
        checks = StockChecks.from_parent(parent, path=file_path)
        checks.assignment = self.assignment_in(file_path.parent)
        return checks

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._reset()
        if self.current:
            hidden = loaded_from(self.current).submission.assignment.folder / HIDDEN
            loaded_from(self.current).programs.may_be_shown = not item.path.is_relative_to(hidden)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        with loaded_from(self.current).session.callbacks.owning_up() if self.current else nullcontext():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Generator[None, Any, Any]:
        value = yield
        if fixturedef.scope != "function":
            self._reset()  # a shared fixture may keep what it learnt, but nothing that it made
        return value

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()) if self._is_in_suite(frame))
        if frame := next(frames, None):
            made = Comparison(op, left, right, frame, frame.f_lineno, frame.f_lasti)
            # A check may catch a failed `assert`, even in a loop, and go on.
            earlier = [old for old in self._comparisons if old.frame is frame and old.instruction < made.instruction]
            self._comparisons = [*earlier, made]

    def fault_in(self, error: BaseException) -> Fault | None:
        """The student's fault behind `error`, or None if it is not the student's."""
        if isinstance(error, Fault):
            return error
        if not self.current or not isinstance(error, AssertionError | pytest.fail.Exception):
            return None
        session = loaded_from(self.current).session
        if isinstance(error, pytest.fail.Exception):
            return fault_of_assertion(error, (UNSET, UNSET), session)
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        if not self._is_in_suite(frame):  # an `assert` of ours, or of a library's, says nothing about the student
            return None
        return fault_of_assertion(error, FailedAssert(frame, line, self._comparisons, session).values(), session)

    def describe(
        self, fault: Fault, call: pytest.CallInfo[None], title: str = "", *, replay: bool = True
    ) -> dict[str, Any]:
        assert self.current
        return self._feedback(loaded_from(self.current).session).describe(
            fault, title, blocked=call.when == "setup", replay=replay
        )

    def _is_in_suite(self, frame: FrameType) -> bool:
        """Whether it runs a file of the course's `rubric/`, where assignments may share helpers."""
        file = frame.f_globals.get("__file__")
        if self.current is None or file is None:
            return False
        suites = loaded_from(self.current).submission.assignment.folder.parent
        return Path(file).is_relative_to(suites) or Path(file).resolve().is_relative_to(suites.resolve())

    def _reset(self) -> None:
        self._comparisons = []
        if self.current:
            loaded_from(self.current).session.reset()
