"""The types and members that a source declares."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from tree_sitter import Node

from evenhand.intake import File
from evenhand.languages.java.analysis import syntax
from evenhand.languages.java.analysis.model import Hierarchy, JavaClass, JavaMember
from evenhand.languages.java.analysis.survey import survey
from evenhand.languages.outline import CONSTRUCTOR, Member, Parameter, Visibility
from evenhand.rubric.signature import Type

_VISIBILITIES: tuple[Visibility, ...] = ("public", "protected", "private")
_DEEPEST = 20
_CUSTOMARY = {"main(String[])", "main()", "toString()", "hashCode()", "equals(Object)", "clone()", "finalize()"}
_OF_A_RECORD = (("toString", "String", ()), ("hashCode", "int", ()), ("equals", "boolean", ("Object",)))


def outline(source: syntax.JavaSource) -> Iterator[JavaClass]:
    """The file's types, nested ones too. A `main` outside any class belongs to one that is named after the file."""
    declared = syntax.declarations_in(source.root)
    if any(node.type == "method_declaration" and syntax.name_of(node) == "main" for node in declared):
        unnamed, *nested = _classes(source, source.root, None, 0)
        yield from (*nested, unnamed)  # where two share the file's name, the one that was written comes first
        return
    for node in declared:
        if node.type in syntax.TYPES:
            yield from _classes(source, node, None, 0)


def inherited_members(owner: JavaClass, declarations: Sequence[str]) -> list[Member]:
    """The members that `declarations` declare, placed at the header of the class that inherits them."""
    holder = syntax.declarations_in(syntax.parse(f"class Holder {{ {' '.join(declarations)} }}"))[0]
    heir = replace(owner, kind="class")
    members = [member for node in syntax.declarations_in(holder) for member in _members(heir, node)]
    for member in members:
        member.line, member.implicit = owner.line, True
    return members


def fill_in_type_variables(hierarchy: Hierarchy, declared: Collection[str]) -> None:
    """Give a generic superclass that the rubric does not ask for the types that its subclasses agree on.

    Under `Card extends Link<Card>`, the `T getNext()` of `Link` is then a `Card getNext()`.
    """
    for parent in hierarchy.classes:
        uses = {heir.extends for heir in hierarchy.classes if heir.extends and heir.extends.name == parent.name}
        if len(uses) == 1 and parent.node and parent.name not in declared:
            actual = dict(zip(_type_variables([parent.node]), uses.pop().arguments or (), strict=False))
            for member in parent.members if actual else ():
                member.type = member.type and _filled_in(member.type, actual)
                member.parameters = tuple(
                    replace(given, type=given.type and _filled_in(given.type, actual)) for given in member.parameters
                )


def _filled_in(kind: Type, actual: Mapping[str, Type]) -> Type:
    if kind.arguments:
        return Type(kind.name, tuple(_filled_in(argument, actual) for argument in kind.arguments))
    return actual.get(kind.name, kind)


def visibility_of(modifiers: set[str], otherwise: Visibility = "package") -> Visibility:
    return next((word for word in _VISIBILITIES if word in modifiers), otherwise)


def blank_class(file: File, name: str, outer: JavaClass | None, line: int) -> JavaClass:
    package = survey(file).package
    known_as = f"{outer.id}${name}" if outer else f"{package}.{name}".removeprefix(".")
    return JavaClass(name, known_as, "class", package, file.path, line, outer=outer)


def _classes(source: syntax.JavaSource, node: Node, outer: JavaClass | None, depth: int) -> Iterator[JavaClass]:
    found = blank_class(source.file, syntax.name_of(node) or source.file.stem, outer, syntax.line_of(node))
    modifiers = syntax.modifiers_of(node) | ({"public", "static"} if outer and outer.kind == "interface" else set())
    interfaces = syntax.child(node, "super_interfaces") or syntax.child(node, "extends_interfaces")
    found.node, found.kind = node, syntax.TYPES.get(node.type, "class")
    found.public = "public" in modifiers
    found.abstract = "abstract" in modifiers or found.kind == "interface"
    found.inner = outer is not None and node.type == "class_declaration" and "static" not in modifiers
    found.extends = next(map(syntax.type_of, syntax.parts(syntax.part(node, "superclass"))), None)
    found.implements = (
        tuple(map(syntax.type_of, syntax.parts(syntax.child(interfaces, "type_list")))) if interfaces else ()
    )
    declared = syntax.declarations_in(node)
    found.type_variables = frozenset(_type_variables([node, *declared]))
    found.members = [member for inner in declared for member in _members(found, inner)]
    found.members += _implicit(found, node, visibility_of(modifiers))
    found.runnable = any(member.name == "main" and member.customary for member in found.members)
    yield found
    for inner in declared:
        if inner.type in syntax.TYPES and depth < _DEEPEST:
            yield from _classes(source, inner, found, depth + 1)


