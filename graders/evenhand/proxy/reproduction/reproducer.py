"""From all that a check did, the few calls that show its failure."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from evenhand.languages.base import Step
from evenhand.proxy.call import Call
from evenhand.proxy.fault import UNSET, Fault
from evenhand.proxy.objects.programs import without_addresses
from evenhand.proxy.protocol import (
    Equals,
    Fields,
    Get,
    Invoke,
    Iterate,
    Main,
    New,
    Operate,
    ReadFile,
    Ref,
    Request,
    Static,
    ToText,
    callbacks,
    refs,
)
from evenhand.proxy.reproduction.replay import Replay
from evenhand.proxy.session import Session
from evenhand.result import Status

_MOST_STEPS = 60
_LONGEST_REMARK = 60
_REPLAYS_TO_SHORTEN = 24
_REPLAYS_TO_CONFIRM = 2
_REPLAYS_FOR_CHANCE = 12
_SECONDS_FOR_ONE, _SECONDS_FOR_ALL = 3, 20  # of replays: slow code gets its reproductions unshortened, or none
_SHOWING = (Fields, Main)  # what is worth running, though it has no result
_REPLAYED = (Status.WRONG_ANSWER, Status.UNMET, Status.BLOCKED, Status.EXCEPTION)


class Reproducer:
    """Writes one submission's reproductions. `show` gives a value's text, as the failed check has it."""

    def __init__(self, session: Session, show: Callable[[Any], str]) -> None:
        self._session = session
        self._show = show
        self._seconds = 0.0
        self._printing_hangs = False
        self._written: dict[tuple[Call, str], str | None] = {}  # a shared fixture fails many checks in one way

    def reproduce(self, fault: Fault, calls: Sequence[Call], *, replay: bool) -> str | None:
        """A program that is known to show `fault`, if there is a short one."""
        if not calls or _met_refusal(calls[-1]):
            return None
        key = calls[-1], fault.message
        if key not in self._written:
            steps = self._steps(fault, calls, may_replay=replay)
            binding = self._session.binding
            fits = 0 < len(steps) <= _MOST_STEPS
            self._written[key] = binding.language.write(binding.program, steps) if fits else None
        return self._written[key]

    def _steps(self, fault: Fault, calls: Sequence[Call], *, may_replay: bool) -> list[Step]:
        *before, last = calls[: self._end(fault, calls) + 1]
        if isinstance(last.request, Fields) and not last.request.on:
            return []
        if not (last.failed or last.printed or fault.remark or _has_result(last) or isinstance(last.request, _SHOWING)):
            return []
        earlier = [
            call for call in before if (call.must_throw or not call.failed) and not isinstance(call.request, Fields)
        ]
        is_costly = fault.status not in _REPLAYED or isinstance(last.request, Main) or self._seconds > _SECONDS_FOR_ALL
        # A function of the check's may have changed since, and holds objects that a replay would not have.
        if is_costly or not may_replay or callbacks(*(call.request for call in (*earlier, last))):
            # The check began in fresh state too, so all of its calls together need no replay.
            used = {ref for call in (*earlier, last) for ref in refs(call.request)}
            is_whole = not any(used.intersection(refs(c.request)) for c in before if c.failed and not c.must_throw)
            remark = self._remark(fault, last, None)
            if remark and isinstance(last.request, Main):
                remark = f"in the grader's run: {remark}"
            return _as_steps(earlier, last, remark) if is_whole and not isinstance(last.request, Fields) else []
        replay = Replay(self._session, last, fault)
        try:
            return self._tried(fault, replay, earlier, last)
        finally:
            self._seconds += replay.seconds

    def _end(self, fault: Fault, calls: Sequence[Call]) -> int:
        """Where the check saw what it complains of. It may have asked other questions afterwards."""
        last = calls[-1]
        if not (last.failed or isinstance(last.value, Ref) or self._gives(last, fault.actual)):
            gave_expected = self._gives(last, fault.expected)  # as in `assert copy.size() == original.size()`
            for index, call in reversed(list(enumerate(calls))):
                if call.failed or not call.is_query:
                    break
                if isinstance(call.request, Fields) and call.request.on == last.request.on:
                    return index
                if gave_expected and self._gives(call, fault.actual):
                    return index
        return len(calls) - 1

    def _tried(self, fault: Fault, replay: Replay, earlier: list[Call], last: Call) -> list[Step]:
        kept = earlier if isinstance(last.request, ReadFile) else _needed(earlier, [last])  # any call may write
        is_certain = replay.repeats(kept)
        if not is_certain:
            if len(kept) < len(earlier) and _may_go_on(replay) and replay.repeats(earlier):
                kept, is_certain = _shortened(replay, earlier, kept, last), True
            if not any(_may_go_on(replay) and replay.repeats(kept) for _ in range(_REPLAYS_FOR_CHANCE)):
                return []
        text = None
        if printed := _printed_object(last):
            text = self._text_of(printed, replay)
            if text is None or (isinstance(last.request, Fields) and without_addresses(text) != text):
                return []  # printing the object would show something other than this failure
        remark = self._remark(fault, last, text)
        ending = last
        # The check may have put its text together from several getters, where the object's own text says it all.
        is_part = last.is_query and not (printed or last.failed or self._gives(last, fault.actual))
        on = last.request.on
        if is_part and on and isinstance(fault.actual, str) and self._text_of(on, replay) == fault.actual:
            ending = Call(ToText(on=on), last.label, value=str(fault.actual))
            remark = self._remark(fault, ending, None)
        if not is_certain or not all(replay.repeats(kept) for _ in range(_REPLAYS_TO_CONFIRM) if _may_go_on(replay)):
            remark = f"on some runs: {remark or 'this goes wrong'}"
        return _as_steps(kept, ending, remark)

    def _text_of(self, on: Ref | Static, replay: Replay) -> str | None:
        """What printing an object shows. Where that has hung once, as on a circular list, it is not tried again."""
        if self._printing_hangs or replay.has_stopped:
            return None
        text = replay.text_of(on)
        self._printing_hangs = replay.has_stopped
        return text

    def _remark(self, fault: Fault, last: Call, text: str | None) -> str | None:
        """What to say of the last line, which prints an object as `text` if it prints one."""
        if fault.remark:
            return fault.remark
        expected, actual = self._show(fault.expected), self._show(fault.actual)
        remark = f"expected {expected}, got {actual or 'nothing'}"
        fits = len(remark) <= _LONGEST_REMARK and remark.isprintable() and "\\" not in remark
        is_printed = self._gives(last, fault.actual) or (text is not None and text == actual)
        return remark if fits and is_printed and expected not in ("", actual) else None

    def _gives(self, call: Call, actual: Any) -> bool:
        """Whether a line that makes this call, and prints its result, prints `actual`."""
        if actual is UNSET or call.failed or isinstance(call.request, Fields):
            return False
        if not _has_result(call):
            return isinstance(actual, str) and call.printed.strip() == actual.strip()
        if next(refs(call.value), None) is not None:
            return False
        try:
            return self._show(self._session.decoder.read(call, None)) == self._show(actual)
        except Fault:
            return False


def _may_go_on(replay: Replay) -> bool:
    return not replay.has_stopped and replay.seconds < _SECONDS_FOR_ONE


def _met_refusal(call: Call) -> bool:
    """Whether it may end otherwise at home, where nothing is refused. A run's steps speak only of the grader's run."""
    is_caught = any(refusal.kind != "file" for refusal in call.reply.refused)
    return bool(call.refusal) or (is_caught and not isinstance(call.request, Main))


def _has_result(call: Call) -> bool:
    if isinstance(call.request, Invoke):
        return call.returns and call.request.times == 1
    return call.returns and isinstance(call.request, Get | ToText | Equals | Iterate | Operate | ReadFile)


def _times(request: Request) -> int:
    return request.times if isinstance(request, Invoke) else 1


def _printed_object(last: Call) -> Ref | Static | None:
    """The object that the last line prints, if it prints one."""
    if isinstance(last.request, Fields):
        return last.request.on
    return last.value if isinstance(last.value, Ref) and _has_result(last) else None


def _as_steps(calls: Sequence[Call], last: Call, remark: str | None) -> list[Step]:
    used = {ref for call in (*calls, last) for ref in refs(call.request)}
    steps: list[Step] = []
    may_loop = False  # whether the latest step can become a loop
    for call in calls:
        is_used = not used.isdisjoint(refs(call.value))
        request = call.request
        if isinstance(request, Invoke) and not is_used:  # what an argument holds afterwards is of no interest
            request = replace(request, report=None)
        is_plain = not (is_used or call.failed or isinstance(request, New))
        if may_loop and is_plain and steps[-1].request == request:
            steps[-1] = replace(steps[-1], times=steps[-1].times + _times(request))
        else:
            value = None if is_plain else call.value
            steps.append(Step(request, value, call.member, _times(request), caught=call.failed))
        may_loop = is_plain
    if isinstance(last.request, Fields):
        return [*steps, Step(ToText(on=last.request.on), "", shown=True, remark=remark)]
    times = _times(last.request)
    return [
        *steps,
        Step(last.request, last.value if times == 1 else None, last.member, times, _has_result(last), remark),
    ]


def _needed(earlier: Sequence[Call], wanted: Sequence[Call]) -> list[Call]:
    """The calls that made, or changed, any object that `wanted` use. The expected value rests on all of them."""
    maker = {ref: call for call in reversed(earlier) for ref in refs(call.value)}
    last = wanted[-1]
    given_back = set() if isinstance(last.request, Fields) else set(refs(last.value))
    needed = set(wanted)
    while True:
        used = given_back.union(*(refs(call.request) for call in needed))
        more = {maker[ref] for ref in used if ref in maker} | {
            call
            for call in earlier
            if not call.is_query and (not call.request.on or used.intersection(refs(call.request)))
        }
        if more <= needed:
            return [call for call in earlier if call in needed]
        needed |= more


def _shortened(replay: Replay, earlier: Sequence[Call], kept: list[Call], last: Call) -> list[Call]:
    """The failure needs some call that should not matter, as when a getter changes state. Find it by halving."""
    certain = set(kept)
    others = [call for call in earlier if call not in certain]
    size, replays = len(others), 0
    while size > 1:
        size, start = (size + 1) // 2, 0
        while start < len(others) and replays < _REPLAYS_TO_SHORTEN and replay.seconds < _SECONDS_FOR_ONE / 2:
            fewer = others[:start] + others[start + size :]
            replays += 1
            if not replay.has_stopped and replay.repeats(_needed(earlier, [*fewer, last])):
                others = fewer
            else:
                start += size
    return _needed(earlier, [*others, last])
