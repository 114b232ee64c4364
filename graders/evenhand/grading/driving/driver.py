"""Turns a check's calls into requests, and the answers into values of the declared types."""

import math
from collections.abc import Sequence
from typing import Any

from evenhand.grading.driving.agent import Agent
from evenhand.grading.driving.failures import does_not_compile, place_of, unreadable_reply
from evenhand.grading.driving.record import Call
from evenhand.grading.driving.values import Constant, Described, Option, Snapshot
from evenhand.grading.fault import Fault
from evenhand.grading.matching.binding import Binding, BoundClass
from evenhand.grading.matching.members import BoundMember
from evenhand.languages.outline import Class, Member, Parameter
from evenhand.result import Finding, Status
from evenhand.rubric.signature import Type


class Handle:
    """An object that lives in the agent."""

    def __init__(self, driver: "Driver", ref: int, class_name: str) -> None:
        self._driver = driver
        self._ref = ref
        self._class_name = class_name
        self._life = driver.agent.life


class Driver:
    def __init__(self, binding: Binding, agent: Agent, handle: type[Handle]) -> None:
        self.binding = binding
        self.agent = agent
        self.calls: list[Call] = []  # in this check
        self.focus: Call | None = None  # the run of a program that the check is reading
        self.known: dict[str, list[Option]] = {}  # the options of each enum and choice
        self.handle = handle

    def reset(self) -> None:
        self.agent.reset()
        self.calls, self.focus = [], None

    def ask(self, call: Call, *, recorded: bool = True) -> dict[str, Any]:
        if recorded:
            self.calls.append(call)
        try:
            return self.agent.ask(call)
        except Fault as fault:
            if fault.calls is None:
                fault.calls = self.calls[:] if recorded else [call]
            raise

    def require_class(self, bound: BoundClass) -> Class:
        if bound.found is None:
            raise Fault(f"There is no {bound.name} yet.", Status.MISSING, cause=f"{bound.name} is missing", calls=())
        if bound.found.broken:
            raise does_not_compile(bound.found.name, bound.found.broken)
        return bound.found

    def require_member(self, bound: BoundMember, owner: BoundClass) -> Member:
        found = self.require_class(owner)
        if bound.member and bound.member.broken:
            raise does_not_compile(self.label(bound, found), bound.member.broken)
        if bound.member and bound.can_take_arguments:
            return bound.member
        raise self.missing(bound, owner)

    def missing(self, bound: BoundMember, owner: BoundClass) -> Fault:
        home = next(
            each for each in self.binding.classes.values() if any(bound.declared is m for m in each.declared.members)
        )
        where = home.found or owner.found
        return Fault(
            f"{home.name} has no {self.binding.language.spell(bound.declared.signature)[1]} yet.",
            Status.MISSING,
            cause=f"{home.name}.{bound.declared.name} is missing",
            place=Finding(message=where.name, file=where.file, line=where.line) if where else None,
            calls=(),
        )

    def label(self, bound: BoundMember, found: Class) -> str:
        if bound.declared.kind == "constructor":
            return f"The {found.name} constructor"
        name = bound.member.name if bound.member else self.binding.language.spell(bound.declared.signature)[0]
        return f"{(bound.owner or found).name}.{name}"

    def invoke(self, bound: BoundMember, owner: BoundClass, target: dict[str, Any], arguments: Sequence[Any]) -> Any:
        """Call a constructor or a method, or use the attribute that stands for it."""
        member = self.require_member(bound, owner)
        request: dict[str, Any]
        if bound.is_attribute:
            request = {"op": "set" if arguments else "get", "member": member.name, "args": self.encode_all(arguments)}
        else:
            request = {
                "op": "new" if member.kind == "constructor" else "call",
                "member": member.name,
                "args": [
                    self.encode(arguments[i], each) for i, each in zip(bound.order, member.parameters, strict=False)
                ],
                "types": [_erased(each.type) for each in member.parameters] if self.binding.language.typed else None,
            }
        is_query = bound.declared.is_query or member.kind == "constructor"
        call = Call(request | target, self.label(bound, self.require_class(owner)), member, is_query)
        return self.result_of(call, bound.declared.signature.type)

    def result_of(self, call: Call, declared: Type | None) -> Any:
        call.returns = declared != Type("void")
        self.ask(call)
        try:
            return self.decode(call.value, declared, call) if call.returns else None
        except (TypeError, LookupError, ValueError, RecursionError):
            raise unreadable_reply(call.label) from None

    def encode_all(self, values: Sequence[Any]) -> list[Any]:
        return [self.encode(each) for each in values]

    def encode(self, value: Any, parameter: Parameter | None = None) -> Any:
        wanted = parameter.type.unboxed if parameter and parameter.type and self.binding.language.typed else None
        match value:
            case Handle():
                if value._life != self.agent.life:
                    raise self._outlived()
                return {"ref": value._ref}
            case Option() if wanted == "String" and isinstance(value.wire, dict):
                return str(value)
            case Option() | Constant():
                return value.wire
            case int() if wanted == "String":
                return str(value)
            case float() if not math.isfinite(value):
                return {"float": str(value)}
            case None | bool() | int() | float() | str():
                return value
            case list() | tuple():
                return {"list": self.encode_all(value)}
            case set() | frozenset():
                return {"set": self.encode_all(sorted(value, key=repr))}
            case dict():
                return {"map": [self.encode_all(pair) for pair in value.items()]}
        raise TypeError(f"A {type(value).__name__} cannot be passed to a submission.")

    def decode(self, wire: Any, declared: Type | None, call: Call) -> Any:
        """The value that came back. One of the wrong type is a wrong answer, so that no check trips over it."""
        inner = [*((declared and declared.arguments) or ()), None, None]
        is_option = declared is not None and declared.name in self.known and wire is not None
        if declared and is_option and (option := self._option_for(wire, declared.name)) is not None:
            return option
        match wire:
            case {"ref": int(ref), "class": str(name)}:
                value: Any = self.handle(self, ref, name)
                if declared and _NATIVE.get(declared.name) is list:
                    return self.result_of(Call({"op": "items", "on": {"ref": ref}}, call.label), declared)
            case {"list": list(items)}:
                value = [self.decode(each, inner[0], call) for each in items]
            case {"set": list(items)}:
                value = {_hashable(self.decode(each, inner[0], call)) for each in items}
            case {"map": list(pairs)}:
                value = {_hashable(self.decode(k, inner[0], call)): self.decode(v, inner[1], call) for k, v in pairs}
            case _:
                value = _scalar(wire)
        return self._conformed(value, declared, call) if declared else value

    def snapshot(self, target: dict[str, Any], class_name: str) -> Snapshot:
        call = Call({"op": "fields", **target}, class_name)
        answer = self.ask(call)
        made: dict[int, Snapshot] = {}

        def read(wire: Any) -> Any:
            match wire:
                case {"ref": int(ref), "class": str(name)}:
                    return made.setdefault(ref, self._empty_snapshot(name))
                case {"list": list(items)} | {"set": list(items)}:
                    return list(map(read, items))
                case {"map": list(pairs)}:
                    return {_hashable(read(key)): read(value) for key, value in pairs}
            return _scalar(wire)

        def fill(snapshot: Snapshot, pairs: Any) -> None:
            bound = self.binding.classes.get(snapshot.type)
            names = (
                {m.member.name: m.declared.name for m in bound.members if m.member and m.declared.kind == "field"}
                if bound
                else {}
            )
            for name, value in pairs["map"] if isinstance(pairs, dict) else pairs:
                unmangled = name[name.rfind("__") :] if name not in names and "__" in name else name
                snapshot.fields[names.get(unmangled, name)] = read(value)

        try:
            top = self._empty_snapshot(class_name)
            if "ref" in target.get("on", ()):
                made[target["on"]["ref"]] = top
            fill(top, call.value)
            waiting = {int(ref): pairs for ref, pairs in (answer.get("objects") or {}).items()}
            while reached := [ref for ref in waiting if ref in made]:
                for ref in reached:
                    fill(made[ref], waiting.pop(ref))
        except (TypeError, LookupError, ValueError, AttributeError, RecursionError):
            raise unreadable_reply(call.label) from None
        return top

    def _empty_snapshot(self, class_name: str) -> Snapshot:
        bound = self.binding.bound_class_of(class_name)
        return Snapshot(bound.name if bound else class_name, self.binding.class_named(class_name) is not None)

    def _option_for(self, wire: Any, name: str) -> Option | None:
        options = self.known[name]
        if isinstance(wire, dict):
            return next(
                (each for each in options if each.wire == {key: wire.get(key) for key in ("static", "name")}), None
            )
        # Text stands for an enum's value only where the student's own types say so, or the rubric leaves it open.
        is_open = name in self.binding.rubric.choices or self.binding.language.typed
        return next(
            (
                each
                for each in options
                if wire in (each.wire, each.value)
                or (is_open and str(wire).casefold() in map(str.casefold, each.spellings))
            ),
            None,
        )

    def _conformed(self, value: Any, declared: Type, call: Call) -> Any:
        wanted = _NATIVE.get(declared.unboxed)
        if value is None:
            fits = declared.nullable
        elif declared.name in self.known:
            fits = isinstance(value, Option) and declared.name in self.binding.rubric.choices
        elif declared.name in self.binding.classes:
            found = self.binding.class_named(value._class_name) if isinstance(value, Handle) else None
            fits = found is not None and self.binding.classes[declared.name].found in self.binding.lineage(found)
        elif wanted is bool:
            fits = isinstance(value, int) and value in (0, 1)
            value = bool(value) if fits else value
        elif wanted in (int, float):
            # Students' named constants are their own, even where they should have been integers.
            constant = next((each for each in self.known.get("", ()) if isinstance(value, str) and each == value), None)
            fits, value = (
                isinstance(value, int | float) or constant is not None,
                value if constant is None else constant,
            )
        else:
            fits = wanted is None or isinstance(value, wanted)
        if fits:
            return value
        hint = "A method that reaches its end without a return statement returns nothing." if value is None else None
        raise Fault(
            f"{call.label} did not return the kind of value that it should.",
            expected=Described(f"a value of type {declared}"),
            actual=Described(repr(value)) if type(value) is str else value,
            hint=None if self.binding.language.typed else hint,
            place=place_of(call),
            cause=f"{call.label} returns another type",
            calls=self.calls[:],
        )

    def _outlived(self) -> Exception:
        if self.agent.death:
            return self.agent.death
        return RuntimeError("This object is from an earlier check or run. Keep only plain data between them.")


_NATIVE: dict[str, type] = {
    **dict.fromkeys(("int", "long", "short", "byte"), int),
    **dict.fromkeys(("double", "float"), float),
    **dict.fromkeys(("String", "char"), str),
    **dict.fromkeys(("List", "ArrayList", "LinkedList", "[]"), list),
    **dict.fromkeys(("Set", "HashSet", "TreeSet"), set),
    **dict.fromkeys(("Map", "HashMap", "TreeMap"), dict),
    "boolean": bool,
}


def _erased(kind: Type | None) -> str | None:
    if kind and kind.name == "[]" and kind.arguments:
        return f"{_erased(kind.arguments[0])}[]"
    return kind.name if kind else None


def _scalar(wire: Any) -> Any:
    match wire:
        case {"static": str(owner), "name": str(name), "value": int(value)}:
            return Constant(value, {"static": owner, "name": name})
        case {"static": str(owner), "name": str(name)}:
            return Option(name, {"static": owner, "name": name})
        case {"float": str(text)}:
            return float(text)
        case None | bool() | int() | float() | str():
            return wire
    raise ValueError(wire)


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list | set | dict) else value