def _type_variables(declarations: Sequence[Node]) -> Iterator[str]:
    for declaration in declarations:
        for parameter in syntax.parts(syntax.child(declaration, "type_parameters")):
            yield syntax.text_of(syntax.child(parameter, "type_identifier"))


def _members(owner: JavaClass, node: Node) -> Iterator[Member]:
    modifiers, in_interface = syntax.modifiers_of(node), owner.kind == "interface"
    visibility = visibility_of(modifiers, "public" if in_interface else "package")
    static, final = "static" in modifiers, "final" in modifiers
    name, place = syntax.name_of(node), (owner.file, syntax.line_of(node))
    if node.type == "enum_constant":
        yield JavaMember(name, name, "value", "public", *place, Type(owner.name), static=True, final=True, node=node)
    elif node.type in ("field_declaration", "constant_declaration"):
        static, final = static or in_interface, final or in_interface
        for variable, kind in syntax.variables_of(node):
            name, place = syntax.name_of(variable), (owner.file, syntax.line_of(variable))
            role: Literal["constant", "field"] = "constant" if static and final else "field"
            yield JavaMember(name, name, role, visibility, *place, kind, static=static, final=final, node=variable)
    elif node.type in syntax.CONSTRUCTORS:
        parameters = _parameters(node if syntax.part(node, "parameters") else owner.node)
        visibility = "private" if owner.kind == "enum" else visibility
        yield JavaMember(name, CONSTRUCTOR, "constructor", visibility, *place, None, parameters, node=node)
    elif node.type == "method_declaration":
        result = syntax.type_of(syntax.part(node, "type"), syntax.part(node, "dimensions"))
        parameters = _parameters(node)
        method = JavaMember(name, name, "method", visibility, *place, result, parameters, static, final, node=node)
        method.abstract = "abstract" in modifiers or (in_interface and syntax.part(node, "body") is None)
        method.overrides = "@Override" in modifiers
        method.customary = _call(method) in _CUSTOMARY
        yield method


def _parameters(node: Node | None) -> tuple[Parameter, ...]:
    declared = syntax.parts(syntax.part(node, "parameters"))
    return tuple(
        Parameter(syntax.name_of(variable), kind) for inner in declared for variable, kind in syntax.variables_of(inner)
    )


def _implicit(owner: JavaClass, node: Node, visibility: Visibility) -> list[Member]:
    def made(name: str, kind: Any, seen: Visibility, result: Type | None, **more: Any) -> Member:
        plain_name = CONSTRUCTOR if kind == "constructor" else name
        return JavaMember(name, plain_name, kind, seen, owner.file, owner.line, result, implicit=True, **more)

    if node.type != "record_declaration":
        lacks_one = owner.kind == "class" and all(member.kind != "constructor" for member in owner.members)
        return [made(owner.name, "constructor", visibility, None)] if lacks_one else []
    components = _parameters(node)
    names = frozenset(component.name for component in components)
    members = [made(owner.name, "constructor", visibility, None, parameters=components, assigns=names)]
    for component in components:
        members.append(made(component.name, "field", "private", component.type, final=True))
        members.append(made(component.name, "method", "public", component.type, mentions=frozenset([component.name])))
    for name, result, taken in _OF_A_RECORD:
        parameters = tuple(Parameter("other", Type(kind)) for kind in taken)
        members.append(
            made(name, "method", "public", Type(result), parameters=parameters, customary=True, mentions=names)
        )
    written = {_call(member) for member in owner.members if member.kind in ("method", "constructor")}
    return [member for member in members if member.kind == "field" or _call(member) not in written]


def _call(member: Member) -> str:
    return f"{member.name}({', '.join(str(parameter.type) for parameter in member.parameters)})"
