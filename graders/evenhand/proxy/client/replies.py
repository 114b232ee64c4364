"""Parses an agent's reply. Student code can write one itself, so every part is checked and trimmed."""

import json
import re
from functools import lru_cache
from typing import Any

from evenhand.proxy.protocol import (
    CallbackRequest,
    Equals,
    Error,
    Fields,
    Frame,
    Hexadecimal,
    Items,
    Iterate,
    Load,
    New,
    NonFinite,
    Pairs,
    Ref,
    Refusal,
    Reply,
    Request,
    Static,
    Tagged,
    ToText,
    Value,
)
from evenhand.result import Problem

_DEEPEST = 60
_LONGEST_INTEGER = 14_100  # bits: Python refuses to print many more
_HEXADECIMAL = re.compile("-?[0-9a-f]+")
_LONGEST_ERRORS = 1 << 16
_MOST_FRAMES = 12
_MOST_PROBLEMS = 100
_MOST_REFUSALS = 25
_VALUE_TYPES: dict[type[Request], type] = {ToText: str, Equals: bool, Iterate: Items, Fields: Pairs}
_ref = lru_cache(1024)(Ref)  # a linked list brings the same hundreds of objects again and again


def read_reply(line: bytes, kind: type[Request]) -> Reply:
    """The reply to a request of this kind. Raises ValueError if it has the wrong form."""
    try:
        answer = json.loads(line.decode())
        return Reply(
            **_outcome(answer, kind),
            needs_restart=bool(answer.get("needs_restart")),
            stderr=_text(answer, "stderr", _LONGEST_ERRORS),
            refused=tuple(map(_refusal, _records(answer.get("refused"), _MOST_REFUSALS))),
            seen=tuple(New(class_id=call["class"], args=_values(call["args"], 0)) for call in answer.get("seen", ())),
        )
    except (RecursionError, TypeError, LookupError, AttributeError) as error:
        raise ValueError("The reply has the wrong form.") from error


def read_callback(line: bytes) -> CallbackRequest:
    """An agent's request for a callback. Raises ValueError if it has the wrong form."""
    try:
        message = json.loads(line.decode())
    except RecursionError as error:
        raise ValueError("The request is too deep.") from error
    match {"keywords": []} | message:
        case {"callback": int(loan), "args": list(args), "keywords": list(names)} if len(names) <= len(args):
            return CallbackRequest(loan, _values(args, 0), tuple(map(str, names)))
    raise ValueError("The request has the wrong form.")


def read_value(data: Any, depth: int = 0) -> Value:
    """A value, from its JSON. Raises ValueError if it has the wrong form."""
    if type(data) is not dict:
        if type(data) is list or (type(data) is int and data.bit_length() > _LONGEST_INTEGER):
            raise ValueError("This is no value.")
        return data  # type: ignore[no-any-return]
    number, class_name = data.get("ref"), data.get("class")
    if type(number) is int and type(class_name) is str and number.bit_length() < 64:  # the usual case: keep it quick
        return _ref(number, class_name) if len(class_name) < 200 else Ref(number, class_name)
    match data:
        case {"static": str(owner), "name": str(name), "value": int() | str() as value}:
            read_value(value)
            return Static(owner, name, value)
        case {"static": str(owner), "name": str(name)}:
            return Static(owner, name)
        case {"list": list(items)}:
            return Items("tuple" if data.get("tuple") else "list", _values(items, depth))
        case {"set": list(items)}:
            return Items("set", _values(items, depth))
        case {"map": list(pairs)}:
            return Pairs(tuple((key, item) for key, item in (_values(pair, depth) for pair in pairs)))
        case {"int": str(digits)} if _HEXADECIMAL.fullmatch(digits):
            return Hexadecimal(digits)
        case {"float": "nan" | "inf" | "-inf" as text}:
            return NonFinite(text)
        case {"as": str(kind), "text": str(text)}:
            return Tagged(kind, text)
    raise ValueError("This is no value.")


def _values(items: Any, depth: int) -> tuple[Value, ...]:
    if depth > _DEEPEST or not isinstance(items, list):
        raise ValueError("This is no list of values.")
    return tuple([read_value(item, depth + 1) for item in items])


def _outcome(answer: Any, kind: type[Request]) -> dict[str, Any]:
    """The fields of a Reply that say how the request ended."""
    if "value" not in answer:
        return {"error": _error(answer["error"])}
    if kind is Load:
        if not isinstance(answer["value"], list):
            raise ValueError("This is no list of problems.")
        return {"problems": tuple(map(_problem, filter(_is_place, _records(answer["value"], _MOST_PROBLEMS))))}
    value = read_value(answer["value"])
    if not isinstance(value, _VALUE_TYPES.get(kind, object)):
        raise ValueError("The value does not suit the request.")
    if kind is not Fields:
        return {"value": value}
    objects = {int(number): fields for number, fields in answer.get("objects", {}).items()}
    for fields in objects.values():
        for name, part in fields.items():
            if type(part) is not int or part.bit_length() > _LONGEST_INTEGER:  # most are small integers
                fields[name] = read_value(part)
    return {"value": value, "static": frozenset(answer.get("static", ())), "objects": objects}


def _error(data: Any) -> Error:
    if not isinstance(data["kind"], str):
        raise ValueError("The error has no kind.")
    family = data.get("family")
    return Error(
        kind=data["kind"],
        message=_text(data, "message", 1000),
        trace=_trace(data.get("trace")),
        type=_text(data, "type", 100),
        family=tuple(name[:100] for name in family[:50] if isinstance(name, str)) if isinstance(family, list) else (),
        cause=_text(data, "cause", 5000),
        stdin_exhausted=bool(data.get("stdin_exhausted")),
        code=code % 256 if type(code := data.get("code")) is int else None,
    )


def _refusal(data: dict[str, Any]) -> Refusal:
    return Refusal(_text(data, "kind", 20), _text(data, "path", 200), _trace([data]), bool(data.get("thrown")))


def _problem(data: dict[str, Any]) -> Problem:
    message, explanation = _text(data, "message", 2000), _text(data, "explanation", 2000)
    return Problem(message=message, explanation=explanation or None, file=data["file"], line=data["line"])


def _trace(data: Any) -> tuple[Frame, ...]:
    frames = []
    for frame in filter(_is_place, _records(data, _MOST_FRAMES)):
        times = frame["times"] if isinstance(frame.get("times"), int) else 1
        frames.append(Frame(frame["file"], frame["line"], _text(frame, "function", 100), times))
    return tuple(frames)


def _is_place(data: dict[str, Any]) -> bool:
    return isinstance(data.get("file"), str) and isinstance(data.get("line"), int) and data["line"] > 0


def _records(data: Any, most: int) -> list[dict[str, Any]]:
    return [item for item in data[:most] if isinstance(item, dict)] if isinstance(data, list) else []


def _text(data: dict[str, Any], key: str, longest: int) -> str:
    text = data.get(key)
    return text[:longest] if isinstance(text, str) else ""
