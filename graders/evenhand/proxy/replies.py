"""Reading an agent's reply. Student code can write one itself, so nothing in it is taken on trust."""

import json
import re
from typing import Any

from evenhand.languages.outline import Program
from evenhand.result import Finding, Problem

_DEEPEST = 60
_LONGEST_INTEGER = 14_100  # bits: Python refuses to print many more
_HEXADECIMAL = re.compile("-?[0-9a-f]+")
_MOST_FRAMES = 12
_MOST_PROBLEMS = 100
_FLOATS = ("nan", "inf", "-inf")


def read_reply(reply: bytes, op: str) -> dict[str, Any]:
    """A reply that has a well-formed `value`, or else an `error`. Raises ValueError for anything else."""
    try:
        answer = json.loads(reply.decode())
    except RecursionError:
        raise ValueError("The reply is nested too deeply.") from None
    match answer:
        case {"value": value}:
            is_sound = _suits(value, op)
        case {"error": {"kind": str()}}:
            is_sound = True
        case _:
            is_sound = False
    if not is_sound or not _are_constructor_calls(answer.get("seen", [])):
        raise ValueError("The reply has the wrong form.")
    return dict(answer)


def is_instance(wire: Any, class_id: str, program: Program) -> bool:
    """Whether a value may be an object of this class: it is an object, and not of another of the student's."""
    if not isinstance(wire, dict) or "ref" not in wire:
        return False
    lineage = [each for each in program.classes if each.name == wire["class"] and each.kind != "module"]
    for heir in lineage:  # which grows as we go
        if heir.id == class_id:
            return True
        parent = heir.extends and heir.extends.name
        lineage += [each for each in program.classes if each.name == parent and each not in lineage]
    return not lineage


def read_text(wire: Any, longest: int) -> str:
    return wire[:longest] if isinstance(wire, str) else ""


def read_names(wire: Any) -> list[str]:
    return [read_text(each, 100) for each in _items(wire, 50)]


def read_trace(wire: Any, program: Program) -> list[Finding]:
    frames = [each for each in _items(wire, _MOST_FRAMES) if _is_place(each, program)]
    return [
        Finding(message=read_text(each.get("function"), 100), file=each["file"], line=each["line"]) for each in frames
    ]


def read_problems(wire: Any, program: Program) -> list[Problem]:
    return [
        Problem(
            message=read_text(each.get("message"), 2000),
            explanation=read_text(each.get("explanation"), 2000) or None,
            file=each["file"],
            line=each["line"],
        )
        for each in _items(wire, _MOST_PROBLEMS)
        if _is_place(each, program)
    ]


def _items(wire: Any, most: int) -> list[Any]:
    return wire[:most] if isinstance(wire, list) else []


def _is_place(wire: Any, program: Program) -> bool:
    match wire:
        case {"file": str(path), "line": int(line)}:
            return any(file.path == path and 0 < line <= file.text.count("\n") + 1 for file in program.files)
    return False


def _suits(wire: Any, op: str) -> bool:
    match op:
        case "load":
            return isinstance(wire, list)
        case "str":
            return isinstance(wire, str)
        case "eq":
            return isinstance(wire, bool)
        case "items":
            return isinstance(wire, dict) and "list" in wire and _is_value(wire)
    return _is_value(wire)


def _are_constructor_calls(wire: Any) -> bool:
    return isinstance(wire, list) and all(
        isinstance(each, dict) and _is_value({"list": each.get("args")}) for each in wire
    )


def _is_value(wire: Any, depth: int = 0) -> bool:
    if not isinstance(wire, dict):
        return wire.bit_length() <= _LONGEST_INTEGER if isinstance(wire, int) else not isinstance(wire, list)
    match wire:
        case {"ref": int(ref), "class": str()}:
            return len(wire) == 2 and _is_value(ref)
        case {"static": str(), "name": str(), "value": int() | str() as value}:
            return len(wire) == 3 and _is_value(value)
        case {"static": str(), "name": str()}:
            return len(wire) == 2
        case {"list": list(items), "tuple": True}:
            return len(wire) == 2 and _is_value({"list": items}, depth)
        case _ if len(wire) != 1 or depth > _DEEPEST:
            return False
        case {"int": str(digits)}:
            return bool(_HEXADECIMAL.fullmatch(digits))
        case {"list": list(items)} | {"set": list(items)}:
            return all(_is_value(each, depth + 1) for each in items)
        case {"map": list(pairs)}:
            return all(
                isinstance(pair, list) and len(pair) == 2 and all(_is_value(each, depth + 1) for each in pair)
                for pair in pairs
            )
    return wire.get("float") in _FLOATS
