"""Turns a check's calls into requests to the agent, and remembers them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from evenhand.languages.outline import Class, Member
from evenhand.matching.binding import Binding, BoundClass
from evenhand.matching.members import BoundMember
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.decoder import Decoder
from evenhand.proxy.encoder import encode
from evenhand.proxy.failures import does_not_compile, unreadable_reply
from evenhand.proxy.fault import Fault
from evenhand.proxy.snapshots import Snapshots
from evenhand.proxy.values import Handle, Option, Snapshot
from evenhand.result import Finding, Status
from evenhand.rubric.signature import Type


@dataclass(frozen=True)
class _Route:
    """What is the same in every call of one member."""

    member: Member
    label: str
    request: dict[str, Any]
    order: tuple[tuple[int, bool], ...]  # for each argument: which of the check's it is, and whether it must be text
    is_query: bool


class Session:
    def __init__(self, binding: Binding, agent: Agent, handle: type[Handle]) -> None:
        self.binding = binding
        self.agent = agent
        self.calls: list[Call] = []  # in this check
        self.focus: Call | None = None  # the run of a program that the check is reading
        self.known: dict[str, list[Option]] = {}  # the options of each enum and choice
        self.text_constants: list[Option] = []  # the student's named constants that are text
        self.decoder = Decoder(self, handle)
        # A suite makes thousands of calls, so each name is looked up once.
        self.class_of = cache(binding.bound_class_of)
        self.named = cache(BoundClass.named)
        self._route = cache(self._find_route)
        self._snapshots = Snapshots(binding)

    def reset(self) -> None:
        self.agent.reset()
        self.calls, self.focus = [], None

    def ask(self, call: Call, *, recorded: bool = True) -> dict[str, Any]:
        if recorded:
            self.calls.append(call)
            self.focus = None
        try:
            return self.agent.ask(call)
        except Fault as fault:
            if fault.calls is None:
                fault.calls = self.calls[:] if recorded else [call]
            fault.hint = call.refusal or fault.hint
            raise

    def require_class(self, bound: BoundClass) -> Class:
        if bound.found is None:
            raise Fault(f"There is no {bound.name} yet.", Status.MISSING, cause=f"{bound.name} is missing", calls=())
        if bound.found.broken:
            raise does_not_compile(bound.found.name, bound.found.broken)
        return bound.found

    def require_member(self, bound: BoundMember, owner: BoundClass) -> Member:
        found = self.require_class(owner)
        if bound.member and bound.member.broken:
            raise does_not_compile(self.label(bound, found), bound.member.broken)
        if bound.member and bound.can_take_arguments:
            return bound.member
        raise self.missing(bound, owner)

    def missing(self, bound: BoundMember, owner: BoundClass) -> Fault:
        home = next(
            each for each in self.binding.classes.values() if any(bound.declared is m for m in each.declared.members)
        )
        where = home.found or owner.found
        wanted = self.binding.language.spell(bound.declared.signature)[1]
        cause = f"{home.name}.{bound.declared.name} is missing"
        if (member := bound.member) and not member.implicit and not bound.can_take_arguments:
            message = f"Your {member.name} takes other parameters than the task gives it. It has to be {wanted}."
            place = Finding(message=member.name, file=member.file, line=member.line)
            return Fault(message, Status.MISSING, cause=cause, place=place, calls=())
        return Fault(
            f"{home.name} has no {wanted} yet.",
            Status.MISSING,
            cause=cause,
            place=Finding(message=where.name, file=where.file, line=where.line) if where else None,
            calls=(),
        )

    def label(self, bound: BoundMember, found: Class) -> str:
        if bound.declared.kind == "constructor":
            return f"The {found.name} constructor"
        name = bound.member.name if bound.member else self.binding.language.spell(bound.declared.signature)[0]
        return f"{(bound.owner or found).name}.{name}"

    def invoke(
        self,
        bound: BoundMember,
        owner: BoundClass,
        target: dict[str, Any],
        arguments: Sequence[Any],
        report: int | None = None,
    ) -> Any:
        """Call a constructor or a method, or use the attribute that stands for it.

        With `report`, the result is what the argument at that index holds afterwards.
        """
        route, declared = self._route(bound, owner), bound.declared.signature.type
        request = route.request | target
        request["args"] = [
            encode(arguments[index], self.agent, bound.declared.parameters[index][0], as_text=as_text)
            for index, as_text in route.order
        ]
        if report is not None:
            request["report"], declared = bound.order.index(report), bound.declared.parameters[report][0]
        return self.result_of(Call(request, route.label, route.member, route.is_query), declared)

    def result_of(self, call: Call, declared: Type | None) -> Any:
        call.returns = declared is None or declared.name != "void"
        self.ask(call)
        return self.decoder.read(call, declared) if call.returns else None

    def snapshot(self, target: dict[str, Any], class_name: str) -> Snapshot:
        call = Call({"op": "fields", **target}, class_name)
        answer = self.ask(call)
        call.objects = answer.get("objects")
        try:
            return self._snapshots.read(answer, class_name, target.get("on", {}).get("ref"))
        except (TypeError, LookupError, ValueError, AttributeError, RecursionError):
            raise unreadable_reply(call.label) from None

    def _find_route(self, bound: BoundMember, owner: BoundClass) -> _Route:
        member, typed = self.require_member(bound, owner), self.binding.language.features.static_types
        request: dict[str, Any] = {"member": member.name}
        if bound.is_attribute:
            request["op"] = "set" if bound.declared.parameters else "get"
            order = [(0, False)] * len(bound.declared.parameters)
        else:
            request["op"] = "new" if member.kind == "constructor" else "call"
            request["types"] = [_erased(each.type) for each in member.parameters] if typed else None
            pairs = zip(bound.order, member.parameters, strict=False)
            order = [(index, typed and _erased(each.type) == "String") for index, each in pairs]
        is_query = bound.declared.is_query or member.kind == "constructor"
        return _Route(member, self.label(bound, self.require_class(owner)), request, tuple(order), is_query)


def _erased(kind: Type | None) -> str | None:
    if kind and kind.name == "[]" and kind.arguments:
        return f"{_erased(kind.arguments[0])}[]"
    return kind.name if kind else None
