"""Types and member signatures, as a rubric declares them. The notation is Java's, for every language."""

import re
from dataclasses import dataclass

VISIBILITIES = ("public", "protected", "package", "private")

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
    """A type by its simple name. An array is `Type("[]", (element,))`."""

    name: str
    arguments: "tuple[Type, ...] | None" = ()  # None where the language does not say
    nullable: bool = False

    @property
    def unboxed(self) -> str:
        return _SAME_TYPE.get(self.name, self.name)

    def __str__(self) -> str:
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


def parse_type(text: str) -> Type:
    tokens = _tokens(text)
    parsed = _take_type(tokens)
    if tokens:
        raise ValueError(f"unexpected '{tokens[-1]}' after the type")
    return parsed


def parse_signature(text: str) -> Signature:
    """Read `private|protected int value`, `public Card(int value)` or `Card? getNext()`."""
    tokens = _tokens(text)
    visibility: list[str] = []
    modifiers: set[str] = set()
    while tokens and tokens[-1] in {*VISIBILITIES, "|", "static", "final", "abstract"}:
        word = tokens.pop()
        if word in VISIBILITIES:
            visibility.append(word)
        elif word != "|":
            modifiers.add(word)
    is_constructor = len(tokens) > 1 and tokens[-2] == "("
    kind = None if is_constructor else _take_type(tokens)
    name = _take_name(tokens, "a name after the type")
    parameters = _take_parameters(tokens) if _take(tokens, "(") else None
    if tokens:
        raise ValueError(f"unexpected '{tokens[-1]}'")
    return Signature(name, kind, parameters, tuple(visibility), frozenset(modifiers))


def _tokens(text: str) -> list[str]:
    """Last first, so that the next one can be popped."""
    return re.findall(r"\w+|\[\]|\S", text)[::-1]


def _take(tokens: list[str], wanted: str) -> bool:
    return bool(tokens) and tokens[-1] == wanted and bool(tokens.pop())


def _take_name(tokens: list[str], what: str) -> str:
    if not tokens or not tokens[-1].isidentifier():
        raise ValueError(f"expected {what}" + (f", not '{tokens[-1]}'" if tokens else ""))
    return tokens.pop()


def _take_type(tokens: list[str]) -> Type:
    name = _take_name(tokens, "a type")
    arguments: list[Type] = []
    if _take(tokens, "<"):
        while not arguments or _take(tokens, ","):
            arguments.append(_take_type(tokens))
        if not _take(tokens, ">"):
            raise ValueError("expected '>'")
    parsed = Type(name, tuple(arguments), _take(tokens, "?"))
    while _take(tokens, "[]"):
        parsed = Type("[]", (parsed,), _take(tokens, "?"))
    return parsed


def _take_parameters(tokens: list[str]) -> tuple[tuple[Type, str], ...]:
    parameters: list[tuple[Type, str]] = []
    while not _take(tokens, ")"):
        if parameters and not _take(tokens, ","):
            raise ValueError("expected ',' or ')'")
        parameters.append((_take_type(tokens), _take_name(tokens, "a name for each parameter")))
    return tuple(parameters)
