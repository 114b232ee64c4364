"""Making a check's calls again in fresh state, to see whether they end as they did."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.proxy.call import Call
from evenhand.proxy.failures import REPLAY
from evenhand.proxy.fault import Fault
from evenhand.proxy.programs import without_addresses
from evenhand.proxy.session import Session
from evenhand.result import Status


class Replay:
    """Tries ways to reach the `last` call of a check, which ended in `fault`."""

    def __init__(self, session: Session, last: Call, fault: Fault) -> None:
        self._agent = session.agent
        self._last = last
        self._fault = fault
        self._renamed: dict[int, int] = {}  # each object's number in the check, and its number now
        self.seconds = 0.0
        self.has_stopped = False  # a replay met a limit or ended the agent, which is too costly to try again

    def repeats(self, calls: Sequence[Call]) -> bool:
        """Whether the last call, made after `calls` alone, ends as it did in the check."""
        began = time.monotonic()
        self._agent.reset()
        self._renamed = {}
        try:
            return all(map(self._prepares, calls)) and self._ends_alike()
        except Fault as fault:
            self.has_stopped |= fault.status is not Status.EXCEPTION
            return False
        finally:
            self.seconds += time.monotonic() - began

    def text_of(self, wire: Any) -> str | None:
        """What printing an object shows, straight after a replay. None if that fails."""
        try:
            text: str = self._ask({"op": "str", "on": wire})[1]["value"]
        except Fault as fault:
            self.has_stopped |= fault.status is not Status.EXCEPTION
            return None
        return text

    def _prepares(self, call: Call) -> bool:
        try:
            again, _ = self._ask(call.request)
        except Fault as fault:
            if call.must_throw and fault.status is Status.EXCEPTION:
                return True
            raise
        self._pair(call.value, again.value)
        return not call.must_throw

    def _ends_alike(self) -> bool:
        last, original = self._last, self._fault
        try:
            again, answer = self._ask(last.request)
        except Fault as fault:
            if not last.failed or fault.status not in (Status.EXCEPTION, original.status):
                raise
            is_same_place = fault.trace[:1] == original.trace[:1] or bool(fault.recursion and original.recursion)
            return not original.family or (fault.family == original.family and is_same_place)
        if last.failed or without_addresses(again.printed) != without_addresses(last.printed):
            return False
        if last.request["op"] == "fields":
            return bool(_state(last.value, last.objects) == _state(again.value, answer.get("objects")))
        if isinstance(last.value, str) and isinstance(again.value, str):
            return without_addresses(last.value) == without_addresses(again.value)
        self._pair(last.value, again.value)
        return bool(again.value == _renumbered(last.value, self._renamed))

    def _ask(self, request: dict[str, Any]) -> tuple[Call, dict[str, Any]]:
        if not set(refs(request)) <= set(self._renamed):
            raise Fault("No call has made this object.", Status.EXCEPTION)
        call = Call(_renumbered(request, self._renamed), REPLAY)
        return call, self._agent.ask(call)

    def _pair(self, before: Any, now: Any) -> None:
        """An object keeps its first partner, so that another in its place is noticed."""
        for old, new in zip(refs(before), refs(now), strict=False):
            if old not in self._renamed and new not in self._renamed.values():
                self._renamed[old] = new


def refs(wire: Any) -> Iterator[int]:
    """The number of each object in a request or a value."""
    if isinstance(wire, dict) and "ref" in wire:
        yield wire["ref"]
    elif isinstance(wire, dict | list):
        for part in wire.values() if isinstance(wire, dict) else wire:
            yield from refs(part)


def _renumbered(wire: Any, renamed: dict[int, int]) -> Any:
    if isinstance(wire, dict):
        return {key: renamed.get(part) if key == "ref" else _renumbered(part, renamed) for key, part in wire.items()}
    return [_renumbered(part, renamed) for part in wire] if isinstance(wire, list) else wire


def _state(fields: Any, objects: Any) -> Any:
    """A snapshot, with its objects numbered in the order in which they are reached."""
    numbers: dict[int, int] = {}
    parts = [fields]
    try:
        for part in parts:  # which grows as we go
            for ref in refs(part):
                if ref not in numbers:
                    numbers[ref] = len(numbers)
                    parts.append((objects or {}).get(str(ref)))
        return _renumbered(parts, numbers)
    except (TypeError, AttributeError, RecursionError):  # student code can forge `objects`
        return object()
