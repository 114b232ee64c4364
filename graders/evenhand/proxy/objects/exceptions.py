"""Expecting an exception, by a kind that every language has or by the student's own class."""

import builtins
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from evenhand.proxy.codec.values import Described
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.proxies import ClassProxy, bound_of
from evenhand.proxy.session import Session
from evenhand.result import Status

Kind = str | ClassProxy | type[BaseException]


@contextmanager
def expecting(session: Session, kinds: Sequence[Kind], saying: str) -> Iterator[None]:
    possible = [kind for kind in kinds if not isinstance(kind, ClassProxy) or bound_of(kind).found]
    accepted = [_names_of(kind, session) for kind in possible or kinds or ["any"]]
    named = [names[0] for names in accepted]
    wanted = " or ".join(_in_language(named, session)) if kinds else "an exception"
    earlier = session.calls[-1:]
    try:
        yield
    except Fault as fault:
        if fault.status is not Status.EXCEPTION or not fault.calls or session.calls[-1:] == earlier:
            raise
        call, thrown = fault.calls[-1], fault.family[0] if fault.family else "an error"
        if thrown in session.binding.language.unintended_exceptions and thrown not in named:
            on_purpose = Described(f"it throws {wanted} on purpose")
            raise replace(fault, expected=on_purpose, actual=Described(f"it throws {thrown}")) from None
        if not any(name in fault.family for names in accepted for name in names):
            message = f"{call.label} threw {thrown}, but should throw {wanted}."
            raise _wrong(fault, message, wanted, thrown, f"throws {thrown}, not {wanted}") from None
        said = fault.exception_message
        if saying.casefold() not in said.casefold():
            message = f"{call.label} threw {thrown} with the wrong message."
            expected = f"a message with “{saying}” in it"
            raise _wrong(fault, message, expected, said or "no message", "throws with the wrong message") from None
        call.must_throw = True
    else:
        if session.calls[-1:] == earlier:
            raise ValueError("The block of `raises` calls none of the student's code.")
        message = f"{session.calls[-1].label} should throw {wanted} here."
        raise Fault(
            message, expected=Described(wanted), actual=Described("no exception"), remark=f"should throw {wanted}"
        )


def _in_language(names: Sequence[str], session: Session) -> Sequence[str]:
    """A check may name a class for each language. A student should read only of their own."""
    is_python = "ValueError" in session.binding.language.exceptions["argument"]
    own = [name for name in names if session.binding.class_named(name) or hasattr(builtins, name) == is_python]
    return list(dict.fromkeys(own or names))


def _names_of(kind: Kind, session: Session) -> tuple[str, ...]:
    if isinstance(kind, type):
        return (kind.__name__,)
    if isinstance(kind, ClassProxy):
        return (session.require_class(bound_of(kind)).name,)
    known = session.binding.language.exceptions
    if kind in known:
        return known[kind]
    name = kind.rpartition(".")[2]
    if name in session.binding.classes:
        return (session.require_class(session.binding.classes[name]).name,)
    if not name[:1].isupper():
        kinds = ", ".join(map(repr, known))
        raise ValueError(f"`raises` takes an exception's class or its name, or one of {kinds}; not {kind!r}.")
    return (name, getattr(getattr(builtins, name, None), "__name__", name))  # IOError is another name for OSError


def _wrong(fault: Fault, message: str, expected: str, actual: str, remark: str) -> Fault:
    fault = replace(fault, message=message, status=Status.WRONG_ANSWER, cause=None, remark=remark)
    return replace(fault, expected=Described(expected), actual=Described(actual))
