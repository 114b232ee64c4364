"""Writes signatures and values as Java source."""

from typing import Any

from evenhand.rubric.signature import Signature, Type

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_UNUSUAL = {"nan": "NaN", "inf": "POSITIVE_INFINITY", "-inf": "NEGATIVE_INFINITY"}
_NUMBERS = {"long": "{}L", "float": "{}f", "short": "(short) {}", "byte": "(byte) {}"}


def spell(signature: Signature) -> tuple[str, str]:
    modifiers = [word for word in ("abstract", "static", "final") if word in signature.modifiers]
    generic = f"<{', '.join(map(str, signature.type_parameters))}>" if signature.type_parameters else ""
    words = [*signature.visibility[:1], *modifiers, generic, str(signature.type or ""), signature.name]
    whole = " ".join(word for word in words if word and word != "package")
    if signature.parameters is not None:
        parameters = [f"{kind} {name}" for kind, name in signature.parameters]
        if signature.varargs:
            parameters[-1] = parameters[-1].replace("[] ", "... ")
        whole += f"({', '.join(parameters)})"
    if signature.throws:
        whole += f" throws {', '.join(map(str, signature.throws))}"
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
