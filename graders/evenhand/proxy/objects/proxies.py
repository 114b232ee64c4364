"""What a check holds in place of the student's classes and objects. Members go by their declared names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from evenhand.matching.binding import BoundClass
from evenhand.matching.members import BoundMember
from evenhand.matching.nearness import Nearness
from evenhand.proxy.arguments import arrange
from evenhand.proxy.call import Call
from evenhand.proxy.codec.encoder import encode, ref_of
from evenhand.proxy.codec.library_types import is_open
from evenhand.proxy.codec.values import Constant, Option, remote_of
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.operators import Operand
from evenhand.proxy.objects.programs import Programs
from evenhand.proxy.protocol import Equals, Get, New, Static, ToText
from evenhand.proxy.questions import Questions
from evenhand.proxy.session import Question, Session
from evenhand.result import Status
from evenhand.rubric.signature import Type


class Instance(Operand):
    """One of the student's objects. `==` asks whether two are the same object; `equals` asks the student."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and not (name.endswith("__") and self._declared(name.strip("_"), by_custom=False)):
            raise AttributeError(name)
        session, owner, declared = self._session, self._remote.owner, self._remote.declared
        if owner and session.named(owner, name):
            return _member(session, owner, name, self)
        classes = session.binding.classes
        is_librarys = declared is not None and not is_open(declared) and declared.name not in classes
        if is_librarys or (owner is None and self._library.sort_of(name)):
            return self._library.member(name)
        if not self._remote.is_new:
            for other in (other for other in classes.values() if other.named(name) and not other.declared.is_function):
                raise Fault(f"A {self._remote.ref.class_name} came back where a {other.name} was needed.")
        if owner is None or any(base.name not in classes for base in owner.declared.implements):
            return self._library.member(name)
        return _member(session, owner, name, self)

    def __str__(self) -> str:
        """The text that the language itself gives the object."""
        text: str = self._ask_language("toString", ToText, Type("String"))
        return text

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Instance):
            return False
        return (self._remote.life, self._remote.ref.number) == (other._remote.life, other._remote.ref.number)

    def __hash__(self) -> int:
        return hash(self._remote.ref.number)


class ClassProxy:
    """One of the student's classes: call it for an object, or take a constant or a static method from it."""

    def __init__(self, session: Session, programs: Programs, bound: BoundClass) -> None:
        self._session = session
        self._programs = programs
        self._bound = bound
        self._constructors = [candidate for candidate in bound.members if candidate.declared.kind == "constructor"]

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._session.result_of(*self._prepare(arguments, keywords))

    def _prepare(self, arguments: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Question:
        found = self._session.require_class(self._bound)
        if not self._constructors and not arguments and keywords.keys() <= {"typed"}:
            call = Call(
                New(class_id=found.id, types=(), input=keywords.get("typed", "")), f"The {found.name} constructor"
            )
            return Question(call, None)
        bound, given = arrange(self._constructors, arguments, keywords, self._bound.name)
        return self._session.prepare(bound, self._bound, given, class_id=found.id)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _member(self._session, self._bound, name, None)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Instance) and remote_of(value).is_a(self._bound)

    def __repr__(self) -> str:
        return self._bound.name


