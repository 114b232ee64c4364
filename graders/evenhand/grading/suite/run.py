"""Runs an assignment's suite with real pytest.

To grade many submissions, `keep_collected` collects the suite once and leaves pytest waiting. Each fork can then
run that suite once, exactly as it was before any student's work was seen.
"""

import os
import random
import threading
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import pytest

from evenhand.errors import RubricError
from evenhand.forks import CAN_FORK
from evenhand.grading.suite.outcomes import GradingPlugin, Outcome
from evenhand.grading.suite.session import isolated, run_pytest
from evenhand.grading.work import Work
from evenhand.rubric.course import Assignment, files_under


def validate_suite(assignment: Assignment) -> None:
    """Raise RubricError if the rubric and its suite do not fit together."""
    run_suite(assignment, None)


def run_suite(assignment: Assignment, work: Work | None, only: Collection[str] | None = None) -> list[Outcome]:
    """Run every check, or those of the criteria in `only`. Every run has a suite that no other run has touched."""
    if _waiting and _waiting[0].assignment == assignment and _waiting[0].owner != os.getpid():
        return _waiting.pop().run(work, only)
    grading = GradingPlugin(assignment)
    with isolated(assignment.folder, {}) as said:
        code = run_pytest(assignment, grading, lambda session: grading.aim(session, work, only))
    if grading.report.report is None and not grading.error:
        raise RubricError(f"pytest could not run the suite in {assignment.folder} ({code!r}). {said.getvalue()[-500:]}")
    return grading.outcomes()


def keep_collected(assignment: Assignment, body: Callable[[], None]) -> None:
    """Call `body` with the suite collected, for forks to run. Where that cannot be done, just call it."""
    grading, threads, seed = GradingPlugin(assignment), threading.active_count(), random.getstate()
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
            isolation.enter_context(isolated(assignment.folder, modules))
            run_pytest(assignment, grading, wait)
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
    grading: GradingPlugin
    session: pytest.Session
    modules: dict[str, ModuleType]
    seed: Any  # the state of `random`, if the suite set it on loading
    owner: int  # the process that collected it, and must never run it

    def run(self, work: Work | None, only: Collection[str] | None) -> list[Outcome]:
        session = self.session
        self.grading.aim(session, work, only)
        if self.seed:
            random.setstate(self.seed)  # a fork is seeded afresh
        with isolated(self.assignment.folder, self.modules), ExitStack() as stack:
            stack.callback(self.grading.pytest_unconfigure)
            with suppress(pytest.exit.Exception, session.Failed, session.Interrupted):
                session.config.hook.pytest_runtestloop(session=session)
            session.config.hook.pytest_sessionfinish(session=session, exitstatus=pytest.ExitCode.OK)
        return self.grading.outcomes()


_waiting: list[_Collected] = []  # at most one
