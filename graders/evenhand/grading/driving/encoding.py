"""A check's values, as the agent takes them."""

import math
from collections import deque
from typing import Any

from evenhand.grading.driving.agent import Agent
from evenhand.grading.driving.values import Constant, Handle, Option


def encode(value: Any, agent: Agent, *, as_text: bool = False) -> Any:
    """`as_text` is for a student's parameter that takes text, where the rubric has a number or an enum's value."""
    if type(value) is int and not as_text:
        return value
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
            return {"list": [encode(each, agent) for each in value], "linked": True}
        case list() | tuple() | range():
            return {"list": [encode(each, agent) for each in value]}
        case set() | frozenset():
            return {"set": [encode(each, agent) for each in sorted(value, key=repr)]}
        case dict():
            return {"map": [[encode(key, agent), encode(each, agent)] for key, each in value.items()]}
    raise TypeError(f"A {type(value).__name__} cannot be passed to a submission.")
