"""Writes the rubric's names, signatures and types as Python source."""

import keyword
import re

from evenhand.languages.python.analysis.notation import TO_PYTHON
from evenhand.rubric.signature import Signature, Type

_SPECIAL = {
    ("toString", 0): "__str__",
    ("equals", 1): "__eq__",
    ("hashCode", 0): "__hash__",
    ("iterator", 0): "__iter__",
}
# Java's types that Python has under another name, which takes no arguments or other ones.
_COUNTERPARTS = {
    **dict.fromkeys(
        ("Function", "BiFunction", "UnaryOperator", "BinaryOperator", "Comparator", "Runnable"), "Callable"
    ),
    **dict.fromkeys(("Predicate", "BiPredicate", "Consumer", "BiConsumer", "Supplier", "Callable"), "Callable"),
    **dict.fromkeys(("IntPredicate", "IntUnaryOperator", "IntBinaryOperator", "DoubleUnaryOperator"), "Callable"),
    **dict.fromkeys(("Scanner", "Reader", "BufferedReader"), "TextIO"),
    "RuntimeException": "Exception",
    "IllegalArgumentException": "ValueError",
    "IllegalStateException": "RuntimeError",
    "IOException": "OSError",
    "File": "Path",
    "BigInteger": "int",
    "BigDecimal": "Decimal",
    "LocalDate": "date",
    "LocalTime": "time",
    **dict.fromkeys(("LocalDateTime", "ZonedDateTime", "OffsetDateTime", "Instant"), "datetime"),
    "Duration": "timedelta",
}
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    snake = _WORD_START.sub("_", name).lower()
    return f"{snake}_" if keyword.iskeyword(snake) else snake


def spell(signature: Signature) -> tuple[str, str]:
    name = signature.name if signature.name.isupper() else snake_case(signature.name)
    if signature.visibility and "public" not in signature.visibility and not name.startswith("_"):
        name = f"_{name}"
    if signature.parameters is None:
        return name, f"{name}: {spell_type(signature.type)}"
    name = _SPECIAL.get((signature.name, len(signature.parameters)), name) if signature.type else "__init__"
    parameters = [] if "static" in signature.modifiers else ["self"]
    parameters += [f"{snake_case(parameter)}: {spell_type(kind)}" for kind, parameter in signature.parameters]
    if signature.varargs:
        array, last = signature.parameters[-1]
        parameters[-1] = f"*{snake_case(last)}: {spell_type(array.arguments[0] if array.arguments else None)}"
    return name, f"{name}({', '.join(parameters)}) -> {spell_type(signature.type)}".removesuffix(" -> None")


def spell_type(kind: Type | None) -> str:
    if kind is None:
        return "None"
    if kind.name == "Optional" and kind.arguments:
        return f"{spell_type(kind.arguments[0])} | None"
    or_none = " | None" if kind.nullable else ""
    if kind.name in _COUNTERPARTS:
        return _COUNTERPARTS[kind.name] + or_none
    arguments = f"[{', '.join(map(spell_type, kind.arguments))}]" if kind.arguments else ""
    return TO_PYTHON.get(kind.unboxed, kind.name) + arguments + or_none
