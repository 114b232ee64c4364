"""A check's values, as the agent takes them."""

import math
from collections import deque
from typing import Any

from evenhand.proxy.client import Agent
from evenhand.proxy.decoder import ANY_COLLECTION, NATIVE
from evenhand.proxy.values import Constant, Handle, Option
from evenhand.rubric.signature import Type

_LONGEST_INTEGER = 14_000  # bits: Python refuses to read many more in decimal


def encode(value: Any, agent: Agent, declared: Type | None = None, *, as_text: bool = False) -> Any:
    """`as_text` is for a student's parameter that takes text, where the rubric has a number or an enum's value."""
    if isinstance(value, int) and value.bit_length() > _LONGEST_INTEGER:
        return {"int": f"{value:x}"}
    if type(value) is int and not as_text:
        return value
    first, second, *_ = *((declared and declared.arguments) or ()), None, None
    match value:
        case Handle():
            if value._life != agent.life:
                raise agent.death or RuntimeError(
                    "This object is from an earlier check or run. Keep only plain data between them."
                )
            return {"ref": value._ref}
        case Option() if as_text and isinstance(value.wire, dict):
            return str(value)
        case Option() | Constant():
            return value.wire
        case int() if as_text:
            return str(value)
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case None | int() | float() | str():
            return value
        case deque():
            return {"list": [encode(item, agent, first) for item in value], "linked": True}
        case tuple() if declared is None or not (declared.name in NATIVE or declared.name in ANY_COLLECTION):
            return {"list": [encode(item, agent) for item in value], "tuple": True}
        case list() | tuple() | range():
            return {"list": [encode(item, agent, first) for item in value]}
        case set() | frozenset():
            return {"set": [encode(item, agent) for item in sorted(value, key=repr)]}
        case dict():
            return {"map": [[encode(key, agent), encode(item, agent, second)] for key, item in value.items()]}
    raise TypeError(f"A {type(value).__name__} cannot be passed to a submission.")
