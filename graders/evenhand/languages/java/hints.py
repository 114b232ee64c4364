"""Finds beginners' slips. Each hint names the idea, and leaves the solution to the student."""

from collections.abc import Iterator

from tree_sitter import Node

from evenhand.languages.java.analysis.bodies import JavaBody
from evenhand.languages.java.analysis.model import Hierarchy
from evenhand.languages.java.analysis.syntax import arguments_of, name_of, part, text_of
from evenhand.result import Finding
from evenhand.rubric.signature import Type

SAME_STRING = "On strings, == and != ask whether both are the very same object, not whether they hold the same text."

_SEARCHES = ("contains", "indexOf", "lastIndexOf", "remove", "containsKey", "equals")

Hints = Iterator[tuple[Node, str]]


def hints_for(body: JavaBody) -> tuple[Finding, ...]:
    slips = [*_comparisons(body), *_searches(body), *_assignments(body), *_empty_bodies(body)]
    return tuple(Finding(message=hint, file=body.owner.file, line=node.start_point[0] + 1) for node, hint in slips)


def _comparisons(body: JavaBody) -> Hints:
    for node in body.nodes("binary_expression"):
        sides = part(node, "left"), part(node, "right")
        is_test = text_of(part(node, "operator")) in ("==", "!=") and "null" not in map(text_of, sides)
        if is_test and Type("String") in map(body.type_of, sides):
            yield node, SAME_STRING


def _empty_bodies(body: JavaBody) -> Hints:
    for node in body.nodes("if_statement", "for_statement", "enhanced_for_statement", "while_statement"):
        inner, after = part(node, "consequence") or part(node, "body"), node.next_named_sibling
        # A loop may be meant to have no body, unless what follows is laid out as one.
        looks_inside = after is not None and (after.type == "block" or _is_indented_under(after, node))
        if inner and inner.type == ";" and (looks_inside or node.type == "if_statement"):
            keyword = node.children[0].type
            yield node, f"The semicolon after `{keyword} (...)` ends it, so what follows is not part of the {keyword}."


def _is_indented_under(node: Node, above: Node) -> bool:
    return node.start_point[0] > above.end_point[0] and node.start_point[1] > above.start_point[1]


def _searches(body: JavaBody) -> Hints:
    hierarchy = body.hierarchy
    for call in body.nodes("method_invocation"):
        name, arguments = name_of(call), arguments_of(call)
        sought = body.type_of(arguments[0]) if name in _SEARCHES and len(arguments) == 1 else None
        if sought is None or not _compares_by_identity(hierarchy, sought.name):
            continue
        holder = body.type_of(part(call, "object")) if part(call, "object") else Type(body.owner.name)
        if holder and any(member.name == name for member in hierarchy.members(holder.name)):
            continue  # the student's own method
        asks = "equals is Object's here" if name == "equals" else f"{name} relies on equals(Object)"
        hint = f"{asks}, and {sought.name} does not override that, so only the very same object is a match."
        if any(member.name == "equals" for member in hierarchy.members(sought.name)):
            hint += " An equals that takes another type is a second method, not an override."
        yield call, hint


def _compares_by_identity(hierarchy: Hierarchy, name: str) -> bool:
    if name not in hierarchy.named or hierarchy.named[name].kind != "class":
        return False
    if any(owner.extends and owner.extends.name not in hierarchy.named for owner in hierarchy.lineage(name)):
        return False
    return not any(member.name == "equals" and member.customary for member in hierarchy.members(name))


def _builds_on(field: str, value: str, body: JavaBody) -> bool:
    """Whether a new value uses the field's old one, as a counter does. A parameter of that name hides the field."""
    return field in value and all(parameter.name != field for parameter in body.member.parameters)


def _assignments(body: JavaBody) -> Hints:
    for node in body.nodes("assignment_expression"):
        left, sign, right = part(node, "left"), part(node, "operator"), part(node, "right")
        if left is None or sign is None or right is None or sign.type != "=":
            continue
        field, value = body.own_field(left), text_of(right)
        if text_of(left) == value or (field and field is body.own_field(right)):
            yield node, f"Both sides of this assignment are the same variable, {value}, so it changes nothing."
        elif right.start_byte == sign.end_byte and (value[:2] == "- " or value[:1] == "+" != value[1:2]):
            yield node, f"={value[0]} is not one operator. It is read as = and then a sign, so the old value is lost."
        elif field and field.static and body.member.kind == "constructor" and not _builds_on(field.name, value, body):
            yield node, f"{field.name} is static, so every {body.owner.name} shares it, and each new one overwrites it."
