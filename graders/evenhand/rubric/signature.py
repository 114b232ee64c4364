"""Types and member signatures, as a rubric declares them. The notation is Java's, for every language."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

VISIBILITIES = ("public", "protected", "package", "private")
_MODIFIERS = ("static", "final", "abstract")
_WITHOUT_EFFECT = ("|", "default", "synchronized")

_SAME_TYPE = {
    "Integer": "int",
    "Long": "long",
    "Short": "short",
    "Byte": "byte",
    "Double": "double",
    "Float": "float",
    "Boolean": "boolean",
    "Character": "char",
}


@dataclass(frozen=True)
class Type:
    """A type by its simple name. An array is `Type("[]", (element,))`, and a wildcard stands for its bound."""

    name: str
    arguments: "tuple[Type, ...] | None" = ()  # None where the language does not say
    nullable: bool = False
    written: str = field(default="", compare=False, repr=False)  # where that says more, as `? super T` does

    @property
    def unboxed(self) -> str:
        return _SAME_TYPE.get(self.name, self.name)

    def __str__(self) -> str:
        if self.written:
            return self.written
        if self.name == "[]" and self.arguments:
            return f"{self.arguments[0]}[]"
        return f"{self.name}<{', '.join(map(str, self.arguments))}>" if self.arguments else self.name


@dataclass(frozen=True)
class Signature:
    """A field (no `parameters`), a constructor (no `type`) or a method."""

    name: str
    type: Type | None
    parameters: tuple[tuple[Type, str], ...] | None
    visibility: tuple[str, ...]  # any of these; empty where it is free
    modifiers: frozenset[str]  # static, final, abstract
    type_parameters: tuple[Type, ...] = ()
    varargs: bool = False  # the last parameter, an array, is written with `...`
    throws: tuple[Type, ...] = ()


def parse_type(text: str) -> Type:
    tokens = _tokens(text)
    parsed = _take_type(tokens)
    if tokens:
        raise ValueError(f"unexpected '{tokens[-1]}' after the type")
    return parsed


def parse_class_name(text: str) -> tuple[str, tuple[Type, ...]]:
    """Read `Card` or `Tree<K extends Comparable<K>, V>`, as a name and type parameters."""
    tokens = _tokens(text)
    name, type_parameters = _take_name(tokens, "a name"), _take_type_parameters(tokens)
    if tokens:
        raise ValueError(f"unexpected '{tokens[-1]}' after the name")
    return name, type_parameters


def parse_signature(text: str) -> Signature:
    """Read `private|protected int value`, `public Card(int value)` or `Card? getNext()`."""
    tokens = _tokens(text.rstrip().removesuffix(";"))
    before: list[str] = []
    while tokens and tokens[-1] in (*VISIBILITIES, *_MODIFIERS, *_WITHOUT_EFFECT):
        before.append(tokens.pop())
    type_parameters = _take_type_parameters(tokens)
    is_constructor = len(tokens) > 1 and tokens[-2] == "("
    kind = None if is_constructor else _take_type(tokens)
    name = _take_name(tokens, "a name after the type")
    varargs = "..." in tokens
    parameters = _take_parameters(tokens) if _take(tokens, "(") else None
    throws = _take_list(tokens, _take_type) if _take(tokens, "throws") else ()
    if tokens:
        raise ValueError(f"unexpected '{tokens[-1]}'")
    visibility = tuple(word for word in before if word in VISIBILITIES)
    modifiers = frozenset(before).intersection(_MODIFIERS)
    return Signature(name, kind, parameters, visibility, modifiers, type_parameters, varargs, throws)


def _tokens(text: str) -> list[str]:
    """The tokens in reverse, so that the next one can be popped. Annotations are left out, as none is graded."""
    return [token for token in re.findall(r"@?\w+|\[\]|\.\.\.|\S", text)[::-1] if token[0] != "@"]


def _take(tokens: list[str], wanted: str) -> bool:
    """Pop the next token if it is `wanted`, and say whether it was."""
    if is_next := tokens[-1:] == [wanted]:
        tokens.pop()
    return is_next


def _take_name(tokens: list[str], what: str) -> str:
    if not tokens or not tokens[-1].isidentifier():
        raise ValueError(f"expected {what}" + (f", not '{tokens[-1]}'" if tokens else ""))
    return tokens.pop()


def _take_list(tokens: list[str], take: Callable[[list[str]], Type], separator: str = ",") -> tuple[Type, ...]:
    items = [take(tokens)]
    while _take(tokens, separator):
        items.append(take(tokens))
    return tuple(items)


def _take_bracketed(tokens: list[str], take: Callable[[list[str]], Type]) -> tuple[Type, ...]:
    """The list between `<` and `>`, if one comes next."""
    if not _take(tokens, "<"):
        return ()
    items = _take_list(tokens, take)
    if not _take(tokens, ">"):
        raise ValueError("expected '>'")
    return items


def _take_type(tokens: list[str]) -> Type:
    path = [_take_name(tokens, "a type")]
    while _take(tokens, "."):
        path.append(_take_name(tokens, "a name after '.'"))
    parsed = Type(path[-1], _take_bracketed(tokens, _take_argument), _take(tokens, "?"))
    if path[1:]:
        parsed = replace(parsed, written=".".join([*path[:-1], str(parsed)]))
    return _take_dimensions(tokens, parsed)


def _take_dimensions(tokens: list[str], element: Type) -> Type:
    while _take(tokens, "[]"):
        element = Type("[]", (element,), _take(tokens, "?"))
    return element


def _take_argument(tokens: list[str]) -> Type:
    if not _take(tokens, "?"):
        return _take_type(tokens)
    for word in ("extends", "super"):
        if _take(tokens, word):
            bound = _take_type(tokens)
            return replace(bound, written=f"? {word} {bound}")
    return Type("Object", written="?")


def _take_type_parameters(tokens: list[str]) -> tuple[Type, ...]:
    return _take_bracketed(tokens, _take_type_parameter)


def _take_type_parameter(tokens: list[str]) -> Type:
    name = _take_name(tokens, "a name for each type parameter")
    if not _take(tokens, "extends"):
        return Type(name)
    return Type(name, written=f"{name} extends {' & '.join(map(str, _take_list(tokens, _take_type, '&')))}")


def _take_parameters(tokens: list[str]) -> tuple[tuple[Type, str], ...]:
    parameters: list[tuple[Type, str]] = []
    while not _take(tokens, ")"):
        if parameters and not _take(tokens, ","):
            raise ValueError("expected ',' or ')'")
        _take(tokens, "final")
        kind, is_varargs = _take_type(tokens), _take(tokens, "...")
        name = _take_name(tokens, "a name for each parameter")
        if is_varargs and tokens[-1:] != [")"]:
            raise ValueError("only the last parameter can have '...'")
        parameters.append((Type("[]", (kind,)) if is_varargs else _take_dimensions(tokens, kind), name))
    return tuple(parameters)
