"""Starts pytest inside this process, apart from the user's settings and from other suites."""

import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

import pytest
from pytest_jsonreport import plugin as json_report

from evenhand.grading.suite.outcomes import GradingPlugin
from evenhand.rubric.course import Assignment
from evenhand.storage import cache_folder

_ONE_AT_A_TIME = threading.Lock()  # pytest keeps its state in the process
# Every session searches every plugin for fixtures, which adds up.
_UNUSED_PLUGINS = """
    cacheprovider debugging doctest faulthandler junitxml logging pastebin reports setuponly setupplan
    stepwise subtests terminalprogress threadexception unittest unraisableexception
"""


def run_pytest(
    assignment: Assignment, grading: GradingPlugin, after_collection: Callable[[pytest.Session], None]
) -> int:
    course = str(assignment.course.folder)
    arguments = [
        *(str(assignment.folder), "-c", os.devnull, "--rootdir", course, "--confcutdir", str(assignment.folder)),
        *("--import-mode=importlib", "--disable-plugin-autoload", "--tb=no", "--capture=no", "-qq"),
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
        *("--json-report-file=none", "-W", "ignore", "-o", "console_output_style=classic"),
        *("--json-report-omit", "collectors", "log", "traceback", "streams", "warnings", "keywords"),
    ]
    return pytest.main(arguments, plugins=[json_report, grading.report, grading, _AfterCollection(after_collection)])


class _AfterCollection:
    """The plugin that makes one call, between collecting the tests and running them."""

    def __init__(self, call: Callable[[pytest.Session], None]) -> None:
        self._calls = [call]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        if self._calls:
            self._calls.pop()(session)


@contextmanager
def isolated(folder: Path, modules: dict[str, ModuleType]) -> Iterator[io.StringIO]:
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
