"""Writes the rubric's names, signatures and types as Python source."""

import keyword
import re

from evenhand.languages.python.analysis.notation import TO_PYTHON
from evenhand.rubric.signature import Signature, Type

_SPECIAL = {("toString", 0): "__str__", ("equals", 1): "__eq__", ("hashCode", 0): "__hash__"}
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    snake = _WORD_START.sub("_", name).lower()
    return f"{snake}_" if keyword.iskeyword(snake) else snake


def spell(signature: Signature) -> tuple[str, str]:
    name = signature.name if signature.name.isupper() else snake_case(signature.name)
    if signature.visibility and "public" not in signature.visibility:
        name = f"_{name}"
    if signature.parameters is None:
        return name, f"{name}: {spell_type(signature.type)}"
    name = _SPECIAL.get((signature.name, len(signature.parameters)), name) if signature.type else "__init__"
    parameters = [] if "static" in signature.modifiers else ["self"]
    parameters += [f"{snake_case(parameter)}: {spell_type(kind)}" for kind, parameter in signature.parameters]
    return name, f"{name}({', '.join(parameters)}) -> {spell_type(signature.type)}".removesuffix(" -> None")


def spell_type(kind: Type | None) -> str:
    if kind is None:
        return "None"
    arguments = f"[{', '.join(map(spell_type, kind.arguments))}]" if kind.arguments else ""
    return TO_PYTHON.get(kind.unboxed, kind.name) + arguments + (" | None" if kind.nullable else "")
