"""The functions and readers that a check has passed to the student's code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evenhand.proxy.client.function_source import source_of
from evenhand.proxy.protocol import Callback
from evenhand.rubric.signature import Type


@dataclass(frozen=True)
class Function:
    """A function of the check's, with the type that the rubric declares for it."""

    run: Callable[..., Any]
    declared: Type | None
    sent: Callback


class Loans:
    """Numbers what a check lends, so that the student's code gets the same object each time. They last for one life."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[int, str, Type | None], int] = {}
        self._lent: list[object] = []  # held, so that no other object takes an id
        self._functions: dict[int, Function] = {}

    def __bool__(self) -> bool:
        return bool(self._functions)

    def clear(self) -> None:
        self._numbers, self._lent, self._functions = {}, [], {}

    def number_of(self, value: object, declared: Type | None = None) -> int:
        key = id(value), "", declared
        if callable(value) and (holder := getattr(value, "__self__", None)) is not None:
            key = id(holder), getattr(value, "__name__", ""), declared  # `seen.append` is a new object each time
        if key not in self._numbers:
            self._lent.append(value)
            self._numbers[key] = len(self._lent)
        return self._numbers[key]

    def lend(self, run: Callable[..., Any], declared: Type | None) -> Callback:
        number = self.number_of(run, declared)
        if number not in self._functions:
            self._functions[number] = Function(run, declared, Callback(number, source_of(run)))
        return self._functions[number].sent

    def function(self, number: int) -> Function | None:
        return self._functions.get(number)
