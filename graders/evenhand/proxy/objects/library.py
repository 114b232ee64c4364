"""Using an object by its language's own means, where the rubric declares no member: operators, loops and methods."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self
from weakref import WeakMethod

from evenhand.proxy.call import Call
from evenhand.proxy.codec.encoder import encode, ref_of
from evenhand.proxy.codec.library_types import CALLS, argument_of, is_open, shape_of
from evenhand.proxy.codec.values import Handle, remote_of
from evenhand.proxy.fault import Exhausted, Fault
from evenhand.proxy.protocol import Get, Invoke, Items, Iterate, Operate, Request
from evenhand.proxy.session import Session
from evenhand.result import Status
from evenhand.rubric.names import words
from evenhand.rubric.signature import Type

# A check that takes all that an endless iterator gives has to end.
_MOST_STEPS = 100_000
_UNTIMED_STEPS = 1000
_TIME_LIMITS_IN_ALL = 3

_STEPS = ("next", "step", "hasNext")
_QUERIES = ("len", "repr", "contains", "getitem", "lt", "le", "gt", "ge", "iter", "size", "compare", "isPresent")
_RESULTS = {
    **dict.fromkeys(("hasNext", "contains", "bool"), Type("boolean")),
    **dict.fromkeys(("len", "int"), Type("int")),
    **dict.fromkeys(("setitem", "delitem"), Type("void")),
    "repr": Type("String"),
    "float": Type("double"),
    "iter": Type("Iterator"),
    "reversed": Type("Iterator"),
}
# The methods that serve for Python's operators, in a language that has none.
METHODS = {
    "len": ("size", "length"),
    "contains": ("contains", "containsKey"),
    "getitem": ("get", "charAt"),
    "setitem": ("set", "put"),
    "repr": ("toString",),
    "add": ("plus", "add"),
    "sub": ("minus", "subtract"),
    "mul": ("times", "multiply"),
    "truediv": ("divide",),
    "neg": ("negate",),
    "abs": ("abs",),
}


class Library:
    """The language's own ways to use one object."""

    def __init__(self, session: Session, handle: Handle) -> None:
        self._session = session
        self._handle = handle
        self._remote = remote_of(handle)
        self._has_operators = session.binding.language.features.dynamic_members
        self._sorts: dict[str, Any] = {}
        self._steps = 0
        self._seconds = 0.0

    def sort_of(self, name: str) -> str | None:
        """Whether the object has a "method" or a "field" of this name."""
        if name not in self._sorts:
            self._sorts[name] = self._ask_quietly("has", name)
        return self._sorts[name] or None

    def member(self, name: str) -> Any:
        """A field's value, or a method. Java's names for stepping and calling serve in Python too."""
        if self._has_operators and name in ("hasNext", "has_next") and self.sort_of("__next__"):
            return partial(self.operate, "hasNext")
        for spelling in (name, "_".join(words(name))) if self._has_operators else (name,):
            if self.sort_of(spelling) == "method":
                return partial(self._invoke, spelling)
            if self.sort_of(spelling):
                return self._result(Get(on=self._ref(), member=spelling), spelling, None)
        if self._has_operators and name == "next":
            return partial(self.operate, "next")
        if self._has_operators and name in CALLS and self.sort_of("__call__"):
            return self.call
        kind = self._remote.ref.class_name
        raise Fault(f"A {kind} came back, which has no {name}.", cause=f"{kind} has no {name}")

    def call(self, *arguments: Any, **keywords: Any) -> Any:
        """Call an object that is a function."""
        if self._has_operators:
            return self.operate("call", *arguments, keywords=keywords)
        return self._invoke(str(self._ask_quietly("callee")), *arguments, **keywords)

    def operate(self, operator: str, *arguments: Any, reflected: bool = False, keywords: Mapping[str, Any] = {}) -> Any:
        """Apply one of the operators of docs/agents.md."""
        if not self._has_operators and operator not in ("iter", "step"):
            methods = () if reflected else METHODS.get(operator, ())
            if name := next(filter(self.sort_of, methods), None):
                return self._invoke(name, *arguments)
            raise Fault(f"A {self._remote.ref.class_name} has no method for `{operator}`.", Status.MISSING)
        args, names = self._encoded(arguments, keywords)
        request = Operate(on=self._ref(), operator=operator, args=args, keywords=names, reflected=reflected)
        return self._result(request, operator, _RESULTS.get(operator))

    def _invoke(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        args, names = self._encoded(arguments, keywords)
        request = Invoke(on=self._ref(), member=name, args=args, keywords=names)
        return self._result(request, name, _RESULTS[name] if name == "hasNext" else None)

    def _encoded(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[Any, tuple[str, ...] | None]:
        if keywords and not self._has_operators:
            raise TypeError("This language has no keyword arguments.")
        values = (*arguments, *keywords.values())
        return tuple(encode(value, self._session.agent) for value in values), tuple(keywords) or None

    def _result(self, request: Request, name: str, result: Type | None) -> Any:
        declared = self._remote.declared
        if name in ("next", "step") or (name == "get" and declared and declared.name == "Optional"):
            result = argument_of(declared)
        elif name in CALLS and (shape := shape_of(declared)):
            result = shape.result
        origin = "" if self._is_students() else self._remote.origin
        call = Call(request, self._label(name), is_query=name in _QUERIES, origin=origin)
        began = time.monotonic()
        try:
            return self._session.result_of(call, None if is_open(result) else result)
        finally:
            if name in _STEPS:
                self._count_step(name, time.monotonic() - began)

    def _label(self, name: str) -> str:
        name = {"step": "next", "iter": "iterator"}.get(name, name)
        if self._is_students():
            return f"{self._remote.ref.class_name}.{name}"
        if name in ("next", "hasNext", "iterator"):
            return f"The iterator from {self._remote.origin}"
        return f"The {'function' if name in CALLS else 'object'} from {self._remote.origin}"

    def _is_students(self) -> bool:
        return self._session.binding.class_named(self._remote.ref.class_name) is not None

    def _count_step(self, name: str, seconds: float) -> None:
        self._steps += name != "hasNext"
        self._seconds += seconds
        limits = self._session.binding.rubric.limits
        is_late = self._seconds > _TIME_LIMITS_IN_ALL * (limits.cpu_seconds + limits.wall_seconds)
        if self._steps > _MOST_STEPS or (is_late and self._steps > _UNTIMED_STEPS):
            message = f"{self._label('next')} gives items without end. Look for what should stop it."
            raise Fault(message, Status.CPU_LIMIT, cause=f"{self._label('next')} stops", calls=())

    def _ask_quietly(self, operator: str, *args: str) -> Any:
        """A question of ours, which no reproduction shows."""
        call = Call(Operate(on=self._ref(), operator=operator, args=args), self._label(args[0] if args else "call"))
        return self._session.ask(call, recorded=False)

    def _ref(self) -> Any:
        return ref_of(self._handle, self._session.agent)


class Loop:
    """A check's loop over an object. It takes one item at a time, so the object may be endless, or change meanwhile."""

    def __init__(self, session: Session, start: Callable[[], Any], everything: Callable[[], list[Any]]) -> None:
        self._session = session
        self._start = start
        self._everything = everything
        self._iterator: Any = None
        self._first = 0  # the index of its first call
        self._rest: Any = None
        self.takes_all = False  # as `list` does, so one request will do
        self._is_begun = False
        session.put_off.append(WeakMethod(self._begin))  # the iterator has to be older than any later change

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if self.takes_all:
            self._rest = self._rest or iter(self._everything())
            return next(self._rest)
        try:
            return next(self._opened())
        except Exhausted:
            self._merge_steps()
            raise

    def __getattr__(self, name: str) -> Any:
        """`iter(deque).hasNext()`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._opened(), name)

    def _begin(self) -> None:
        if not (self._is_begun or self.takes_all):
            self._opened()

    def _opened(self) -> Any:
        if self._iterator is None:
            self._is_begun = True
            self._first = len(self._session.calls)
            self._iterator = self._start()
        return self._iterator

    def _merge_steps(self) -> None:
        """A whole loop with no other call in it is recorded as one call, which makes a short reproduction."""
        calls = self._session.calls[self._first :]
        steps = calls[1:]
        ref = remote_of(self._iterator).ref
        is_whole = steps and isinstance(calls[0].request, Operate) and calls[0].request.operator == "iter"
        if is_whole and all(step.request == Operate(on=ref, operator="step") for step in steps):
            items = Items("list", tuple(step.value for step in steps if not step.failed))
            whole = Call(Iterate(on=calls[0].request.on), calls[0].label, calls[0].member, is_query=False, value=items)
            self._session.calls[self._first :] = [whole]
