"""Translates Python's member names and annotations into the rubric's notation."""

import ast

from evenhand.languages.outline import CONSTRUCTOR
from evenhand.languages.python.analysis.syntax import is_dunder, last_name
from evenhand.languages.python.toolchain.compiler import parse_only
from evenhand.rubric.signature import Type

_PLAIN = {"__init__": CONSTRUCTOR, "__str__": "toString", "__repr__": "repr", "__eq__": "equals", "__len__": "size"}
TO_PYTHON = {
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
_FROM_PYTHON = {python: java for java, python in reversed(TO_PYTHON.items())} | {"Sequence": "List", "Dict": "Map"}


def plain_name(name: str) -> str:
    """A member's name without Python's customs."""
    if name in ("to_string", "_str_"):  # meant as the object's text, though Python will not call it
        return "toString"
    return _PLAIN.get(name, name) if is_dunder(name) else name.lstrip("_") or name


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
    arguments = [type_of(item) for item in (inner.elts if isinstance(inner, ast.Tuple) else [inner])]
    known = tuple(filter(None, arguments))
    kind_name = _FROM_PYTHON.get(name, name)
    is_generic = kind_name in ("List", "Set", "Map") or inner is not None
    return Type(kind_name, known if len(known) == len(arguments) or not is_generic else None)


def _nullable(kind: Type | None) -> Type | None:
    return Type(kind.name, kind.arguments, nullable=True) if kind else None


def _expression(text: str) -> ast.expr | None:
    try:
        body = parse_only(text.strip()).body
    except SyntaxError:
        return None
    return body[0].value if body and isinstance(body[0], ast.Expr) else None
