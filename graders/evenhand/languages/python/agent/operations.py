"""What the agent does for each kind of request: the only place where it calls the student's members."""

from __future__ import annotations

import sys
from threading import current_thread
from threading import enumerate as live_threads
from time import monotonic, sleep

from .failures import Refusal
from .fields import Fields
from .introspection import is_a, lineage, name_of, spellings
from .operators import Operators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from .modules import Modules
    from .values import Values

    Message = dict[str, Any]

_MOST_SEEN = 60
_SECONDS_FOR_THREADS = 1
_COLLECTIONS = {"list", "set", "map"}


class Operations:
    """Has a `do_` method for each request's `op`. It lasts until the next fresh start."""

    def __init__(self, modules: Modules, values: Values) -> None:
        self._modules = modules
        self._values = values
        self._fields = Fields(values)
        self._operators = Operators()
        self.callee: object = None  # the function that the latest request called
        self.seen: list[Message] | None = None  # the constructor calls of a program that is watched

    def arguments(self, request: Message) -> list[Any]:
        return list(map(self._values.decode, request.get("args", ())))

    def do_new(self, request: Message) -> Message:
        kind = self._values.find(request["class"])
        self.callee = kind.__init__
        positional, keywords = _split(self.arguments(request), request)
        return self._value(kind(*positional, **keywords))

    def do_call(self, request: Message) -> Message:
        target = self._target(request)
        if "on" in request and "class" in request:
            owner = self._values.find(request["class"])
            stored = [vars(c)[n] for n in spellings(owner, request["member"]) for c in lineage(owner) if n in vars(c)]
            if not stored:
                raise Refusal("missing", f"{name_of(owner)} has no {request['member']}.")
            self.callee = callee = stored[0].__get__(target, type(target))
        else:
            self.callee = callee = self._values.member(target, request["member"])
        arguments = self.arguments(request)
        positional, keywords = _split(arguments, request)
        result = callee(*positional, **keywords)
        if (times := request.get("times", 1)) > 1:
            has_collection = any(type(part) is dict and part.keys() & _COLLECTIONS for part in request.get("args", ()))
            for _ in range(times - 1):
                if has_collection:  # the last call may have changed it
                    positional, keywords = _split(self.arguments(request), request)
                result = callee(*positional, **keywords)
        return self._value(arguments[request["report"]] if "report" in request else result)

    def do_operate(self, request: Message) -> Message:
        positional, keywords = _split(self.arguments(request), request)
        operands = (
            [*positional, self._target(request)] if request["reflected"] else [self._target(request), *positional]
        )
        return self._value(self._operators.apply(request["operator"], operands, keywords))

    def do_get(self, request: Message) -> Message:
        return self._value(self._values.member(self._target(request), request["member"]))

    def do_set(self, request: Message) -> Message:
        target = self._target(request)
        names = spellings(target, request["member"])
        name = next((parameter for parameter in names[:-1] if hasattr(target, parameter)), names[0])
        setattr(target, name, *self.arguments(request))
        return {"value": None}

    def do_str(self, request: Message) -> Message:
        target = self._target(request)
        self.callee = type(target).__str__
        return self._value(str.__str__(str(target)))

    def do_eq(self, request: Message) -> Message:
        target = self._target(request)
        self.callee = type(target).__eq__
        return {"value": bool(target == self.arguments(request)[0])}

    def do_items(self, request: Message) -> Message:
        items = self._operators.items(self._target(request))
        return {"value": {"list": [self._values.encode(item) for item in items]}}

    def do_fields(self, request: Message) -> Message:
        return self._fields.read(self._target(request))

    def do_main(self, request: Message) -> Message:
        source = self._modules.sources.get(request["class"].partition("//")[0])
        if source is None:
            raise Refusal("missing", f"There is no {request['class']}.")
        if request.get("watch"):
            self.seen, self._watched = [], request["watch"]
            sys.setprofile(self._watch)
        try:
            self._modules.run_script(source, request.get("args", ()))
        finally:
            sys.setprofile(None)
        _await_threads()
        return {"value": None}

    def _value(self, value: object) -> Message:
        return {"value": self._values.encode(value)}

    def _target(self, request: Message) -> Any:
        return self._values.decode(request["on"]) if "on" in request else self._values.find(request["class"])

    def _watch(self, frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if event != "call" or code.co_name != "__init__" or not code.co_argcount or self.seen is None:
            return
        count = code.co_argcount + code.co_kwonlyargcount
        made, *arguments = (frame.f_locals.get(name) for name in code.co_varnames[:count])
        identity = None if is_a(made, type) else self._values.identify(type(made))
        constructor = getattr(type(made), "__init__", None)
        # A call that is handed up to a superclass is not another object.
        if identity in self._watched and getattr(constructor, "__code__", None) is code:
            if code.co_flags & 4:  # *args
                arguments += frame.f_locals[code.co_varnames[count]]
            try:
                self.seen.append({"class": identity, "args": list(map(self._values.encode, arguments))})
            except Refusal:
                sys.setprofile(None)
            if len(self.seen) == _MOST_SEEN:
                sys.setprofile(None)


def _await_threads() -> None:
    """A program lasts until its threads end. One that is only idle, as in a pool, never does."""
    deadline = monotonic() + _SECONDS_FOR_THREADS
    while monotonic() < deadline and any(not (each.daemon or each is current_thread()) for each in live_threads()):
        sleep(0.002)


def _split(arguments: list[Any], request: Message) -> tuple[list[Any], dict[str, Any]]:
    """The positional arguments, and the last ones by the request's `keywords`."""
    if not (names := request.get("keywords")):
        return arguments, {}
    return arguments[: -len(names)], dict(zip(names, arguments[-len(names) :], strict=True))
