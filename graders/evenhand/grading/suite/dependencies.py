"""The pytest plugin behind `depends_on`: a check is blocked where one that it depends on has failed."""

import inspect
from collections.abc import Callable, Generator
from dataclasses import replace
from fractions import Fraction

import pytest

from evenhand.proxy.fault import Fault

_Key = tuple[object, str, str]  # the work, and a check's file and name


class Dependencies:
    """Remembers each check's failure, and raises it again while a dependent check is set up."""

    def __init__(self) -> None:
        self._faults: dict[_Key, Fault] = {}

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "depends_on(check): a check that has to pass before this one is run")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            yield
            for marker in item.iter_markers("depends_on"):
                if fault := self._faults.get(_key(item, marker.args[0])):
                    raise replace(fault, credit=Fraction(0))
        except AssertionError as error:
            self._remember(item, error)
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            yield
        except (AssertionError, pytest.fail.Exception) as error:
            self._remember(item, error)
            raise

    def _remember(self, item: pytest.Item, error: BaseException) -> None:
        if isinstance(item, pytest.Function):
            title = (inspect.getdoc(item.function) or item.name).splitlines()[0]
            fault = error if isinstance(error, Fault) else Fault(f"This check waits on another: {title}", calls=())
            self._faults.setdefault(_key(item, item.function), fault)


def _key(item: pytest.Item, check: Callable[..., object]) -> _Key:
    """Plain pytest checks several submissions in one session, and may import a module of checks twice."""
    return getattr(item, "funcargs", {}).get("work"), inspect.getfile(check), check.__qualname__
