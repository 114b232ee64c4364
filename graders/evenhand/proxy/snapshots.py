"""Reading the agent's account of an object's fields, and of the objects that they lead to."""

from functools import cache
from typing import Any

from evenhand.matching.binding import Binding
from evenhand.proxy.decoder import hashable, scalar
from evenhand.proxy.values import Snapshot, is_constant


class Snapshots:
    """A linked list brings hundreds of objects at a time, so the work for each one is kept small."""

    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        self._kind = cache(self._find_kind)
        self._field_names = cache(self._find_field_names)

    def read(self, answer: dict[str, Any], class_name: str, ref: int | None) -> Snapshot:
        top = Snapshot(*self._kind(class_name), {}, ref)
        top._static = frozenset(answer.get("static", ()))
        met = {} if ref is None else {ref: top}
        waiting = [top]
        objects = {**answer.get("objects", {}), str(ref): dict(answer["value"]["map"])}
        for snapshot in waiting:  # which grows as we go
            if own := objects.get(str(snapshot._ref)):
                names = self._field_names(snapshot.type, snapshot._static, *own)
                for name, wire in zip(names, own.values(), strict=True):
                    snapshot.fields[name] = wire if type(wire) is int else self._value(wire, met, waiting)
        return top

    def _value(self, wire: Any, met: dict[int, Snapshot], waiting: list[Snapshot]) -> Any:
        if type(wire) is not dict:
            return scalar(wire)
        if (ref := wire.get("ref")) is not None:
            if ref not in met:
                met[ref] = Snapshot(*self._kind(wire["class"]), {}, ref)
                waiting.append(met[ref])
            return met[ref]
        if "map" in wire:
            return {hashable(self._value(k, met, waiting)): self._value(v, met, waiting) for k, v in wire["map"]}
        items = wire.get("list", wire.get("set"))
        return scalar(wire) if items is None else [self._value(each, met, waiting) for each in items]

    def _find_kind(self, class_name: str) -> tuple[str, bool]:
        bound = self._binding.bound_class_of(class_name)
        return bound.name if bound else str.__str__(class_name), self._binding.class_named(class_name) is not None

    def _find_field_names(self, kind: str, static: frozenset[str], *names: str) -> list[str]:
        """The declared name of each field, where it has one."""
        members = self._binding.classes[kind].members if kind in self._binding.classes else []
        declared = {
            bound.member.name: bound.declared.name
            for bound in members
            if bound.member and bound.declared.kind == "field"
            if "static" in bound.declared.signature.modifiers or not is_constant(bound.member.name, static)
        }
        return [declared.get(name) or declared.get(name[max(0, name.rfind("__")) :], name) for name in names]
