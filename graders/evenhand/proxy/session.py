"""Turns a check's calls into requests to the agent, and remembers them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from evenhand.languages.outline import Class, Member
from evenhand.matching.binding import Binding, BoundClass
from evenhand.matching.members import BoundMember
from evenhand.proxy.arguments import Arguments, in_order, place_of
from evenhand.proxy.call import Call
from evenhand.proxy.callbacks import Callbacks
from evenhand.proxy.client import Agent
from evenhand.proxy.codec.decoder import Decoder
from evenhand.proxy.codec.encoder import encode
from evenhand.proxy.codec.snapshots import Snapshot, SnapshotReader
from evenhand.proxy.codec.values import Handle, Remote
from evenhand.proxy.failures import does_not_compile, unreadable_reply
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Fields, Get, Invoke, Items, New, Operate, Ref, Request, Set, Value
from evenhand.proxy.recorder import Recorder
from evenhand.result import Finding, Status
from evenhand.rubric.names import words
from evenhand.rubric.signature import Type


@dataclass(frozen=True)
class _Route:
    """What is the same in every call of one member."""

    member: Member
    label: str
    types: tuple[str | None, ...] | None
    order: tuple[tuple[int, bool], ...]  # for each argument: which of the check's it is, and whether it must be text
    is_query: bool


class Question(NamedTuple):
    """A call that is ready to be made, and the declared type of its result."""

    call: Call
    declared: Type | None


class Session(Recorder):
    """Calls one submission's members by their declared names. `handle` makes what a check holds for an object."""

    def __init__(self, binding: Binding, agent: Agent, handle: Callable[["Session", Remote], Handle]) -> None:
        super().__init__(agent)
        self.binding = binding
        self.decoder = Decoder(binding, self, partial(handle, self))
        self.callbacks = Callbacks(binding, self, self.decoder)
        agent.answer_callback = self.callbacks.answer
        # A suite makes thousands of calls, so each name is looked up once.
        self.named = cache(BoundClass.named)
        self._route = cache(self._find_route)
        self._snapshots = SnapshotReader(binding)

    def require_class(self, bound: BoundClass) -> Class:
        """The student's class. Raises Fault if it is missing or does not compile."""
        if bound.found is None and bound.declared.is_function:
            raise self.missing(bound.members[0], bound)
        if bound.found is None:
            raise Fault(f"There is no {bound.name} yet.", Status.MISSING, cause=f"{bound.name} is missing", calls=())
        if bound.found.broken:
            raise does_not_compile(bound.found.name, bound.found.broken)
        return bound.found

    def require_member(self, bound: BoundMember, owner: BoundClass) -> Member:
        """The student's member. Raises Fault if it cannot be called as declared."""
        found = self.require_class(owner)
        if bound.member and bound.member.broken:
            raise does_not_compile(self.label(bound, found), bound.member.broken)
        if bound.member and bound.can_take_arguments:
            return bound.member
        raise self.missing(bound, owner)

    def missing(self, bound: BoundMember, owner: BoundClass) -> Fault:
        """The fault for a member that is missing, or that takes other parameters."""
        home = next(
            other for other in self.binding.classes.values() if any(bound.declared is m for m in other.declared.members)
        )
        where = home.found or owner.found
        name, wanted = self.binding.language.spell(bound.declared.signature)
        cause = f"{name if home.declared.is_function else f'{home.name}.{bound.declared.name}'} is missing"
        if (member := bound.member) and not member.implicit and not bound.can_take_arguments:
            message = f"Your {member.name} takes other parameters than the task gives it. It has to be {wanted}."
            place = Finding(message=member.name, file=member.file, line=member.line)
            return Fault(message, Status.MISSING, cause=cause, place=place, calls=())
        if home.declared.is_function:
            return Fault(f"There is no function `{wanted}` yet.", Status.MISSING, cause=cause, calls=())
        kind = bound.declared.kind
        what = f"this {kind} yet: `{wanted}`" if kind in ("method", "constructor") else f"the {kind} `{name}` yet"
        return Fault(
            f"{home.name} does not have {what}.",
            Status.MISSING,
            cause=cause,
            place=Finding(message=where.name, file=where.file, line=where.line) if where else None,
            calls=(),
        )

    def label(self, bound: BoundMember, found: Class) -> str:
        """What to call a member in a message, in the student's own names."""
        if bound.declared.kind == "constructor":
            return f"The {found.name} constructor"
        name = bound.member.name if bound.member else self.binding.language.spell(bound.declared.signature)[0]
        is_function = any(bound.declared is function for function in self.binding.rubric.functions)
        return name if is_function else f"{(bound.owner or found).name}.{name}"

    def invoke(
        self,
        bound: BoundMember,
        owner: BoundClass,
        arguments: Sequence[Any],
        *,
        on: Ref | None = None,
        class_id: str = "",
    ) -> Any:
        """Call a constructor or a method, or use the attribute that stands for it."""
        return self.result_of(*self.prepare(bound, owner, Arguments(arguments), on=on, class_id=class_id))

    def prepare(
        self,
        bound: BoundMember,
        owner: BoundClass,
        given: Arguments,
        *,
        on: Ref | None = None,
        class_id: str = "",
        report: int | None = None,
        times: int = 1,
    ) -> Question:
        """The call of a member. With `report`, its result is what the argument at that index holds afterwards."""
        route = self._route(bound, owner, bool(given.keywords))
        declared, parameters = bound.declared.signature.type, bound.declared.parameters
        args, keywords = self._encoded(bound, route, given)
        typed = given.typed
        if report is not None:
            report, declared = bound.order.index(report), parameters[report][0]
        name = route.member.name
        request: Request
        if bound.is_attribute:
            request = (Set if args else Get)(on=on, class_id=class_id, member=name, args=args)
        elif route.member.kind == "constructor":
            request = New(class_id=class_id, args=args, keywords=keywords, input=typed, types=route.types)
        elif bound.compares_by_less_than:
            request = Operate(on=on, operator="compare", args=args)
        else:
            request = Invoke(
                on=on,
                class_id=class_id,
                member=name,
                args=args,
                keywords=keywords,
                input=typed,
                types=route.types,
                report=report,
                times=times,
            )
        return Question(Call(request, route.label, route.member, route.is_query), declared)

    def _encoded(
        self, bound: BoundMember, route: _Route, given: Arguments
    ) -> tuple[tuple[Value, ...], tuple[str, ...] | None]:
        """The arguments in the student's order, and the names by which the last of them are passed."""
        values, keywords, parameters = given.positional, given.keywords, bound.declared.parameters
        if keywords and (route.types is not None or bound.is_attribute):
            values, keywords = in_order(bound, given), {}
        if bound.spreads:
            *args, rest = (
                encode(value, self.agent, kind) for value, (kind, _) in zip(values, parameters, strict=False)
            )
            args += rest.items if isinstance(rest, Items) else [rest]
        else:
            order = [pair for pair in route.order if pair[0] < len(values)] if keywords else route.order
            args = [encode(values[i], self.agent, parameters[i][0], as_text=as_text) for i, as_text in order]
        if not keywords:
            return tuple(args), None
        for name, value in keywords.items():
            place = place_of(bound, name)
            args.append(encode(value, self.agent, None if place is None else parameters[place][0]))
        # A parameter that goes only by keyword shows in the body alone.
        known = [*sorted(route.member.mentions), *(parameter.name for parameter in route.member.parameters)]
        spellings = {words(name): name for name in known if name.isidentifier() and name[0].islower()}
        return tuple(args), tuple(spellings.get(words(name), name) for name in keywords)

    def result_of(self, call: Call, declared: Type | None) -> Any:
        """Make a call, and give its value as one of the declared type."""
        call.returns = has_value(declared)
        self.ask(call)
        return self.decoder.read(call, declared) if call.returns else None

    def snapshot(self, request: Fields, class_name: str) -> Snapshot:
        """The fields of an object or a class."""
        call = Call(request, class_name)
        self.ask(call)
        try:
            return self._snapshots.read(
                call.reply, class_name, request.on.number if isinstance(request.on, Ref) else None
            )
        except (TypeError, LookupError, ValueError, AttributeError, RecursionError):
            raise unreadable_reply(call.label) from None

    def _find_route(self, bound: BoundMember, owner: BoundClass, has_keywords: bool) -> _Route:
        typed = self.binding.language.features.static_types
        # An outline has only the parameters that go by position, so it cannot tell whether keywords will fit.
        member = bound.member if has_keywords and not typed else None
        if member is None or member.broken or member.implicit:
            member = self.require_member(bound, owner)
        types = tuple(_erased(parameter.type) for parameter in member.parameters) if typed else None
        if bound.is_attribute:
            order = [(0, False)] * len(bound.declared.parameters)
        elif not bound.can_take_arguments:
            order = [(index, False) for index in range(len(bound.declared.parameters))]
        else:
            pairs = zip(bound.order, member.parameters, strict=False)
            order = [(index, typed and _erased(parameter.type) == "String") for index, parameter in pairs]
        is_query = bound.declared.is_query or member.kind == "constructor"
        return _Route(member, self.label(bound, self.require_class(owner)), types, tuple(order), is_query)


def has_value(declared: Type | None) -> bool:
    """Whether a call whose result has this declared type gives anything."""
    return declared is None or declared.name != "void"


def _erased(kind: Type | None) -> str | None:
    if kind and kind.name == "[]" and kind.arguments:
        return f"{_erased(kind.arguments[0])}[]"
    return kind.name if kind else None
