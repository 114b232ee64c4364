"""Reading the agent's account of an object's fields, and of the objects that they lead to."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from evenhand.matching.binding import Binding
from evenhand.proxy.codec.decoder import hashable, scalar
from evenhand.proxy.codec.values import Handle, remote_of
from evenhand.proxy.protocol import Items, Pairs, Ref, Reply, Value
from evenhand.rubric.names import words


@dataclass(eq=False, slots=True)
class Snapshot:
    """An object's fields, read without running the student's code."""

    type: str  # the declared name where it has one; qualified for a library's class
    is_students: bool = False
    fields: dict[str, Any] = field(default_factory=dict, repr=False)  # by declared name where there is one

    _ref: int | None = field(default=None, repr=False)
    _static: frozenset[str] = field(default=frozenset(), repr=False)  # those of an object's fields that are its class's

    def is_of(self, instance: Handle) -> bool:
        """Whether these are the fields of that very object."""
        return self._ref == remote_of(instance).ref.number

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


class SnapshotReader:
    """Builds snapshots from replies. A linked list brings hundreds of objects, so the work for each is kept small."""

    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        self._kind = cache(self._find_kind)
        self._field_names = cache(self._find_field_names)

    def read(self, reply: Reply, class_name: str, ref: int | None) -> Snapshot:
        """The snapshot of the object with the number `ref`, or else of a class."""
        assert isinstance(reply.value, Pairs)
        top = Snapshot(*self._kind(class_name), {}, ref, reply.static)
        met = {} if ref is None else {ref: top}
        waiting = [top]
        top_fields = {str(name): value for name, value in reply.value.pairs}
        for snapshot in waiting:  # which grows as we go
            if own := top_fields if snapshot is top else reply.objects.get(snapshot._ref or 0):
                names = self._field_names(snapshot.type, snapshot._static, *own)
                for name, wire in zip(names, own.values(), strict=True):
                    snapshot.fields[name] = wire if type(wire) is int else self._value(wire, met, waiting)
        return top

    def _value(self, wire: Value, met: dict[int, Snapshot], waiting: list[Snapshot]) -> Any:
        if type(wire) is Ref:
            if wire.number not in met:
                met[wire.number] = Snapshot(*self._kind(wire.class_name), {}, wire.number)
                waiting.append(met[wire.number])
            return met[wire.number]
        match wire:
            case Pairs():
                return {hashable(self._value(k, met, waiting)): self._value(v, met, waiting) for k, v in wire.pairs}
            case Items():
                return [self._value(item, met, waiting) for item in wire.items]
        return scalar(wire)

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
