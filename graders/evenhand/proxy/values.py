"""The values that checks hold, beside Python's own."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Self

from evenhand.matching.binding import BoundClass
from evenhand.rubric.names import words

if TYPE_CHECKING:
    from evenhand.proxy.session import Session


class Handle:
    """An object that lives in the agent. Every name here begins with `_`, to leave the others to the rubric."""

    def __init__(self, session: "Session", ref: int, class_name: str, *, is_new: bool) -> None:
        self._session = session
        self._ref = ref
        self._class_name = class_name
        self._is_new = is_new  # the check made it, and so chose its class
        self._owner = session.class_of(class_name)
        self._life = session.agent.life

    def _is_a(self, bound: BoundClass) -> bool:
        binding, owner = self._session.binding, self._owner
        if owner is None or owner is bound:
            return owner is bound
        found = binding.class_named(self._class_name)
        if found and bound.found in binding.lineage(found):
            return True
        # Where a language has no `implements`, the rubric's word for it is enough.
        return not binding.language.features.interfaces and any(
            each.name == bound.name for each in owner.declared.implements
        )


class Option(str):
    """A value of the student's enum, or of a choice in whatever form the student takes it. It equals its name."""

    wire: Any
    spellings: tuple[str, ...]
    value: Any = None  # what it is at run time, where a constant stands in for an enum's value

    def __new__(cls, name: str, wire: Any, spellings: Sequence[str] = ()) -> Self:
        option = super().__new__(cls, name)
        option.wire, option.spellings = wire, tuple(dict.fromkeys(spellings or [name]))
        return option

    @property
    def text(self) -> str | None:
        """What the student's code is given, where that is text and no enum."""
        return self.wire if isinstance(self.wire, str) else None


class Constant(int):
    """The student's own named integer, which a reproduction shows by its name."""

    wire: Any

    def __new__(cls, value: int, wire: Any) -> Self:
        constant = super().__new__(cls, value)
        constant.wire = wire
        return constant


class HugeInteger(int):
    """An integer with more digits than Python will write, or than anybody would read."""

    def __repr__(self) -> str:
        return f"a {'negative ' if self < 0 else ''}number of about {int(math.log10(abs(self))) + 1:,} digits"


class Tuple(tuple[Any, ...]):
    """A tuple that came back where no type is declared. It equals a list of the same items too."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return tuple.__eq__(self, tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass(eq=False, slots=True)
class Snapshot:
    """An object's fields, read without running the student's code."""

    type: str  # the declared name where it has one; qualified for a library's class
    is_students: bool = False
    fields: dict[str, Any] = field(default_factory=dict, repr=False)  # by declared name where there is one

    _ref: int | None = field(default=None, repr=False)
    _static: frozenset[str] = field(default=frozenset(), repr=False)  # those of an object's fields that are its class's

    def is_of(self, instance: "Handle") -> bool:
        """Whether these are the fields of that very object."""
        return self._ref == instance._ref

    def __getitem__(self, name: str) -> Any:
        if name in self.fields:
            return self.fields[name]
        # Another spelling will do, but `RANKS` in the class is not the object's `ranks`, nor the reverse.
        alike = [key for key in self.fields if words(key) == words(name)]
        if self._ref is not None:
            alike = [key for key in alike if is_constant(key, self._static) == name.isupper()]
        return self.fields[min(alike, key=self._static.__contains__)] if alike else None


def is_constant(name: str, static: frozenset[str]) -> bool:
    """Not every static field is one: in Python, `next = None` in a class gives each object's field its first value."""
    return name in static and name.isupper()


@dataclass(eq=False)
class Described:
    """An expectation in words, where no one value is the right one."""

    words: str


def is_approximate(value: Any) -> bool:
    """Whether it comes from `pytest.approx`, whose classes are not public in every version."""
    return type(value).__name__.startswith("Approx")


def in_words(approximate: Any, show: Callable[[Any], str]) -> str:
    """pytest's own text for 2.5 is "2.5 ± 2.5e-06"."""
    if approximate.abs and not approximate.rel:
        margin = Decimal(str(approximate.abs))
        return f"{show(_rounded(approximate.expected, 1 - margin.adjusted()))}, give or take {margin:f}"
    return f"about {show(_rounded(approximate.expected, None))}"


def _rounded(value: Any, decimals: int | None) -> Any:
    """Without the digits that mean nothing, as in 0.30000000000000004."""
    match value:
        case float():
            return float(f"{value:.10g}") if decimals is None else round(value, decimals)
        case list() | tuple():
            return [_rounded(each, decimals) for each in value]
        case dict():
            return {key: _rounded(each, decimals) for key, each in value.items()}
    return value
