"""Names and types, from the rubric's notation to Python's and back."""

import ast
import keyword
import re

from evenhand.languages.outline import CONSTRUCTOR
from evenhand.languages.python.analysis.parser import parse_only
from evenhand.languages.python.analysis.syntax import is_dunder, last_name
from evenhand.rubric.signature import Signature, Type

_PLAIN = {"__init__": CONSTRUCTOR, "__str__": "toString", "__repr__": "repr", "__eq__": "equals", "__len__": "size"}
_SPECIAL = {("toString", 0): "__str__", ("equals", 1): "__eq__", ("hashCode", 0): "__hash__"}
_TO_PYTHON = {
    **dict.fromkeys(("int", "long", "short", "byte"), "int"),
    **dict.fromkeys(("double", "float"), "float"),
    **dict.fromkeys(("String", "char"), "str"),
    **dict.fromkeys(("List", "ArrayList", "LinkedList", "[]"), "list"),
    **dict.fromkeys(("Set", "HashSet", "TreeSet"), "set"),
    **dict.fromkeys(("Map", "HashMap", "TreeMap"), "dict"),
    "boolean": "bool",
    "Object": "object",
    "void": "None",
}
# The first of each group above is the one that the rubric would use.
_FROM_PYTHON = {python: java for java, python in reversed(_TO_PYTHON.items())} | {"Sequence": "List", "Dict": "Map"}
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    snake = _WORD_START.sub("_", name).lower()
    return f"{snake}_" if keyword.iskeyword(snake) else snake


def plain_name(name: str) -> str:
    """A member's name without Python's customs."""
    if name in ("to_string", "_str_"):  # meant as the object's text, though Python will not call it
        return "toString"
    return _PLAIN.get(name, name) if is_dunder(name) else name.lstrip("_") or name


def spell(signature: Signature) -> tuple[str, str]:
    name = signature.name if signature.name.isupper() else snake_case(signature.name)
    if signature.visibility and "public" not in signature.visibility:
        name = f"_{name}"
    if signature.parameters is None:
        return name, f"{name}: {_annotation(signature.type)}"
    name = _SPECIAL.get((signature.name, len(signature.parameters)), name) if signature.type else "__init__"
    parameters = [] if "static" in signature.modifiers else ["self"]
    parameters += [f"{snake_case(each)}: {_annotation(kind)}" for kind, each in signature.parameters]
    return name, f"{name}({', '.join(parameters)}) -> {_annotation(signature.type)}".removesuffix(" -> None")


def type_of(annotation: ast.expr | None) -> Type | None:
    """What an annotation says, where that is one type."""
    match annotation:
        case ast.Constant(value=None):
            return Type("void")
        case ast.Constant(value=str(text)):
            return type_of(_expression(text))
        case (
            ast.BinOp(left=kind, right=ast.Constant(value=None)) | ast.BinOp(left=ast.Constant(value=None), right=kind)
        ):
            return _nullable(type_of(kind))
        case ast.Subscript(slice=kind) if last_name(annotation) == "Optional":
            return _nullable(type_of(kind))
        case ast.Subscript(slice=kind) if last_name(annotation) in ("Final", "ClassVar"):
            return type_of(kind)
    name = last_name(annotation)
    if name in ("", "Any", "Union", "Final", "ClassVar"):
        return None
    inner = annotation.slice if isinstance(annotation, ast.Subscript) else None
    arguments = [type_of(each) for each in (inner.elts if isinstance(inner, ast.Tuple) else [inner])]
    known = tuple(filter(None, arguments))
    kind_name = _FROM_PYTHON.get(name, name)
    is_generic = kind_name in ("List", "Set", "Map") or inner is not None
    return Type(kind_name, known if len(known) == len(arguments) or not is_generic else None)


def _annotation(kind: Type | None) -> str:
    if kind is None:
        return "None"
    arguments = f"[{', '.join(map(_annotation, kind.arguments))}]" if kind.arguments else ""
    return _TO_PYTHON.get(kind.unboxed, kind.name) + arguments + (" | None" if kind.nullable else "")


def _nullable(kind: Type | None) -> Type | None:
    return Type(kind.name, kind.arguments, nullable=True) if kind else None


def _expression(text: str) -> ast.expr | None:
    try:
        body = parse_only(text.strip()).body
    except SyntaxError:
        return None
    return body[0].value if body and isinstance(body[0], ast.Expr) else None
