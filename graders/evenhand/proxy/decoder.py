"""The agent's answers, as values of the declared types. Any other type is a wrong answer, so no check trips on it."""

import re
from typing import TYPE_CHECKING, Any

from evenhand.proxy.call import Call
from evenhand.proxy.failures import place_of, unreadable_reply
from evenhand.proxy.fault import Fault
from evenhand.proxy.values import Constant, Described, Handle, HugeInteger, Option, Tuple
from evenhand.rubric.signature import Type

if TYPE_CHECKING:
    from evenhand.proxy.session import Session

NATIVE: dict[str, type] = {
    **dict.fromkeys(("int", "long", "short", "byte"), int),
    **dict.fromkeys(("double", "float"), float),
    **dict.fromkeys(("String", "char"), str),
    **dict.fromkeys(("List", "ArrayList", "LinkedList", "[]"), list),
    **dict.fromkeys(("Set", "HashSet", "TreeSet"), set),
    **dict.fromkeys(("Map", "HashMap", "TreeMap"), dict),
    "boolean": bool,
}
ANY_COLLECTION = ("Collection", "Iterable")
_DECIMAL = re.compile(r"-?\d+(\.\d*)?(E[-+]?\d+)?", re.ASCII)


class Decoder:
    def __init__(self, session: "Session", handle: type[Handle]) -> None:
        self._session = session
        self._binding = session.binding
        self._handle = handle

    def read(self, call: Call, declared: Type | None) -> Any:
        """What `call` gave."""
        try:
            return self._decode(call.value, declared, call)
        except (TypeError, LookupError, ValueError, RecursionError):
            raise unreadable_reply(call.label) from None

    def _decode(self, wire: Any, declared: Type | None, call: Call) -> Any:
        if declared is None:
            return self._value(wire, (), call)
        wanted = NATIVE.get(declared.unboxed)
        if type(wire) is wanted and wanted not in (list, dict):
            return wire
        if wire is not None and (option := self._option_for(wire, declared.name)) is not None:
            return option
        value = self._value(wire, declared.arguments or (), call)
        if isinstance(value, Tuple) and (wanted or declared.name in ANY_COLLECTION):
            value = list(value)
        if isinstance(value, Handle) and wanted is list:
            return self._session.result_of(Call({"op": "items", "on": {"ref": value._ref}}, call.label), declared)
        value = self._converted(value, wanted, call)
        if not self._fits(value, declared, wanted):
            raise self._wrong_type(value, declared, call)
        return value

    def _value(self, wire: Any, arguments: tuple[Type, ...], call: Call) -> Any:
        if type(wire) is dict and "ref" in wire:
            return self._handle(self._session, wire["ref"], wire["class"], is_new=call.request["op"] == "new")
        first, second, *_ = *arguments, None, None
        match wire:
            case {"list": list(items), "tuple": True}:
                return Tuple(self._decode(each, first, call) for each in items)
            case {"list": list(items)}:
                return [self._decode(each, first, call) for each in items]
            case {"set": list(items)}:
                return {hashable(self._decode(each, first, call)) for each in items}
            case {"map": list(pairs)}:
                return {hashable(self._decode(k, first, call)): self._decode(v, second, call) for k, v in pairs}
        return scalar(wire)

    def _option_for(self, wire: Any, name: str) -> Option | None:
        options = self._session.known.get(name)
        if options is None:
            return None
        if isinstance(wire, dict):
            identity = {key: wire.get(key) for key in ("static", "name")}
            return next((each for each in options if each.wire == identity), None)
        # Text stands for an enum's value only where the student's own types say so, or the rubric leaves it open.
        is_open = name in self._binding.rubric.choices or self._binding.language.features.static_types
        return next(
            (
                each
                for each in options
                if wire in (each.wire, each.value)
                or (is_open and str(wire).casefold() in map(str.casefold, each.spellings))
            ),
            None,
        )

    def _converted(self, value: Any, wanted: type | None, call: Call) -> Any:
        """A value that says the same as one of the wanted type, as that type."""
        if wanted is bool and isinstance(value, int) and value in (0, 1):
            return bool(value)
        if wanted is int and isinstance(value, float) and value.is_integer():
            return int(value)
        if wanted is set and isinstance(value, list) and len(items := set(map(hashable, value))) == len(value):
            return items  # a view of a map's keys arrives as a list
        if wanted in (int, float) and isinstance(value, str):
            # Students' named constants are their own, even where they should have been integers.
            return next((each for each in self._session.text_constants if each == value), value)
        if wanted is float and isinstance(value, Handle) and not self._binding.class_named(value._class_name):
            request = {"op": "str", "on": {"ref": value._ref}}
            text = self._session.ask(Call(request, call.label), recorded=False)["value"]
            return float(text) if _DECIMAL.fullmatch(text) else value  # a library's exact decimal
        return value

    def _fits(self, value: Any, declared: Type, wanted: type | None) -> bool:
        if value is None:
            return declared.nullable
        if declared.name in self._session.known:
            return isinstance(value, Option) and declared.name in self._binding.rubric.choices
        if bound := self._binding.classes.get(declared.name):
            if not isinstance(value, Handle):
                return False
            if value._owner is None and (bound.declared.kind == "interface" or bound.declared.abstract):
                value._owner = bound  # an object of a class with no name, or one that just has the right methods
            return value._is_a(bound)
        if wanted in (int, float):
            return isinstance(value, (int, wanted)) or any(value is each for each in self._session.text_constants)
        return wanted is None or isinstance(value, wanted)

    def _wrong_type(self, value: Any, declared: Type, call: Call) -> Fault:
        forgot = value is None and call.value is None
        return Fault(
            f"{call.label} did not return the kind of value that it should.",
            expected=Described(f"a value of type {declared}"),
            actual=Described(repr(value)) if type(value) is str else value,
            hint=self._binding.language.advice.no_return if forgot else None,
            place=place_of(call),
            cause=f"{call.label} returns another type",
            calls=self._session.calls[:],
        )


def scalar(wire: Any) -> Any:
    match wire:
        case None | int() | float() | str():
            return wire
        case {"static": str(owner), "name": str(name), "value": int(value)}:
            return Constant(value, {"static": owner, "name": name})
        case {"static": str(owner), "name": str(name)}:
            return Option(name, {"static": owner, "name": name})
        case {"int": str(digits)}:
            return HugeInteger(digits, 16)
        case {"float": str(text)}:
            return float(text)
    raise ValueError(wire)


def hashable(value: Any) -> Any:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(map(hashable, value)) if isinstance(value, list | tuple | dict) else value
