"""Runs one test under real pytest, inside the agent. It is built beside the submission, and never imported here.

BuiltTests, in languages/testing.py, explains what `run` gives.
"""

import builtins
import os
import sys
import traceback
import unittest
from collections.abc import Generator
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import pytest

_OPTIONS = (
    *("-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--import-mode=importlib", "--disable-plugin-autoload"),
    *("--capture=sys", "--tb=no", "-Wignore", "-pno:cacheprovider", "-pno:faulthandler", "-pno:doctest"),
    *("-pno:junitxml", "-pno:unraisableexception", "-pno:threadexception", "-pno:stepwise"),
)
_LONGEST_MESSAGE = 2000
_failures: list[BaseException] = []
_lacking: list[ImportError] = []  # raised in this case, which fails even if it catches them


class _Absent(type):
    """Stands for a name that a test file imports and the student lacks, so that only the tests that use it fail.

    It is a class of exceptions, since the file may also inherit from it or expect it.
    """

    origin: str

    def __call__(cls, *_: object, **__: object) -> NoReturn:
        name = next(ancestor.__name__ for ancestor in cls.__mro__ if "origin" in vars(ancestor))
        _lacking.append(ImportError(f"cannot import name '{name}' from '{cls.origin}'", name=name))
        raise _lacking[-1]

    def __getattr__(cls, name: str) -> NoReturn:
        if name.startswith(("_", "pytest")):  # pytest looks at every name in a test file
            raise AttributeError(name)
        cls()

    def __repr__(cls) -> str:
        return f"<{cls.__name__}, which is missing>"

    __getitem__ = __iter__ = __call__


class _Importer(Loader):
    """Gives the test files the student's modules, which only the agent's own `__import__` can find."""

    def __init__(self, test_files: list[str], students: list[str]) -> None:
        self._files = {str(Path(name).resolve()) for name in test_files}
        self._students = students
        self._import = builtins.__import__

    def __call__(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if not isinstance(globals, dict) or globals.get("__file__") not in self._files:
            return self._import(name, globals, locals, fromlist, level)
        try:
            return self._ours(name, fromlist, level)
        except ImportError:
            if name.partition(".")[0] in sys.stdlib_module_names:
                raise
        module = ModuleType(name)
        vars(module)["__getattr__"] = lambda wanted: self._member(name, wanted, module)
        if "*" in (fromlist or ()):
            for stem in self._students:
                vars(module).update({key: part for key, part in vars(self._ours(stem)).items() if key[0] != "_"})
        return module

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        """For `importlib.import_module` and `mock.patch`. Loading a module puts it in `sys.modules`."""
        if name in self._students:
            return ModuleSpec(name, self)
        return None

    def create_module(self, spec: Any) -> Any:
        return self._ours(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has run already."""

    def _ours(self, name: str, fromlist: Any = (), level: int = 0) -> Any:
        return self._import(name, globals(), None, fromlist, level)

    def _member(self, origin: str, name: str, stand_in: ModuleType) -> object:
        """As elsewhere in Evenhand, a class or a function counts in whichever file the student put it."""
        if name.startswith("__"):
            raise AttributeError(name)
        for stem in (origin, *self._students):
            try:
                return getattr(self._ours(stem, (name,)), name)
            except ImportError:
                continue
        if name in origin.split(".")[1:]:
            return stand_in
        return _Absent(name, (Exception,), {"origin": origin, "__test__": False})


class _Outcome:
    """The pytest plugin that counts the cases of one test, and keeps the first failure."""

    def __init__(self, path: str) -> None:
        self._path = Path(path).resolve()
        self._cases: dict[str, bool] = {}  # whether each has passed so far
        self._failure = ["", "", ""]

    def report(self) -> list[str]:
        return [str(sum(self._cases.values())), str(len(self._cases)), *self._failure]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, Any]:
        report = yield
        self._cases.setdefault(item.nodeid, True)
        # A mark or a decorator that skips is the instructor's choice, and must not cost the student.
        is_excused = hasattr(report, "wasxfail") or (report.skipped and _is_marked_to_skip(item))
        if _lacking and not is_excused:
            self.fail(item.nodeid, "", _lacking[0])
        elif not report.passed and not is_excused:
            error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
            self.fail(item.nodeid, "".join(item.name.partition("[")[1:]), error)
        return report

    def pytest_runtest_logstart(self) -> None:
        _lacking.clear()

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if isinstance(node, pytest.Collector):
            error = call.excinfo.value
            self.fail(node.nodeid, "", error.__cause__ or error if isinstance(error, node.CollectError) else error)

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, None, None]:
        try:
            yield
        except Exception as error:
            self.fail("conftest.py", "", error.__cause__ or error)
            raise

    def fail(self, case: str, label: str, error: BaseException) -> None:
        self._cases[case] = False
        if not _failures:
            _failures.append(error)
            frames = traceback.extract_tb(error.__traceback__)
            lines = [str(frame.lineno) for frame in frames if Path(frame.filename) == self._path]
            is_here = bool(frames) and Path(frames[-1].filename) == self._path
            is_pytests = all("_pytest" in frame.filename or "pluggy" in frame.filename for frame in frames)
            kind = self._kind_of(error, is_here, is_pytests=is_pytests and bool(frames))
            message = (
                f"There is no fixture {error.argname}." if isinstance(error, pytest.FixtureLookupError) else str(error)
            )
            message = ": ".join(filter(None, [label, message.strip() or "An assertion does not hold."]))
            self._failure = [kind, message[:_LONGEST_MESSAGE], "".join(lines[:1])]

    def _kind_of(self, error: BaseException, is_here: bool, *, is_pytests: bool) -> str:
        if isinstance(error, pytest.skip.Exception | unittest.SkipTest):
            return "skipped"
        if isinstance(error, AssertionError | pytest.fail.Exception):
            return "assertion"
        is_slip = is_here and type(error) is NameError and "import *" not in self._path.read_text("utf-8")
        return "suite" if is_slip or is_pytests or isinstance(error, pytest.FixtureLookupError) else "exception"


def _is_marked_to_skip(item: Any) -> bool:
    owners = getattr(item, "obj", None), getattr(item, "cls", None)
    is_decorated = any(getattr(owner, "__unittest_skip__", False) for owner in owners)
    # pytest adds this mark itself to a test with no cases, and the cases may come from the student's code.
    marks = (mark for mark in item.iter_markers() if "empty parameter set" not in mark.kwargs.get("reason", ""))
    return is_decorated or any(mark.name == "skip" or (mark.name == "skipif" and all(mark.args[:1])) for mark in marks)


def run(address: str, test_files: list[str], students: list[str]) -> list[str]:
    """The address is pytest's node id. `students` are the names of the student's modules."""
    _failures.clear()
    outcome, importer = _Outcome(address.partition("::")[0]), _Importer(test_files, students)
    before, original = set(sys.modules), builtins.__import__
    builtins.__import__ = importer
    sys.meta_path.append(importer)
    try:
        pytest.main([address, *_OPTIONS], plugins=[outcome])
    finally:
        builtins.__import__ = original
        sys.meta_path.remove(importer)
        ours = {name.removesuffix(".py").replace("/", ".") for name in test_files}
        for name in (ours | set(students)) - before:
            sys.modules.pop(name, None)
    return outcome.report()


def rethrow() -> None:
    raise _failures[0]
