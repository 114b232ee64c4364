"""Reading the agent's account of an object's fields, and of the objects that they lead to."""

from functools import cache
from typing import Any

from evenhand.grading.driving.decoding import hashable, scalar
from evenhand.grading.driving.values import Snapshot
from evenhand.grading.matching.binding import Binding

_PLAIN = frozenset({type(None), bool, int, float, str})


class Snapshots:
    """A linked list brings hundreds of objects at a time, so the work for each one is kept small."""

    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        self._kind = cache(self._find_kind)
        self._field_name = cache(self._find_field_name)

    def read(self, answer: dict[str, Any], class_name: str, ref: int | None) -> Snapshot:
        top = Snapshot(*self._kind(class_name), _ref=ref)
        made = {} if ref is None else {ref: top}
        objects, field_name = answer.get("objects") or {}, self._field_name
        waiting = [(top, answer["value"])]

        def value_of(wire: Any) -> Any:
            if type(wire) in _PLAIN:
                return wire
            if "ref" in wire:
                if (number := wire["ref"]) not in made:
                    made[number] = Snapshot(*self._kind(wire["class"]), _ref=number)
                    if pairs := objects.get(str(number)):
                        waiting.append((made[number], pairs))
                return made[number]
            if "map" in wire:
                return {hashable(value_of(key)): value_of(value) for key, value in wire["map"]}
            items = wire.get("list", wire.get("set"))
            return scalar(wire) if items is None else list(map(value_of, items))

        for snapshot, pairs in waiting:  # which grows as we go
            snapshot.fields = {field_name(snapshot.type, name): value_of(wire) for name, wire in pairs["map"]}
        return top

    def _find_kind(self, class_name: str) -> tuple[str, bool]:
        bound = self._binding.bound_class_of(class_name)
        return bound.name if bound else str.__str__(class_name), self._binding.class_named(class_name) is not None

    def _find_field_name(self, kind: str, name: str) -> str:
        """The declared name of a field, where it has one."""
        members = self._binding.classes[kind].members if kind in self._binding.classes else []
        names = {m.member.name: m.declared.name for m in members if m.member and m.declared.kind == "field"}
        return names.get(name) or names.get(name[max(0, name.rfind("__")) :], name)
