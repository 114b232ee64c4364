"""From all that a check did, the few calls that show its failure."""

from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.grading.driving.driver import Driver
from evenhand.grading.driving.record import Call
from evenhand.grading.fault import Fault
from evenhand.languages.protocol import Step

_MOST_REPLAYS = 24


def reproduce(driver: Driver, calls: Sequence[Call], remark: str | None, *, replay: bool) -> str | None:
    """A program that ends in the last of `calls`. With `replay`, it is tried, and lengthened if it must be."""
    if not calls or (calls[-1].request["op"] == "fields" and "on" not in calls[-1].request):
        return None
    *earlier, last = calls
    earlier = [each for each in earlier if (each.must_throw or not each.failed) and each.request["op"] != "fields"]
    kept = _needed(earlier, [last])
    if replay and len(kept) < len(earlier) and last.request["op"] != "fields" and not _repeats(driver, kept, last):
        kept = _lengthened(driver, earlier, kept, last)
    steps: list[Step] = []
    for call in kept:
        is_used = _is_used(call, kept, last)
        request = call.request if is_used else _plain(call.request)
        is_repeat = steps and steps[-1].request == request and request["op"] != "new"
        if is_repeat and not (is_used or call.failed or steps[-1].caught):
            steps[-1] = Step(request, None, call.member, steps[-1].times + request.get("times", 1))
        else:
            steps.append(Step(request, call.value, call.member, request.get("times", 1), caught=call.failed))
    if last.request["op"] == "fields":
        steps.append(Step({"op": "str", "on": last.request["on"]}, "", shown=True, remark=remark))
    elif "times" in last.request:
        steps.append(Step(last.request, None, last.member, last.request["times"], remark=remark))
    else:
        has_result = last.request["op"] in ("get", "str", "eq", "items") or (
            last.request["op"] == "call" and last.returns
        )
        steps.append(Step(last.request, last.value, last.member, shown=has_result, remark=remark))
    return driver.binding.language.write(driver.binding.program, steps)


def _plain(request: dict[str, Any]) -> dict[str, Any]:
    """The call alone, without the look at an argument afterwards."""
    return {key: each for key, each in request.items() if key != "report"}


def _refs(wire: Any) -> Iterator[int]:
    if isinstance(wire, dict) and "ref" in wire:
        yield wire["ref"]
    elif isinstance(wire, dict | list):
        for each in wire.values() if isinstance(wire, dict) else wire:
            yield from _refs(each)


def _is_used(call: Call, kept: Sequence[Call], last: Call) -> bool:
    return any(ref in _refs(each.request) for ref in _refs(call.value) for each in (*kept, last))


def _needed(earlier: Sequence[Call], wanted: Sequence[Call]) -> list[Call]:
    """The calls that made, or changed, any object that `wanted` use. The expected value rests on all of them."""
    maker = {ref: call for call in reversed(earlier) for ref in _refs(call.value)}
    needed = set(wanted)
    while True:
        refs = {ref for call in needed for ref in _refs(call.request)}
        more = {maker[ref] for ref in refs if ref in maker} | {
            call
            for call in earlier
            if not call.is_query and ("on" not in call.request or refs.intersection(_refs(call.request)))
        }
        if more <= needed:
            return [call for call in earlier if call in needed]
        needed |= more


def _lengthened(driver: Driver, earlier: Sequence[Call], kept: list[Call], last: Call) -> list[Call]:
    """The failure needs some call that should not matter, as when state is static. Find it by halving."""
    if not _repeats(driver, earlier, last):
        return kept  # it is a matter of chance
    others = [each for each in earlier if each not in kept]
    size, replays = len(others), 0
    while size > 1 and replays < _MOST_REPLAYS:
        size, start = (size + 1) // 2, 0
        while start < len(others) and replays < _MOST_REPLAYS:
            fewer = others[:start] + others[start + size :]
            replays += 1
            if _repeats(driver, _needed(earlier, [*fewer, last]), last):
                others = fewer
            else:
                start += size
    return _needed(earlier, [*others, last])


def _repeats(driver: Driver, calls: Sequence[Call], last: Call) -> bool:
    driver.agent.reset()
    renamed: dict[int, int] = {}
    for call in (*calls, last):
        again = Call(_renumbered(call.request, renamed), "The reproduction")
        try:
            driver.agent.ask(again)
        except Fault:
            if call is last or not call.must_throw:
                return call is last and last.failed
        renamed |= dict(zip(_refs(call.value), _refs(again.value), strict=False))
    return not last.failed and (again.value, again.printed) == (_renumbered(last.value, renamed), last.printed)


def _renumbered(wire: Any, renamed: dict[int, int]) -> Any:
    if isinstance(wire, dict):
        return {
            key: renamed.get(each, each) if key == "ref" else _renumbered(each, renamed) for key, each in wire.items()
        }
    return [_renumbered(each, renamed) for each in wire] if isinstance(wire, list) else wire
