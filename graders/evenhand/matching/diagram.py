"""The class diagram: the declared interface, marked with what was found."""

from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.languages.outline import Class, Member
from evenhand.matching.binding import Binding, BoundClass
from evenhand.matching.differences import class_differences, is_absent, member_differences, value_named
from evenhand.result import DiagramClass, DiagramMember


def draw(binding: Binding) -> list[DiagramClass]:
    """A box for each class that the student is asked to write, and one for all the functions."""
    classes = [bound for bound in binding.own.values() if not bound.declared.is_function]
    functions = [bound for bound in binding.own.values() if bound.declared.is_function]
    boxes = [
        DiagramClass(
            name=bound.name,
            kind=bound.declared.kind,
            extends=binding.language.spell_type(bound.declared.extends) if bound.declared.extends else None,
            implements=list(map(str, bound.declared.implements)) if binding.language.features.interfaces else [],
            members=list(_members(bound, binding)),
            **_marked(bound.found, class_differences(bound, binding)),
        )
        for bound in classes
    ]
    if functions:
        members = [member for bound in functions for member in _members(bound, binding)]
        is_begun = any(bound.found for bound in functions)
        boxes.append(
            DiagramClass(name="Functions", kind="functions", state="found" if is_begun else "missing", members=members)
        )
    return boxes


def _members(owner: BoundClass, binding: Binding) -> Iterator[DiagramMember]:
    for name in owner.declared.values:
        value = value_named(name, owner)
        misnamed = [f"should be named {name}"] if value and value.name != name else []
        yield DiagramMember(signature=name, kind="value", **_marked(value, misnamed))
    for bound in owner.own_members:
        member = None if is_absent(bound, owner, binding) else bound.member
        yield DiagramMember(
            signature=binding.language.spell(bound.declared.signature)[1],
            kind="field" if bound.declared.signature.parameters is None else "method",
            **_marked(member, member_differences(bound, owner, binding)),
        )


def _marked(found: Class | Member | None, differences: Iterable[str]) -> dict[str, Any]:
    """The fields that say whether a class or a member was found, where, and how it differs."""
    if found is None:
        return {"state": "missing"}
    said = " and ".join(differences)
    detail = f"{found.name} {said}." if said else "It does not compile." if found.broken else None
    return {"state": "different" if detail else "found", "detail": detail, "file": found.file, "line": found.line}
