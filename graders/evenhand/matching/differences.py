"""How what a student wrote differs from the declared interface, in words for the student."""

import builtins
from collections.abc import Iterator

from evenhand.languages.outline import Class, Member
from evenhand.matching.binding import Binding, BoundClass
from evenhand.matching.interfaces import is_interface_method
from evenhand.matching.members import BoundMember
from evenhand.matching.nearness import has_setter
from evenhand.matching.parameters import takes
from evenhand.rubric.names import edit_distance, subject, words
from evenhand.rubric.signature import Signature, Type


def is_absent(bound: BoundMember, owner: BoundClass, binding: Binding) -> bool:
    """Whether a member has not been written. One that is only inherited from another declared class has not."""
    if bound.member is None or bound.owner is owner.found or owner.declared.is_function:
        return bound.member is None
    declared = (binding.classes[name] for name in binding.rubric.classes)
    others = [other.found for other in declared if other is not owner and other.found in owner.lineage]
    return bound.owner in others


def member_differences(bound: BoundMember, owner: BoundClass, binding: Binding) -> Iterator[str]:
    """Each difference, as the rest of a sentence that begins with the member's name."""
    member, declared, language = bound.member, bound.declared, binding.language
    if member is None:
        return
    signature = declared.signature
    if bound.is_misnamed:
        yield f"should be named {language.spell(signature)[0]}"
    if signature.visibility and member.visibility not in signature.visibility:
        wanted, mark = " or ".join(signature.visibility), language.advice.private_mark
        yield f"should be {wanted} ({mark})" if mark and member.visibility == "public" else f"should be {wanted}"
    if lacking := [word for word in sorted(signature.modifiers) if not _has_modifier(member, word, binding)]:
        is_misplaced = owner.declared.is_function and language.features.modules
        yield "should be outside any class" if is_misplaced else f"should be {' and '.join(lacking)}"
    if not language.features.modules and bound.owner not in owner.lineage and owner.found:
        yield f"should be in {owner.found.name}"
    by_keyword = {words(name) for name in member.keyword_only} & {words(name) for _, name in declared.parameters}
    if not bound.can_take_arguments and not takes(member, len(declared.parameters) - len(by_keyword)):
        count = "1 parameter" if len(member.parameters) == 1 else f"{len(member.parameters)} parameters"
        yield f"has {count}, but should be {language.spell(signature)[1]}"
    elif bound.order != tuple(sorted(bound.order)) and "order" not in declared.free and not bound.is_attribute:
        yield f"should take its parameters in the order {', '.join(name for _, name in declared.parameters)}"
    elif language.features.static_types:
        yield from min(
            (list(_wrong_types(bound, allowed, binding)) for allowed in (signature, *declared.also)), key=len
        )
    is_writable = member.kind == "property" and not member.final
    if is_writable and owner.declared.closed == "all" and not has_setter(owner.declared.members, declared.name):
        yield "should have no setter"


def class_differences(bound: BoundClass, binding: Binding) -> Iterator[str]:
    """Each difference, as the rest of a sentence that begins with the class's name."""
    found, declared = bound.found, bound.declared
    if found is None or declared.is_function:
        return
    if bound.is_misnamed:
        yield f"should be named {bound.name}"
    if declared.kind == "enum" and found.kind != "enum":
        yield "should be an enum"
    if declared.kind == "interface" and binding.language.features.interfaces and found.kind != "interface":
        yield "should be an interface"
    if declared.public and not found.public:
        yield "should be public"
    if declared.abstract is not None and found.abstract != declared.abstract:
        yield "should be abstract" if declared.abstract else "should not be abstract"
    yield from parent_differences(bound, binding)


def parent_differences(bound: BoundClass, binding: Binding) -> Iterator[str]:
    declared = bound.declared
    parents = [kind for ancestor in bound.lineage for kind in (ancestor.extends, *(ancestor.implements or ())) if kind]
    if declared.extends and not any(_is_kind_of(parent, declared.extends, binding) for parent in parents):
        yield f"should extend {binding.language.spell_type(declared.extends)}"
    for wanted in declared.implements if bound.found and bound.found.implements is not None else ():
        if not any(binding.types.same(wanted, parent) for parent in parents):
            yield f"should implement {wanted}"


def extra_members(bound: BoundClass, binding: Binding) -> list[Member]:
    """The members that the rubric does not allow to be added."""
    declared = bound.declared
    claimed = {own.member for own in bound.own_members}
    claimed |= {own.member for other in binding.classes.values() if other.declared.is_function for own in other.members}
    subjects = {subject(member.name) for member in declared.members}

    def is_extra(member: Member) -> bool:
        if member in claimed or member.customary or member.implicit or member.kind in ("constant", "value"):
            return False
        if member.kind == "method" and is_interface_method(member, declared, binding):
            return False
        if member.kind == "field":
            return declared.closed == "all"
        if member.visibility == "private":
            return False
        is_second_way = member.final if member.kind == "property" else words(member.plain_name) in subjects
        if binding.language.features.properties and is_second_way and subject(member.plain_name) in subjects:
            return False  # a read-only property beside its getter, or `equals` beside `==`
        if member.visibility == "public" and member.kind == "constructor" and declared.one_constructor:
            return True
        return declared.closed == "all" or (declared.closed == "public" and member.visibility == "public")

    return [member for member in bound.found.members if is_extra(member)] if bound.found else []


def values_of(found: Class) -> list[Member]:
    """An enum's values or, in a class that stands in for one, its constants."""
    values = [member for member in found.members if member.kind == "value"]
    return values or [member for member in found.members if member.static and member.kind in ("constant", "field")]


def value_named(name: str, owner: BoundClass) -> Member | None:
    """The enum value with this name, or else the nearest miss that is not another declared value."""
    near = [
        (value.name != name, distance, value)
        for value in (values_of(owner.found) if owner.found else ())
        if value.name == name or value.name not in owner.declared.values
        if (distance := edit_distance(name, value.name)) is not None
    ]
    return min(near, key=lambda entry: entry[:2])[2] if near else None


def _is_kind_of(parent: Type, wanted: Type, binding: Binding) -> bool:
    """Whether a superclass is the wanted one, or the library's subclass of it, as `ValueError` is of `Exception`."""
    if binding.language.features.static_types:
        return binding.types.gives(wanted, parent)
    theirs, ours = (getattr(builtins, name, None) for name in (parent.name, binding.language.spell_type(wanted)))
    is_below = isinstance(theirs, type) and isinstance(ours, type) and issubclass(theirs, ours)
    return is_below or binding.types.same(wanted, parent)


def _has_modifier(member: Member, word: str, binding: Binding) -> bool:
    is_final_by_case = word == "final" and binding.language.features.constants_by_case and member.name.isupper()
    if member.kind == "value" or is_final_by_case:
        return True
    return {"static": member.static, "final": member.final, "abstract": member.abstract}[word]


def _wrong_types(bound: BoundMember, signature: Signature, binding: Binding) -> Iterator[str]:
    member, types = bound.member, binding.types
    assert member
    if signature.type and member.type and not types.gives(signature.type, member.type):
        verb = "be of type" if bound.is_attribute else "return"
        yield f"should {verb} {signature.type}, not {member.type}"
    for found, index in zip(member.parameters, bound.order, strict=False):
        wanted = (signature.parameters or ())[index][0]
        if found.type and not types.accepts(wanted, found.type):
            yield f"should take `{found.name}` as {wanted}, not as {found.type}"
