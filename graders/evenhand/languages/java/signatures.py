"""Writes signatures and values as Java source."""

from collections.abc import Callable
from typing import Any

from evenhand.rubric.signature import Signature, Type

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_UNUSUAL = {"nan": "NaN", "inf": "POSITIVE_INFINITY", "-inf": "NEGATIVE_INFINITY"}
_NUMBERS = {"long": "{}L", "float": "{}f", "short": "(short) {}", "byte": "(byte) {}"}
_CONCRETE = {
    **dict.fromkeys(("Queue", "Deque"), "LinkedList"),
    **dict.fromkeys(("Set", "HashSet"), "LinkedHashSet"),
    **dict.fromkeys(("SortedSet", "NavigableSet"), "TreeSet"),
    **dict.fromkeys(("SortedMap", "NavigableMap"), "TreeMap"),
    **{name: name for name in ("ArrayList", "LinkedList", "ArrayDeque", "Vector", "TreeSet", "TreeMap")},
}
_USUAL = {"list": "ArrayList", "set": "LinkedHashSet", "map": "LinkedHashMap"}


def spell(signature: Signature) -> tuple[str, str]:
    modifiers = [word for word in ("abstract", "static", "final") if word in signature.modifiers]
    words = [*signature.visibility[:1], *modifiers, str(signature.type or ""), signature.name]
    whole = " ".join(word for word in words if word and word != "package")
    if signature.parameters is not None:
        whole += f"({', '.join(f'{kind} {name}' for kind, name in signature.parameters)})"
    return signature.name, whole


def quoted(text: str, quote: str = '"') -> str:
    def escaped(character: str) -> str:
        if character == quote or character in _ESCAPES:
            return _ESCAPES.get(character, f"\\{quote}")
        units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        return character if character.isprintable() else "".join(f"\\u{unit}" for unit in units)

    return quote + "".join(map(escaped, text)) + quote


def scalar(wire: Any, wanted: Type | None) -> str:
    name = wanted.unboxed if wanted else ""
    match wire:
        case None:
            return "null"
        case bool():
            return str(wire).lower()
        case str():
            return quoted(wire, "'" if name == "char" and len(wire) == 1 else '"')
        case {"float": str(unusual)}:
            return f"{'Float' if name == 'float' else 'Double'}.{_UNUSUAL[unusual]}"
    if name == "double":
        return repr(float(wire))
    is_long = isinstance(wire, int) and not -(2**31) <= wire < 2**31
    return _NUMBERS.get(name, "{}L" if is_long else "{}").format(wire)


def any_value(wanted: Type | None) -> str:
    name = wanted.unboxed if wanted else ""
    is_number = name in ("int", "double", *_NUMBERS)
    return scalar(0 if is_number else {"boolean": False, "char": " ", "String": ""}.get(name), wanted)


def container(
    wire: dict[str, Any], wanted: Type | None, write: Callable[[Any, Type | None], str], name: Callable[[str], str]
) -> str:
    """A new collection or array. `write` gives its items and `name` a class's name. It needs no import."""
    shape, items = next(iter(wire.items()))
    first, second, *_ = (*(wanted.arguments or () if wanted else ()), None, None)
    usual = "LinkedList" if "linked" in wire else _USUAL[shape]
    concrete = f"new java.util.{_CONCRETE.get(wanted.name if wanted else '', usual)}<>"
    if shape == "map":
        entries = ", ".join(f"java.util.Map.entry({write(key, first)}, {write(value, second)})" for key, value in items)
        return f"{concrete}(java.util.Map.ofEntries({entries}))" if items else f"{concrete}()"
    listed = ", ".join(write(item, first) for item in items)
    if wanted and wanted.name == "[]":
        element, dimensions = wanted, ""
        while element.name == "[]" and element.arguments:
            element, dimensions = element.arguments[0], f"{dimensions}[]"
        return f"new {name(element.name)}{dimensions} {{{listed}}}"
    if items == [None]:
        return f"{concrete}(java.util.Collections.singleton(null))"
    maker = "Arrays.asList" if None in items else "List.of"
    return f"{concrete}(java.util.{maker}({listed}))" if items else f"{concrete}()"
