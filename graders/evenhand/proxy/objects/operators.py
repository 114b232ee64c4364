"""Python's operators and built-in functions on a proxy."""

import operator
import sys
from collections.abc import Callable
from functools import cached_property
from types import FrameType
from typing import Any

from evenhand.matching.members import BoundMember
from evenhand.proxy.call import Call
from evenhand.proxy.codec.encoder import encode, ref_of
from evenhand.proxy.codec.library_types import is_open
from evenhand.proxy.codec.values import Handle, Remote
from evenhand.proxy.fault import Exhausted, Fault
from evenhand.proxy.objects.library import METHODS, Library, Loop
from evenhand.proxy.overloads import choose
from evenhand.proxy.protocol import Iterate, Operate, Request, Value
from evenhand.proxy.session import Question, Session
from evenhand.rubric.signature import Type

# These describe a failure, which must not run the student's code again.
_DESCRIBERS = ("evenhand", "_pytest", "pytest_jsonreport", "pluggy", "reprlib", "pprint", "traceback", "logging")
_LONGEST = sys.maxsize


def _operator(name: str, *, reflected: bool = False) -> Callable[..., Any]:
    return lambda self, *others: self._operate(name, others, reflected=reflected)


def _ordering(name: str) -> Callable[..., Any]:
    return lambda self, other: self._order(name, other)


