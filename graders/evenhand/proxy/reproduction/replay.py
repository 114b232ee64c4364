"""Making a check's calls again in fresh state, to see whether they end as they did."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.proxy.call import Call
from evenhand.proxy.failures import REPLAY
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.programs import without_addresses
from evenhand.proxy.protocol import Fields, Items, Pairs, Ref, Reply, Request, Static, ToText, Value, refs
from evenhand.proxy.session import Session
from evenhand.result import Status

# A replay's time is what the limits count, so that a busy machine loses no reproduction. They do not see a quick call,
# which counts a fixed amount. The clock, with a wide margin, bounds calls that are only just too quick to be seen.
_SECONDS_A_CALL = 0.0002
_SHARE_OF_THE_CLOCK = 0.1


class Replay:
    """Tries ways to reach the `last` call of a check, which ended in `fault`."""

    def __init__(self, session: Session, last: Call, fault: Fault) -> None:
        self._agent = session.agent
        self._last = last
        self._fault = fault
        self._renamed: dict[Ref, Ref] = {}  # each object in the check, and the one that stands for it now
        self.seconds = 0.0
        self.has_stopped = False  # a replay met a limit or ended the agent, which is too costly to try again

    def repeats(self, calls: Sequence[Call]) -> bool:
        """Whether the last call, made after `calls` alone, ends as it did in the check."""
        began, counted = time.monotonic(), self.seconds
        self._agent.reset()
        self._renamed = {}
        try:
            return all(map(self._prepares, calls)) and self._ends_alike()
        except Fault as fault:
            self.has_stopped |= fault.status is not Status.EXCEPTION
            return False
        finally:
            self.seconds = max(self.seconds, counted + _SHARE_OF_THE_CLOCK * (time.monotonic() - began))

    def text_of(self, on: Ref | Static) -> str | None:
        """What printing an object shows, straight after a replay. None if that fails."""
        try:
            return str(self._ask(ToText(on=on)).value)
        except Fault as fault:
            self.has_stopped |= fault.status is not Status.EXCEPTION
            return None

    def _prepares(self, call: Call) -> bool:
        try:
            again = self._ask(call.request)
        except Fault as fault:
            if call.must_throw and fault.status is Status.EXCEPTION:
                return True
            raise
        self._pair(call.value, again.value)
        return not call.must_throw

    def _ends_alike(self) -> bool:
        last, original = self._last, self._fault
        try:
            again = self._ask(last.request)
        except Fault as fault:
            if not last.failed or fault.status not in (Status.EXCEPTION, original.status):
                raise
            is_same_place = fault.trace[:1] == original.trace[:1] or bool(fault.recursion and original.recursion)
            return not original.family or (fault.family == original.family and is_same_place)
        if last.failed or without_addresses(again.printed) != without_addresses(last.printed):
            return False
        if isinstance(last.request, Fields):
            return _state(last.reply) == _state(again.reply)
        if isinstance(last.value, str) and isinstance(again.value, str):
            return without_addresses(last.value) == without_addresses(again.value)
        self._pair(last.value, again.value)
        # A new object is paired with whatever comes back now. If that reads as expected, the failure is not shown.
        is_named = isinstance(original.expected, str) and original.expected != original.actual
        if is_named and isinstance(last.value, Ref) and self.text_of(last.value) == original.expected:
            return False
        return again.value == _renumbered(last.value, self._renamed)

    def _ask(self, request: Request) -> Call:
        if not set(refs(request)) <= set(self._renamed):
            raise Fault("No call has made this object.", Status.EXCEPTION)
        on = self._renamed[request.on] if isinstance(request.on, Ref) else request.on
        args = tuple(_renumbered(argument, self._renamed) for argument in request.args)
        call = Call(replace(request, on=on, args=args), REPLAY)
        try:
            self._agent.ask(call)
        finally:
            self.seconds += _SECONDS_A_CALL + call.seconds
        return call

    def _pair(self, before: Value, now: Value) -> None:
        """An object keeps its first partner, so that another in its place is noticed."""
        for old, new in zip(refs(before), refs(now), strict=False):
            if old not in self._renamed and new not in self._renamed.values():
                self._renamed[old] = new


def _renumbered(value: Value, renamed: Mapping[Ref, Ref]) -> Value:
    match value:
        case Ref():
            return Ref(renamed[value].number if value in renamed else -1, value.class_name)
        case Items(shape, items):
            return Items(shape, tuple(_renumbered(item, renamed) for item in items))
        case Pairs(pairs):
            return Pairs(tuple((_renumbered(key, renamed), _renumbered(item, renamed)) for key, item in pairs))
    return value


def _state(reply: Reply) -> list[Value]:
    """The fields in a reply, with the objects numbered in the order in which they are reached."""
    renamed: dict[Ref, Ref] = {}
    parts = [reply.value]
    for part in parts:  # which grows as we go
        for ref in refs(part):
            if ref not in renamed:
                renamed[ref] = Ref(len(renamed), ref.class_name)
                parts.append(Pairs(tuple(reply.objects.get(ref.number, {}).items())))
    return [_renumbered(part, renamed) for part in parts]
