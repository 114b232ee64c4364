"""The values that checks hold, beside Python's own."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from evenhand.matching.binding import Binding, BoundClass
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Ref, Static, Value, value_json
from evenhand.rubric.signature import Type


@dataclass(eq=False, slots=True)
class Remote:
    """What the grader knows of an object that lives in the agent."""

    ref: Ref
    life: int  # the agent's, when the object was made
    is_new: bool  # the check made it, and so chose its class
    owner: BoundClass | None  # its declared class
    binding: Binding
    origin: str = ""  # the label of the call that gave it
    declared: Type | None = None  # the type that it came back as

    def is_a(self, bound: BoundClass) -> bool:
        """Whether it is of this declared class, or of a subclass."""
        binding, owner = self.binding, self.owner
        if owner is None or owner is bound:
            return owner is bound
        found = binding.class_named(self.ref.class_name)
        if found and bound.found in binding.lineage(found):
            return True
        # Where a language has no `implements`, the rubric's word for it is enough.
        return not binding.language.features.interfaces and any(
            interface.name == bound.name for interface in owner.declared.implements
        )


class Handle:
    """A check's hold on a remote object. Its own attributes begin with `_`, to leave all other names to the rubric."""

    def __init__(self, remote: Remote) -> None:
        self._remote = remote


def remote_of(handle: Handle) -> Remote:
    """The object that a handle stands for."""
    return handle._remote


class Option(str):
    """A value of the student's enum, or of a choice in whatever form the student takes it. It equals its name."""

    sent: Static | str  # what the agent is given for it
    spellings: tuple[str, ...]
    value: Value = None  # what it is at run time, where a constant stands in for an enum's value

    def __new__(cls, name: str, wire: Static | str, spellings: Sequence[str] = ()) -> Self:
        option = super().__new__(cls, name)
        option.sent, option.spellings = wire, tuple(dict.fromkeys(spellings or [name]))
        return option

    @property
    def text(self) -> str | None:
        """What the student's code is given, where that is text and no enum."""
        return self.sent if isinstance(self.sent, str) else None

    @property
    def wire(self) -> Any:
        """What the agent is given for it, in the form of JSON."""
        return value_json(self.sent)


class Constant(int):
    """The student's own named integer, which a reproduction shows by its name."""

    sent: Static

    def __new__(cls, value: int, sent: Static) -> Self:
        constant = super().__new__(cls, value)
        constant.sent = sent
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


class Bytes(bytes):
    """Bytes that came back. They equal a list of their values too, with or without Java's signs."""

    __hash__ = bytes.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list):
            return other in (list(self), memoryview(self).cast("b").tolist())
        return bytes.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class ByteArray(list[int]):
    """A declared `byte[]` that came back: a list, with Java's signs. It equals the same `bytes` too."""

    def __eq__(self, other: object) -> bool:
        return bytes(self) == other if isinstance(other, bytes | bytearray) else list.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bytes__(self) -> bytes:
        return bytes(item & 0xFF for item in self)


def _with_floats(name: str) -> Callable[[Decimal, Any], Any]:
    method = getattr(Decimal, name)
    return lambda self, other: method(self, Decimal(repr(other)) if type(other) is float else other)


class ExactDecimal(Decimal):
    """A decimal that came back. Beside it, a float means what it looks like: it equals 0.1, and suits `approx`."""

    __slots__ = ()
    __hash__ = Decimal.__hash__
    __eq__, __ne__ = _with_floats("__eq__"), _with_floats("__ne__")
    __add__, __radd__ = _with_floats("__add__"), _with_floats("__radd__")
    __sub__, __rsub__ = _with_floats("__sub__"), _with_floats("__rsub__")
    __mul__, __rmul__ = _with_floats("__mul__"), _with_floats("__rmul__")


@dataclass(frozen=True)
class Maybe:
    """A declared `Optional`, where the student's language gives a value or None."""

    value: Any

    def isPresent(self) -> bool:
        return self.value is not None

    def isEmpty(self) -> bool:
        return self.value is None

    def orElse(self, other: Any) -> Any:
        return other if self.value is None else self.value

    def get(self) -> Any:
        if self.value is None:
            raise Fault("No value came back, where there should be one.")
        return self.value

    orElseThrow = get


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
            return [_rounded(item, decimals) for item in value]
        case dict():
            return {key: _rounded(item, decimals) for key, item in value.items()}
    return value