class Operand(Handle):
    """An object in the agent. An operator on it runs the declared member, or else does what its language does."""

    def __init__(self, session: Session, remote: Remote) -> None:
        super().__init__(remote)
        self._session = session
        self._latest_loop: tuple[tuple[int, int], Loop] | None = None

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", reflected=True)
    __truediv__, __rtruediv__ = _operator("truediv"), _operator("truediv", reflected=True)
    __floordiv__, __rfloordiv__ = _operator("floordiv"), _operator("floordiv", reflected=True)
    __mod__, __rmod__ = _operator("mod"), _operator("mod", reflected=True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", reflected=True)
    __matmul__, __rmatmul__ = _operator("matmul"), _operator("matmul", reflected=True)
    __and__, __or__, __xor__ = _operator("and"), _operator("or"), _operator("xor")
    __lshift__, __rshift__ = _operator("lshift"), _operator("rshift")
    __iadd__, __isub__, __imul__ = _operator("iadd"), _operator("isub"), _operator("imul")
    __neg__, __pos__, __abs__, __invert__ = _operator("neg"), _operator("pos"), _operator("abs"), _operator("invert")
    __round__, __divmod__, __reversed__ = _operator("round"), _operator("divmod"), _operator("reversed")
    __getitem__, __setitem__, __delitem__ = _operator("getitem"), _operator("setitem"), _operator("delitem")
    __lt__, __le__, __gt__, __ge__ = _ordering("lt"), _ordering("le"), _ordering("gt"), _ordering("ge")

    def __int__(self) -> int:
        return int(self._operate("int"))

    def __float__(self) -> float:
        return float(self._operate("float"))

    def __bool__(self) -> bool:
        """True, unless the rubric declares `__bool__`: `assert found` asks whether there is an object."""
        return bool(self._operate("bool")) if self._declared("bool") else True

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._library.call(*arguments, **keywords)

    def __contains__(self, item: object) -> bool:
        has_own = self._remote.owner is None and any(map(self._library.sort_of, METHODS["contains"]))
        if self._declared("contains") or has_own or self._library.sort_of("__contains__"):
            return bool(self._operate("contains", (item,)))
        return any(found == item for found in self)

    def __len__(self) -> int:
        if self._latest_loop and self._latest_loop[0] == _place(sys._getframe(1)):
            # The instruction that has just begun a loop asks, so this is `list` or its like, looking for a hint.
            self._latest_loop[1].takes_all = True
            raise TypeError("There is no hint of the length.")
        length = self._operate("len")
        if not isinstance(length, int) or not 0 <= length <= _LONGEST:
            raise Fault(f"{self._session.calls[-1].label} gave no length.", expected="a length", actual=length)
        return length

    def __iter__(self) -> Loop:
        def start() -> Any:
            return self._library.operate("iter")

        loop = Loop(self._session, start, lambda: self._ask_language("iterator", Iterate, Type("List")))
        self._latest_loop = _place(sys._getframe(1)), loop
        return loop

    def __next__(self) -> Any:
        try:
            return self._library.operate("step")
        except Exhausted:
            self._session.calls[-1].must_throw = True
            raise

    def __repr__(self) -> str:
        """The student's own `repr` where a check asks for it, and there is one."""
        asker = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
        if asker not in _DESCRIBERS and (self._declared("repr", by_custom=False) or self._has_repr()):
            return str(self._operate("repr"))
        return f"a {self._remote.ref.class_name} object"

    @cached_property
    def _library(self) -> Library:
        return Library(self._session, self)

    def _has_repr(self) -> bool:
        binding = self._session.binding
        found = binding.class_named(self._remote.ref.class_name)
        lineage = binding.lineage(found) if found else []
        return not found or any(member.name == "__repr__" for owner in lineage for member in owner.members)

    def _declared(self, name: str, *, by_custom: bool = True) -> list[BoundMember]:
        """The declared members for an operator: under its special name or, `by_custom`, as `size` is for `len`."""
        owner = self._remote.owner
        if owner is None:
            return []
        if special := owner.special(f"__{name}__"):
            return special
        # Where the language has operators, `add` may well mean something else than `+`.
        has_operators = self._session.binding.language.features.dynamic_members
        customs = METHODS.get(name, ()) if by_custom and (not has_operators or name in ("len", "contains")) else ()
        named = ([bound for bound in owner.named(custom) if bound.declared.kind == "method"] for custom in customs)
        return next(filter(None, named), [])

    def _operate(self, name: str, others: tuple[Any, ...] = (), *, reflected: bool = False) -> Any:
        session, owner = self._session, self._remote.owner
        declared = self._declared(f"r{name}" if reflected else name)
        fitting = [bound for bound in declared if len(bound.declared.parameters) == len(others)]
        if owner is None or not fitting:
            if name in ("iadd", "isub", "imul") and not self._library.sort_of(f"__{name}__"):
                return self._operate(name[1:], others)
            return self._library.operate(name, *others, reflected=reflected)
        bound, on = choose(fitting, others, owner.name), ref_of(self, session.agent)
        member = session.require_member(bound, owner)
        if not member.name.endswith("__"):
            return session.invoke(bound, owner, others, on=on)
        # The operator itself is used, since a special method may leave the answer to the other operand.
        args = tuple(encode(other, session.agent) for other in others)
        label, result = session.label(bound, session.require_class(owner)), bound.declared.signature.type
        is_query = bound.declared.is_query and name not in ("iadd", "isub", "imul")
        call = Call(Operate(on=on, operator=name, args=args, reflected=reflected), label, member, is_query)
        return session.result_of(call, None if is_open(result) else result)

    def _order(self, name: str, other: object) -> Any:
        session, owner = self._session, self._remote.owner
        compare = owner.named("compareTo") if owner else []
        if owner and compare and not (self._declared(name) and not compare[0].compares_by_less_than):
            sign = session.invoke(compare[0], owner, (other,), on=ref_of(self, session.agent))
        elif self._declared(name) or session.binding.language.features.dynamic_members:
            return self._operate(name, (other,))
        else:
            sign = self._library.member("compareTo")(other)
        return getattr(operator, name)(sign, 0)

    def _ask_language(self, name: str, kind: type[Request], result: Type, args: tuple[Value, ...] = ()) -> Any:
        """Use an operation that every object has, whether or not the student has written it."""
        return self._session.result_of(*self._question(name, kind, result, args))

    def _question(self, name: str, kind: type[Request], result: Type, args: tuple[Value, ...] = ()) -> Question:
        session, owner = self._session, self._remote.owner
        bound = next(iter(session.named(owner, name)), None) if owner else None
        call = Call(kind(on=ref_of(self, session.agent), args=args), f"{self._remote.ref.class_name}.{name}")
        if owner and owner.found and bound:
            call.label, call.member = session.label(bound, owner.found), bound.member
        elif not session.binding.class_named(self._remote.ref.class_name):
            call.label, call.is_query = f"The object from {self._remote.origin}", kind is not Iterate
        return Question(call, result)


def _place(frame: FrameType) -> tuple[int, int]:
    return id(frame), frame.f_lasti
