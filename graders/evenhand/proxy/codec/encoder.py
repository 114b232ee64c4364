"""A check's values, as the agent takes them."""

import math
from collections import deque
from typing import Any

from evenhand.proxy.client import Agent
from evenhand.proxy.codec.decoder import ANY_COLLECTION, NATIVE
from evenhand.proxy.codec.library_types import argument_of
from evenhand.proxy.codec.tagged import tagged
from evenhand.proxy.codec.values import Constant, Handle, Maybe, Option, remote_of
from evenhand.proxy.protocol import Hexadecimal, Items, NonFinite, Pairs, Ref, Static, Value
from evenhand.rubric.signature import Type

_LONGEST_INTEGER = 14_000  # bits: Python refuses to read many more in decimal


def encode(value: Any, agent: Agent, declared: Type | None = None, *, as_text: bool = False) -> Value:
    """A value for the agent. With `as_text`, a number or an enum's value goes as text, as the student takes it."""
    if isinstance(value, int) and value.bit_length() > _LONGEST_INTEGER:
        return Hexadecimal(f"{value:x}")
    if type(value) is int and not as_text and (declared is None or declared.name == "int"):
        return value
    if declared and declared.name == "Optional" and not isinstance(value, Handle):
        return encode(value.value if isinstance(value, Maybe) else value, agent, argument_of(declared))
    if type(value).__module__ == "numpy":
        plain = encode(value.tolist(), agent, declared)
        return Items("array", plain.items) if isinstance(plain, Items) else plain
    if not isinstance(value, Handle | Option | Constant) and (wire := tagged(value, declared, agent.loans)):
        return wire.text if wire.kind == "path" and (as_text or declared == Type("String")) else wire
    first, second, *_ = *((declared and declared.arguments) or ()), None, None
    match value:
        case Handle():
            return ref_of(value, agent)
        case Option() if as_text and isinstance(value.sent, Static):
            return str(value)
        case Option() | Constant():
            return value.sent
        case int() if as_text:
            return str(value)
        case float() if not math.isfinite(value):
            return NonFinite(str(value))
        case None | int() | float() | str():
            return value
        case deque():
            return Items("linked", tuple(encode(item, agent, first) for item in value))
        case tuple() if declared is None or not (declared.name in NATIVE or declared.name in ANY_COLLECTION):
            return Items("tuple", tuple(encode(item, agent) for item in value))
        case list() | tuple() | range():
            return Items("list", tuple(encode(item, agent, first) for item in value))
        case set() | frozenset():
            return Items("set", tuple(encode(item, agent) for item in sorted(value, key=repr)))
        case dict():
            return Pairs(tuple((encode(key, agent), encode(item, agent, second)) for key, item in value.items()))
        case slice():
            return Items("slice", (value.start, value.stop, value.step))
        case _ if callable(value):
            return agent.loans.lend(value, declared)
    raise TypeError(f"A {type(value).__name__} cannot be passed to a submission.")


def ref_of(handle: Handle, agent: Agent) -> Ref:
    """The agent's name for an object, provided that it still has the object."""
    remote = remote_of(handle)
    if remote.life != agent.life:
        raise agent.death or RuntimeError(
            "This object is from an earlier check or run. Keep only plain data between them."
        )
    return remote.ref
