"""Parses Java with tree-sitter, and answers small questions about its trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from evenhand.intake import File
from evenhand.rubric.signature import Type

TYPES: dict[str, Literal["class", "enum", "interface"]] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
}
CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_DEEPEST_TYPE = 10
_BEFORE_ELLIPSIS = re.compile(r"@\w+(?:\.\w+)* *(?=\.\.\.)")  # tree-sitter cannot read `String @NotNull ... words`


@dataclass(eq=False)
class JavaSource:
    """One file and its syntax tree."""

    file: File
    text: str  # the file's, or the same lines without what cannot be parsed

    @cached_property
    def root(self) -> Node:
        return parse(_BEFORE_ELLIPSIS.sub(lambda found: " " * len(found[0]), self.text))


def parse(text: str) -> Node:
    return Parser(_grammar()).parse(text.encode("utf-8", "replace")).root_node


@cache
def _grammar() -> Language:
    return Language(tree_sitter_java.language())


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def part(node: Node | None, field: str) -> Node | None:
    return node.child_by_field_name(field) if node else None


def name_of(node: Node | None) -> str:
    return text_of(part(node, "name"))


def line_of(node: Node) -> int:
    """The line of a declaration's name, or of any other node's start."""
    return (part(node, "name") or node).start_point[0] + 1


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.type.endswith("comment")] if node else []


def child(node: Node, kind: str) -> Node | None:
    return next((inner for inner in node.children if inner.type == kind), None)


def descendants(node: Node | None) -> Iterator[Node]:
    """`node` and the named nodes below it, in the order of the source."""
    waiting = [node] if node else []
    while waiting:
        yield (node := waiting.pop())
        waiting += node.named_children[::-1]


def modifiers_of(node: Node) -> set[str]:
    """A declaration's modifiers, and its annotations with their `@`."""
    found = child(node, "modifiers")
    return {text_of(modifier).replace("@java.lang.", "@") for modifier in found.children} if found else set()


def declarations_in(node: Node) -> list[Node]:
    """What a type declares, or a file."""
    found: list[Node] = []
    for inner in parts(part(node, "body") or node):
        found += parts(inner) if inner.type == "enum_body_declarations" else [inner]
    return found


def arguments_of(node: Node) -> list[Node]:
    return parts(part(node, "arguments"))


def unwrapped(node: Node | None) -> Node | None:
    while node and node.type in ("parenthesized_expression", "cast_expression") and parts(node):
        node = parts(node)[-1]
    return node


def last_name(node: Node | None) -> str:
    """`c` of `a.b.c` and of `a.c()`."""
    node = unwrapped(node)
    return text_of(node if node and node.type == "identifier" else part(node, "field") or part(node, "name"))


def type_of(node: Node | None, dimensions: Node | None = None, depth: int = 0) -> Type:
    """The type that a node spells. A wildcard stands for its bound."""
    if node is None or depth > _DEEPEST_TYPE:
        return Type("Object")
    inner = parts(node)
    if node.type == "array_type":
        found = type_of(part(node, "element"), part(node, "dimensions"), depth + 1)
    elif node.type == "generic_type":
        arguments = tuple(type_of(argument, None, depth + 1) for argument in parts(child(node, "type_arguments")))
        found = Type(type_of(inner[0], None, depth + 1).name, arguments)
    elif node.type in ("wildcard", "annotated_type", "scoped_type_identifier"):
        found = type_of(inner[-1] if inner else None, None, depth + 1)
    else:
        found = Type(text_of(node))
    for _ in range(min(text_of(dimensions).count("["), _DEEPEST_TYPE)):
        found = Type("[]", (found,))
    return found


def variables_of(node: Node) -> list[tuple[Node, Type]]:
    """Each variable that a declaration, a parameter or a loop introduces: the node that has its name, and its type."""
    if node.type == "spread_parameter":
        inner = [inner for inner in parts(node) if inner.type != "modifiers"]
        return [(inner[-1], Type("[]", (type_of(inner[0]),)))]
    if node.type in ("formal_parameter", "enhanced_for_statement", "resource", "instanceof_expression"):
        declarators = [node] if part(node, "name") else []
    else:
        declarators = node.children_by_field_name("declarator")
    kind_node = part(node, "type") or part(node, "right")
    return [(declarator, type_of(kind_node, part(declarator, "dimensions"))) for declarator in declarators]
