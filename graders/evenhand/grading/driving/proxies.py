"""What a check holds in place of the student's classes and objects. Members go by their declared names."""

from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.grading.driving.driver import Driver, Handle
from evenhand.grading.driving.programs import Programs
from evenhand.grading.driving.record import Call
from evenhand.grading.driving.values import Constant, Option
from evenhand.grading.fault import Fault
from evenhand.grading.matching.binding import BoundClass
from evenhand.grading.matching.members import BoundMember, Nearness
from evenhand.result import Status
from evenhand.rubric.signature import Type

_LIKELY_TYPES = {bool: ("boolean",), int: ("int", "long"), float: ("double", "float"), str: ("String", "char")}


class Instance(Handle):
    """One of the student's objects. `==` asks whether two are the same object; `equals` asks the student."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        owner = self._driver.binding.bound_class_of(self._class_name)
        if owner is None:
            raise Fault(f"A {self._class_name} came back, which is not one of the task's classes.")
        return _member(self._driver, owner, name, self)

    def __str__(self) -> str:
        """The text that the language itself gives the object."""
        text: str = self._ask_language("toString", {"op": "str"}, Type("String"))
        return text

    def __iter__(self) -> Iterator[Any]:
        yield from self._ask_language("iterator", {"op": "items"}, Type("List"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instance) and (self._life, self._ref) == (other._life, other._ref)

    def __hash__(self) -> int:
        return hash(self._ref)

    def __repr__(self) -> str:
        return f"a {self._class_name} object"

    def _ask_language(self, name: str, request: dict[str, Any], result: Type) -> Any:
        """Use an operation that every object has, whether or not the student has written it."""
        driver = self._driver
        owner = driver.binding.bound_class_of(self._class_name)
        bound = next(iter(owner.named(name)), None) if owner else None
        call = Call(request | {"on": driver.encode(self)}, f"{self._class_name}.{name}")
        if owner and owner.found and bound:
            call.label, call.member = driver.label(bound, owner.found), bound.member
        return driver.result_of(call, result)


class ClassProxy:
    """One of the student's classes: call it for an object, or take a constant or a static method from it."""

    def __init__(self, driver: Driver, programs: Programs, bound: BoundClass) -> None:
        self._driver = driver
        self._programs = programs
        self._bound = bound

    def __call__(self, *arguments: Any) -> Any:
        found = self._driver.require_class(self._bound)
        constructors = [each for each in self._bound.members if each.declared.kind == "constructor"]
        if not constructors and not arguments:
            call = Call({"op": "new", "class": found.id, "args": [], "types": []}, f"The {found.name} constructor")
            return self._driver.result_of(call, None)
        bound = _overload(constructors, arguments, f"constructor of {self._bound.name}")
        return self._driver.invoke(bound, self._bound, {"class": found.id}, arguments)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _member(self._driver, self._bound, name, None)

    def __repr__(self) -> str:
        return self._bound.name


class Method:
    def __init__(self, driver: Driver, owner: BoundClass, overloads: list[BoundMember], on: Instance | None) -> None:
        self._driver = driver
        self._owner = owner
        self._overloads = overloads
        self._on = on

    def __call__(self, *arguments: Any) -> Any:
        driver, on, target = self._driver, self._on, {}
        if on is None and "static" not in self._overloads[0].declared.signature.modifiers:
            on, *rest = arguments  # `Card.play(uno, top)` runs Card's own version, as in Python
            arguments = tuple(rest)
            usual = getattr(on, self._overloads[0].declared.name)
            ours = [each.member for each in self._overloads]
            if ours == [each.member for each in usual._overloads] or any(each and each.abstract for each in ours):
                return usual(*arguments)
        bound = _overload(self._overloads, arguments, f"{self._owner.name}.{self._overloads[0].declared.name}")
        member = driver.require_member(bound, self._owner)
        if self._on is None and bound.owner:
            target["class"] = bound.owner.id
        elif on is not None and bound.nearness is Nearness.EXACT and member.customary:
            if member.plain_name == "toString":
                return str(on)
            if member.plain_name == "equals":
                return on._ask_language("equals", {"op": "eq", "args": driver.encode_all(arguments)}, Type("boolean"))
        if on is not None:
            target["on"] = driver.encode(on)
        return driver.invoke(bound, self._owner, target, arguments)


def _member(driver: Driver, owner: BoundClass, name: str, on: Instance | None) -> Any:
    named = owner.named(name)
    if methods := [each for each in named if each.declared.kind == "method"]:
        return Method(driver, owner, methods, on)
    if not named:
        raise AttributeError(f"The rubric declares no {name} in {owner.name}.")
    if named[0].declared.kind == "constant":
        return _constant(driver, named[0], owner)
    target = {"on": driver.encode(on)} if on else {"class": driver.require_class(owner).id}
    return driver.invoke(named[0], owner, target, ())


def _constant(driver: Driver, bound: BoundMember, owner: BoundClass) -> Any:
    """Read a constant at run time, and keep its name for reproductions."""
    member = driver.require_member(bound, owner)
    assert bound.owner
    if not member.static and member.kind != "value":
        raise driver.missing(bound, owner)
    call = Call({"op": "get", "class": bound.owner.id, "member": member.name}, driver.label(bound, bound.owner), member)
    driver.ask(call, recorded=False)
    value, wire = driver.decode(call.value, None, call), {"static": bound.owner.id, "name": member.name}
    if isinstance(value, str):
        driver.known.setdefault("", []).append(Option(value, wire))
        return driver.known[""][-1]
    if type(value) in (int, Constant):
        return Constant(value, wire)
    if bound.declared.signature.type == Type("int"):
        raise Fault(f"{call.label} should be an integer.", Status.UNMET, calls=())
    return value


def _overload(overloads: Sequence[BoundMember], arguments: Sequence[Any], what: str) -> BoundMember:
    fitting = [each for each in overloads if len(each.declared.parameters) == len(arguments)]
    if not fitting:
        raise TypeError(f"The rubric declares no {what} that takes {len(arguments)} arguments.")

    def fit(bound: BoundMember) -> int:
        pairs = zip(bound.declared.parameters, arguments, strict=True)
        return sum(_is_likely(kind, argument) for (kind, _), argument in pairs)

    return max(fitting, key=fit) if len(fitting) > 1 else fitting[0]


def _is_likely(kind: Type, argument: Any) -> bool:
    if isinstance(argument, Instance):
        bound = argument._driver.binding.bound_class_of(argument._class_name)
        return bound is not None and bound.name == kind.name
    if isinstance(argument, list | set | dict):
        return bool(kind.arguments)
    return kind.unboxed in _LIKELY_TYPES.get(type(argument), ())
