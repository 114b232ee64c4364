"""The agent's answers, as values of the declared types. Any other type is a wrong answer, so no check trips on it."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from evenhand.matching.binding import Binding
from evenhand.proxy.call import Call
from evenhand.proxy.codec.library_types import ITERATORS, VALUES, argument_of, is_bytes, shape_of
from evenhand.proxy.codec.tagged import untagged
from evenhand.proxy.codec.values import (
    ByteArray,
    Constant,
    Described,
    ExactDecimal,
    Handle,
    HugeInteger,
    Maybe,
    Option,
    Remote,
    Tuple,
    remote_of,
)
from evenhand.proxy.failures import place_of, unreadable_reply
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Hexadecimal, Items, Iterate, New, NonFinite, Pairs, Ref, Static, Tagged, Value
from evenhand.proxy.recorder import Recorder
from evenhand.rubric.signature import Type

NATIVE: dict[str, type] = {
    **dict.fromkeys(("int", "long", "short", "byte", "BigInteger"), int),
    **dict.fromkeys(("double", "float"), float),
    **dict.fromkeys(("String", "char"), str),
    **dict.fromkeys(("List", "ArrayList", "LinkedList", "[]"), list),
    **dict.fromkeys(("Set", "HashSet", "TreeSet"), set),
    **dict.fromkeys(("Map", "HashMap", "TreeMap"), dict),
    "boolean": bool,
}
ANY_COLLECTION = ("Collection", "Iterable")


class Decoder:
    """Reads the values of one submission's calls. `handle` makes what a check holds for an object."""

    def __init__(self, binding: Binding, recorder: Recorder, handle: Callable[[Remote], Handle]) -> None:
        self._binding = binding
        self._recorder = recorder
        self._handle = handle
        self._class_of = cache(binding.bound_class_of)
        self.options: dict[str, list[Option]] = {}  # of each enum and choice
        self.text_constants: list[Option] = []  # the student's named constants that are text

    def read(self, call: Call, declared: Type | None) -> Any:
        """What `call` gave."""
        try:
            return self._decode(call.value, declared, call)
        except (TypeError, LookupError, ValueError, ArithmeticError, RecursionError):
            raise unreadable_reply(call.label) from None

    def _decode(self, wire: Value, declared: Type | None, call: Call) -> Any:
        if declared is None:
            return self._value(wire, (), call)
        wanted = NATIVE.get(declared.unboxed)
        if type(wire) is wanted:
            return wire
        if declared.name == "Optional" and not self._binding.language.features.static_types:
            return Maybe(None if wire is None else self._decode(wire, argument_of(declared), call))
        if wire is not None and (option := self._option_for(wire, declared.name)) is not None:
            return option
        value = self._value(wire, declared.arguments or (), call)
        if isinstance(value, Handle):
            remote_of(value).declared = declared
        if is_bytes(declared) and isinstance(value, bytes | list):
            return ByteArray(memoryview(value).cast("b") if isinstance(value, bytes) else value)
        if isinstance(value, Tuple) and (wanted or declared.name in ANY_COLLECTION):
            value = list(value)
        if isinstance(value, Handle) and wanted is list:
            items = Call(Iterate(on=remote_of(value).ref), call.label)
            self._recorder.ask(items)
            return self.read(items, declared)
        value = self._converted(value, wanted or self._library_class(declared))
        if not self.fits(value, declared):
            raise self._wrong_type(value, declared, call, is_item=wire is not call.value)
        return value

    def _value(self, wire: Value, arguments: tuple[Type, ...], call: Call) -> Any:
        if type(wire) is Ref:
            life, is_new = self._recorder.agent.life, isinstance(call.request, New)
            owner = self._class_of(wire.class_name)
            return self._handle(Remote(wire, life, is_new, owner, self._binding, call.origin or call.label))
        first, second, *_ = *arguments, None, None
        match wire:
            case Items("tuple", items):
                return Tuple(self._decode(item, None if second else first, call) for item in items)
            case Items("set", items):
                return {hashable(self._decode(item, first, call)) for item in items}
            case Items(_, items):
                return [self._decode(item, first, call) for item in items]
            case Pairs(pairs):
                return {hashable(self._decode(k, first, call)): self._decode(v, second, call) for k, v in pairs}
        return scalar(wire)

    def _option_for(self, wire: Value, name: str) -> Option | None:
        options = self.options.get(name)
        if options is None:
            return None
        if not isinstance(wire, int | float | str):
            return next((option for option in options if option.sent == wire), None)
        # Text stands for an enum's value only where the student's own types say so, or the rubric leaves it open.
        is_open = name in self._binding.rubric.choices or self._binding.language.features.static_types
        return next(
            (
                option
                for option in options
                if wire in (option.sent, option.value)
                or (is_open and str(wire).casefold() in map(str.casefold, option.spellings))
            ),
            None,
        )

    def _converted(self, value: Any, wanted: type | None) -> Any:
        """A value that says the same as one of the wanted type, as that type."""
        if wanted is bool and isinstance(value, int) and value in (0, 1):
            return bool(value)
        if wanted is int and isinstance(value, float | Decimal | Fraction) and float(value).is_integer():
            return int(value) if int(value) == value else value
        if wanted is float and isinstance(value, Decimal | Fraction):
            return float(value)
        if wanted is Decimal and type(value) in (int, float):
            return ExactDecimal(repr(value))
        if wanted is set and isinstance(value, list) and len(items := set(map(hashable, value))) == len(value):
            return items  # a view of a map's keys arrives as a list
        if wanted in (int, float) and isinstance(value, str):
            # Students' named constants are their own, even where they should have been integers.
            return next((constant for constant in self.text_constants if constant == value), value)
        return value

    def _library_class(self, declared: Type) -> type | None:
        """A rubric may well declare a `Date` of its own."""
        return None if declared.name in self._binding.classes else VALUES.get(declared.name)

    def fits(self, value: Any, declared: Type) -> bool:
        """Whether a value, as a check holds it, is of the declared type."""
        wanted = NATIVE.get(declared.unboxed) or self._library_class(declared)
        if value is None:
            return declared.nullable
        if declared.name in self.options:
            return isinstance(value, Option) and declared.name in self._binding.rubric.choices
        if bound := self._binding.classes.get(declared.name):
            if not isinstance(value, Handle):
                return False
            remote = remote_of(value)
            if remote.owner is None and (bound.declared.kind == "interface" or bound.declared.abstract):
                remote.owner = bound  # an object of a class with no name, or one that just has the right methods
            return remote.is_a(bound)
        if declared.name in ITERATORS or shape_of(declared):
            return callable(value)  # as every proxy is
        if wanted is float and isinstance(value, int):
            return value.bit_length() < 1024  # no float holds more, and `approx` would overflow
        if wanted in (int, float):
            return isinstance(value, (int, wanted)) or any(value is constant for constant in self.text_constants)
        return wanted is None or isinstance(value, wanted)

    def _wrong_type(self, value: Any, declared: Type, call: Call, *, is_item: bool) -> Fault:
        forgot = value is None and call.value is None
        what = "did not return the kind of value that it should"
        if is_item:  # the values that are shown are then the item's
            what = "gave a collection with the wrong kind of item in it"
        return Fault(
            f"{call.label} {what}.",
            expected=Described(f"a value of type {declared}"),
            actual=Described(repr(value)) if type(value) is str else value,
            hint=self._binding.language.advice.no_return if forgot else None,
            place=place_of(call),
            cause=f"{call.label} returns another type",
            calls=self._recorder.calls[:],
        )


def scalar(wire: Value) -> Any:
    """A value that is neither an object nor a collection, as a check holds it."""
    match wire:
        case None | int() | float() | str():
            return wire
        case Static(value=int(number)):
            return Constant(number, wire)
        case Static():
            return Option(wire.name, wire)
        case Hexadecimal(digits):
            return HugeInteger(digits, 16)
        case NonFinite(text):
            return float(text)
        case Tagged():
            return untagged(wire)
    raise ValueError(wire)


def hashable(value: Any) -> Any:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(map(hashable, value)) if isinstance(value, list | tuple | dict) else value
