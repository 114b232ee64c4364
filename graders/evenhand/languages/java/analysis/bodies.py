"""What each member's code calls, writes and mentions, and what its parameters are for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from evenhand.languages.java.analysis.model import Hierarchy, JavaClass, JavaMember
from evenhand.languages.java.analysis.syntax import (
    arguments_of,
    descendants,
    last_name,
    name_of,
    part,
    parts,
    text_of,
    type_of,
    unwrapped,
    variables_of,
)
from evenhand.languages.outline import CONSTRUCTOR, Member
from evenhand.rubric.signature import Type

_DECLARING = (
    "local_variable_declaration",
    "formal_parameter",
    "enhanced_for_statement",
    "resource",
    "instanceof_expression",
)
_COMPARING = ("equals", "equalsIgnoreCase", "compareTo", "compare")


class JavaBody:
    """A member's body or initialiser."""

    def __init__(self, hierarchy: Hierarchy, owner: JavaClass, member: JavaMember, node: Node) -> None:
        self.hierarchy = hierarchy
        self.owner = owner
        self.member = member
        self._nodes: dict[str, list[Node]] = {}
        for field in ("body", "value", "arguments"):
            for inner in descendants(part(node, field)):
                self._nodes.setdefault(inner.type, []).append(inner)
        self._locals = {given.name: (-1, node.end_byte, given.type) for given in member.parameters}
        for declaration in self.nodes(*_DECLARING):
            scope = declaration.parent if declaration.type == "local_variable_declaration" else node
            for variable, kind in variables_of(declaration):
                self._locals.setdefault(name_of(variable), (declaration.start_byte, (scope or node).end_byte, kind))

    def nodes(self, *kinds: str) -> list[Node]:
        return [node for kind in kinds for node in self._nodes.get(kind, ())]

    def describe(self) -> None:
        """Fill in what the member calls, assigns and mentions, and its parameters' roles."""
        member = self.member
        calls = {name_of(call) for call in self.nodes("method_invocation")}
        upward = {name_of(call) for call in self.nodes("method_invocation") if text_of(part(call, "object")) == "super"}
        named = {*calls, *(text_of(reference.children[-1]) for reference in self.nodes("method_reference"))}
        for call in self.nodes("explicit_constructor_invocation"):
            if text_of(part(call, "constructor")) == "this":
                named.add(CONSTRUCTOR)
            elif arguments_of(call):
                upward.add(CONSTRUCTOR)
        targets = [part(assignment, "left") for assignment in self.nodes("assignment_expression")]
        targets += [operand for update in self.nodes("update_expression") for operand in parts(update)]
        words = {text_of(word) for word in self.nodes("identifier", "type_identifier")}
        for access in self.nodes("field_access", "method_invocation"):
            if holder := last_name(part(access, "object")):
                words.add(f"{holder}.{last_name(access)}")
        member.calls, member.super_calls, member.mentions = frozenset(named), frozenset(upward), frozenset(words)
        member.assigns = frozenset(found.name for target in targets if (found := self.own_field(target)))
        uses = list(self._uses()) if member.parameters else []
        member.parameters = tuple(replace(given, roles=_roles(given.name, uses)) for given in member.parameters)

    def own_field(self, node: Node | None) -> Member | None:
        """The field that `node` names, in this object or its class."""
        if node is None or self._local(node):
            return None
        if node.type == "field_access" and text_of(part(node, "object")) in ("this", "super", self.owner.name):
            node = part(node, "field")
        name = text_of(node) if node and node.type == "identifier" else None
        fields = (member for member in self.hierarchy.members(self.owner.name) if member.kind in ("field", "constant"))
        return next((field for field in fields if field.name == name), None)

    def type_of(self, node: Node | None) -> Type | None:
        """An expression's type, where its last name or its form gives it away."""
        if node and node.type in ("object_creation_expression", "cast_expression"):
            return type_of(part(node, "type"))
        if (node := unwrapped(node)) is None:
            return None
        if node.type == "string_literal" or (node.type == "method_invocation" and name_of(node) == "toString"):
            return Type("String")
        if node.type == "this":
            return Type(self.owner.name)
        if node.type == "identifier":
            field = self.own_field(node)
            return field.type if field else self._local(node)
        is_call = node.type == "method_invocation"
        members = self.hierarchy.members_named(last_name(node))
        kinds = {member.type for member in members if (member.kind == "method") == is_call}
        return kinds.pop() if len(kinds) == 1 else None

    def _local(self, node: Node) -> Type | None:
        start, end, kind = self._locals.get(text_of(node), (0, 0, None))
        return kind if start <= node.start_byte < end else None

    def _uses(self) -> Iterator[tuple[str, str]]:
        """Each variable's name, with a name that tells what it is used as."""
        pairs = [(part(node, "right"), part(node, "left")) for node in self.nodes("assignment_expression")]
        for binary in self.nodes("binary_expression"):
            if text_of(part(binary, "operator")) in ("==", "!="):
                pairs += [(part(binary, "left"), part(binary, "right")), (part(binary, "right"), part(binary, "left"))]
        for call in self.nodes("method_invocation", "explicit_constructor_invocation", "object_creation_expression"):
            arguments = arguments_of(call)
            if name_of(call) in _COMPARING and arguments:
                first, second = [part(call, "object"), *arguments][-2:]
                pairs += [(first, second), (second, first)]
                continue
            for callee in self._callees(call):
                if len(callee.parameters) == len(arguments) and callee is not self.member:
                    yield from zip(map(_variable, arguments), (taken.name for taken in callee.parameters), strict=True)
                    if callee.name.startswith("set") and len(arguments) == 1:
                        pairs.append((arguments[0], call))
        yield from ((_variable(used), last_name(other)) for used, other in pairs)

    def _callees(self, call: Node) -> list[Member]:
        if call.type == "method_invocation":
            return [member for member in self.hierarchy.members_named(name_of(call)) if member.kind == "method"]
        parent = self.owner.extends.name if self.owner.extends else ""
        made = {"this": self.owner.name, "super": parent}.get(text_of(part(call, "constructor")))
        found = self.hierarchy.named.get(made or type_of(part(call, "type")).name)
        return [member for member in found.members if member.kind == "constructor"] if found else []


def _roles(name: str, uses: Sequence[tuple[str, str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(role for used, role in uses if used == name and role not in ("", name)))


def _variable(node: Node | None) -> str:
    node = unwrapped(node)
    return text_of(node) if node and node.type == "identifier" else ""
