"""Reads an object's fields, and those of the objects that they lead to, without running student code."""

from __future__ import annotations

from .introspection import MODULE, about, address, attributes, form_of, is_a, is_enum, lineage, name_of, only_slot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .values import Values

_MOST_OBJECTS = 300
_SMALL = 1 << 30


class Fields:
    """Answers `fields` requests. A linked list brings hundreds of objects, so the work for each is kept small."""

    def __init__(self, values: Values) -> None:
        self._values = values
        # By each class's address: the way to its objects' dictionaries, and their keys as the student wrote them.
        self._layouts: dict[int, tuple[Any, dict[str, str], type]] = {}

    def read(self, target: object) -> dict[str, Any]:
        values = self._values
        first = self._instance_fields(target) or {}
        named = self._shared_fields(target) | first
        objects: dict[int, dict[str, object]] = {}
        answer: dict[str, Any] = {"value": values.encode_map(named.items(), 0), "objects": objects}
        if static := [name for name in named if name not in first]:
            answer["static"] = static
        waiting, passed = [target, *named.values()], set()
        for value in waiting:  # which grows as we go
            if (place := address(value)) in passed or len(objects) == _MOST_OBJECTS:
                continue
            passed.add(place)
            if place not in values.numbers:
                waiting += _contents(value)
            elif (own := self._instance_fields(value)) is not None:
                objects[values.numbers[place]] = own
                for name, item in own.items():
                    if item is not None and (type(item) is not int or not -_SMALL < item < _SMALL):
                        own[name] = values.encode(item)
                        waiting.append(item)
        return answer

    def _instance_fields(self, value: object) -> dict[str, object] | None:
        """None unless it is an object of the student's."""
        kind = type(value)
        if (layout := self._layouts.get(address(kind))) is None:
            if is_a(value, type) or self._values.identify(kind) is None:
                return None
            if (slot := only_slot(value)) is None:
                own = {_unmangled(k, kind): item for k, item in attributes(value).items() if not _is_machinery(k)}
                return {"value": attributes(value).get("_value_")} | own if is_enum(value) else own
            layout = self._layouts[address(kind)] = slot, {}, kind  # held, so that no other class takes its address
        slot, written, _ = layout
        own = {}
        for name, item in dict.items(slot.__get__(value)):
            if type(name) is str:
                if name not in written:
                    written[name] = "" if _is_machinery(name) else _unmangled(name, kind)
                own[written[name]] = item
        own.pop("", None)
        return own

    def _shared_fields(self, target: object) -> dict[str, object]:
        if is_a(target, MODULE):
            return {name: value for name, value in attributes(target).items() if _is_data(name, value)}
        if is_enum(target):
            return {}
        kind: Any = target if is_a(target, type) else type(target)
        found: dict[str, object] = {}
        for ancestor in reversed(lineage(kind)):
            if self._values.identify(ancestor):
                own = about(ancestor, "__dict__")
                named = {**own, **own.get("_member_map_", {})}
                found |= {_unmangled(name, kind): value for name, value in named.items() if _is_data(name, value)}
        return found


def _is_machinery(name: str) -> bool:
    return name == "_abc_impl" or (len(name) > 2 and name[0] == name[-1] == "_")


def _is_data(name: str, value: object) -> bool:
    if type(value) is type(_is_data) or _is_machinery(name):
        return False
    if type(value) is int or type(value) is str:
        return True
    is_routine = any("__get__" in about(base, "__dict__") for base in lineage(type(value)))
    is_routine = is_routine or name_of(type(value)) in ("builtin_function_or_method", "method")
    return not (is_routine or is_a(value, type) or name in ("_fields", "_field_defaults"))


def _contents(value: Any) -> list[object]:
    """What a standard collection holds."""
    form = None if type(value) is int or type(value) is str else form_of(type(value))
    if form is None:
        return []
    return [*value, *value.values()] if form == "map" else list(value)


def _unmangled(name: str, kind: type) -> str:
    for ancestor in lineage(kind):
        if name.startswith(prefix := f"_{name_of(ancestor).lstrip('_')}__"):
            return name[len(prefix) - 2 :]
    return name