class Method:
    """One of the student's methods, with all its declared overloads."""

    def __init__(self, session: Session, owner: BoundClass, overloads: list[BoundMember], on: Instance | None) -> None:
        self._session = session
        self._owner = owner
        self._overloads = overloads
        self._on = on

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.call(arguments, keywords=keywords)

    def __eq__(self, other: object) -> bool:
        return bool(self)

    def __bool__(self) -> bool:
        """A check that forgot its brackets would otherwise pass, or blame the student."""
        raise TypeError(f"{self!r} is a method. Call it, with ( ).")

    def __repr__(self) -> str:
        name = self._overloads[0].declared.name
        return name if self._owner.declared.is_function else f"{self._owner.name}.{name}"

    def call(
        self, arguments: Sequence[Any], report: int | None = None, times: int = 1, keywords: Mapping[str, Any] = {}
    ) -> Any:
        """Call it. `report` is a negative index, so that it holds with or without an object as the first argument."""
        return self._session.result_of(*self._prepare(arguments, report, times, keywords))

    def _prepare(
        self, arguments: Sequence[Any], report: int | None = None, times: int = 1, keywords: Mapping[str, Any] = {}
    ) -> Question:
        session, on = self._session, self._on
        class_id = ""
        if on is None and "static" not in self._overloads[0].declared.signature.modifiers:
            if not arguments or not isinstance(arguments[0], Instance):
                raise TypeError(f"The rubric does not declare {self!r} as static, so it needs an object.")
            on, *arguments = arguments  # `Card.play(uno, top)` runs Card's own version, as in Python
            usual = getattr(on, self._overloads[0].declared.name)
            ours = [overload.member for overload in self._overloads]
            if ours == [overload.member for overload in usual._overloads] or any(own and own.abstract for own in ours):
                return cast(Method, usual)._prepare(arguments, report, times, keywords)
        bound, given = arrange(self._overloads, arguments, keywords, self._owner.name)
        if self._on is None and bound.owner:
            class_id = bound.owner.id
        elif on is not None and bound.nearness is Nearness.EXACT and bound.member and bound.member.customary:
            member = session.require_member(bound, self._owner)
            if member.plain_name == "toString":
                return on._question("toString", ToText, Type("String"))
            if member.plain_name == "equals":
                args = tuple(encode(argument, session.agent) for argument in arguments)
                return on._question("equals", Equals, Type("boolean"), args)
        ref = None if on is None else ref_of(on, session.agent)
        index = None if report is None else len(arguments) + report
        return session.prepare(bound, self._owner, given, on=ref, class_id=class_id, report=index, times=times)


# These are functions, not attributes, because a rubric may declare a member of any name.
def session_of(proxy: Instance | ClassProxy | Method) -> Session:
    """The session through which a proxy makes its calls."""
    return proxy._session


def bound_of(proxy: ClassProxy) -> BoundClass:
    """The class that a proxy stands for."""
    return proxy._bound


def questions_for(target: ClassProxy | Method, cases: Iterable[Any]) -> Questions:
    """A call of a method or a constructor for each case."""
    return Questions(target._session, target._prepare, cases)


def text_questions(objects: Sequence[Instance]) -> Questions:
    """A request for the text of each of these objects, of which there is at least one."""
    return Questions(objects[0]._session, lambda case: case[0]._question("toString", ToText, Type("String")), objects)


def programs_of(proxy: ClassProxy) -> Programs:
    """What runs the class as a program."""
    return proxy._programs


def _member(session: Session, owner: BoundClass, name: str, on: Instance | None) -> Any:
    named = session.named(owner, name)
    named = [bound for bound in named if bound.declared.name == name] or named
    if methods := [overload for overload in named if overload.declared.kind == "method"]:
        return Method(session, owner, methods, on)
    if not named:
        raise AttributeError(f"The rubric declares no {name} in {owner.name}.")
    if named[0].declared.kind == "constant":
        return _constant(session, named[0], owner)
    if on is None:
        return session.invoke(named[0], owner, (), class_id=session.require_class(owner).id)
    return session.invoke(named[0], owner, (), on=ref_of(on, session.agent))


def _constant(session: Session, bound: BoundMember, owner: BoundClass) -> Any:
    """Read a constant at run time, and keep its name for reproductions."""
    member = session.require_member(bound, owner)
    assert bound.owner
    if not member.static and member.kind != "value":
        raise session.missing(bound, owner)
    call = Call(Get(class_id=bound.owner.id, member=member.name), session.label(bound, bound.owner), member)
    session.ask(call, recorded=False)
    value, wire = session.decoder.read(call, None), Static(bound.owner.id, member.name)
    if isinstance(value, str):
        session.decoder.text_constants.append(Option(value, wire))
        return session.decoder.text_constants[-1]
    if type(value) in (int, Constant):
        return Constant(value, wire)
    if bound.declared.signature.type == Type("int"):
        raise Fault(f"{call.label} should be an integer.", Status.UNMET, calls=())
    return value
