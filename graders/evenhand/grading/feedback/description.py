"""What a student is told about a failed check."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from evenhand.grading.feedback.assertions import Values
from evenhand.grading.feedback.blame import culprit, is_subject
from evenhand.grading.feedback.hints import diagnose, hint_for
from evenhand.grading.feedback.value_text import show, trimmed
from evenhand.proxy.call import Call
from evenhand.proxy.codec.values import Described, Handle, remote_of
from evenhand.proxy.failures import place_of
from evenhand.proxy.fault import UNSET, Fault
from evenhand.proxy.protocol import Invoke, Main, ReadFile
from evenhand.proxy.reproduction.reproducer import Reproducer
from evenhand.proxy.session import Session
from evenhand.result import Finding, Status

_ITEMS_AFTER_A_DIFFERENCE = 200
_MOST_ITEMS = 5000
_MOST_FINDINGS = 40
_ENDINGS = {
    Status.EXITED: "ends the program",
    Status.CRASHED: "crashes",
    Status.MEMORY_LIMIT: "uses too much memory",
    Status.THREAD_LIMIT: "starts too many threads",
    Status.OUTPUT_LIMIT: "prints too much",
    Status.REPLY_LIMIT: "gives too large an answer",
    Status.CPU_LIMIT: "does not finish in time",
    Status.WALL_LIMIT: "does not finish in time",
}


def fault_of_assertion(error: BaseException, values: Values, session: Session) -> Fault:
    """The fault behind a plain `assert` of the suite's."""
    run = session.focus
    chose_ending = run and run.ending_is_read and session.cut_short and session.cut_short.status is Status.EXITED
    if run and session.cut_short and not chose_ending:
        return replace(session.cut_short)
    # pytest puts the author's message first, and then its own account of the `assert`.
    said = "" if str(error).startswith("assert ") else str(error).partition("\nassert ")[0].replace("\n  ", "\n")
    message = said or (run and _about_the_ending(run, values[1])) or _what_went_wrong([run] if run else session.calls)
    return Fault(message, expected=values[0], actual=values[1], hint=getattr(error, "hint", None))


def _about_the_ending(run: Call, actual: Any) -> str | None:
    """Where the check complains of a run's exit status or its standard error, and not of its output."""
    if not isinstance(run.request, Main):
        return None
    if run.ending_is_read and type(actual) is int and actual == ((run.reply.error and run.reply.error.code) or 0):
        return f"{run.label} ended with the wrong exit status."
    if isinstance(actual, str) and run.reply.stderr.strip() == actual.strip() != run.printed.strip():
        return f"{run.label} wrote the wrong text to standard error."
    return None


def _what_went_wrong(calls: Sequence[Call]) -> str:
    if calls and isinstance(calls[-1].request, ReadFile):
        return f"{calls[-1].request.name} does not hold the right text."
    call = culprit(calls)
    if call is None:
        return "The check's condition does not hold."
    if call is not calls[-1] or (isinstance(call.request, Invoke) and call.request.report is not None):
        return f"{call.label} had the wrong effect."
    is_printing = not call.returns or isinstance(call.request, Main)
    message = f"{call.label} {'printed the wrong text' if is_printing else 'gave the wrong answer'}."
    # A getter may only be telling the truth about what a setter did.
    on = call.request.on
    changes = [other for other in calls if not (other.is_query or other.failed) and other.request.on == on]
    return f"After {changes[-1].label}, {message}" if on and call.is_query and changes else message


def calls_behind(fault: Fault, session: Session) -> Sequence[Call]:
    """What led to a fault. Nothing ran where a member is missing, or does not compile."""
    if fault.status in (Status.MISSING, Status.COMPILE_ERROR):
        return ()
    if fault.calls is None:  # kept, because a shared fixture raises the same fault in later checks
        fault.calls = [*session.focus.before, session.focus] if session.focus else session.calls[:]
    return fault.calls


class Feedback:
    """Describes the failed checks of one submission."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._show = partial(show, language=session.binding.language)
        self._reproducer = Reproducer(session, self._show)

    def describe(self, fault: Fault, title: str, *, blocked: bool, replay: bool) -> dict[str, Any]:
        """The fields of a `Check`. A check is `blocked` where it failed before it reached its own subject."""
        binding, calls = self._session.binding, calls_behind(fault, self._session)
        last, blamed = calls[-1] if calls else None, culprit(calls, title)
        diagnosis = diagnose(fault, binding)
        fault = replace(fault, cause=diagnosis.cause or fault.cause)
        if diagnosis.too_deep and fault.recursion:
            fault = _at_the_recursion(fault)
        if last and (ending := _ending(fault)):
            fault.remark = ending
            if fault.expected is UNSET:
                fault.expected, fault.actual = Described("it finishes normally"), Described(f"it {ending}")
        expected, actual = self._texts(fault)
        place = fault.place or (place_of(blamed) if blamed else None) or Finding(message="")
        printed = last.printed if last else ""
        if printed.strip() == actual.strip() or (type(fault.actual) is list and printed.splitlines() == fault.actual):
            printed = ""  # it is shown already
        keeps_status = not blocked or fault.status in (Status.COMPILE_ERROR, Status.MISSING)
        return {
            "status": fault.status if keeps_status else Status.BLOCKED,
            "message": f"Not run, because of this: {fault.message}" if blocked and last else fault.message,
            "expected": None if fault.expected is UNSET else expected,
            "actual": None if fault.actual is UNSET else actual,
            "printed": trimmed(printed) or None,
            "file": place.file,
            "line": place.line,
            "trace": [frame.model_dump() for frame in fault.trace],
            "findings": [finding.model_dump() for finding in fault.findings[:_MOST_FINDINGS]],
            "hint": hint_for(fault, diagnosis, blamed, binding),
            "cause": fault.cause,
            "unwritten": diagnosis.unwritten or _is_empty(blamed, title),
            "reproduction": self._reproducer.reproduce(fault, calls, replay=replay),
            **self._items(fault),
        }

    def _texts(self, fault: Fault) -> tuple[str, str]:
        """The expected value and the actual one. Two that differ must not read alike."""
        expected, actual = self._show(fault.expected), self._show(fault.actual)
        if not expected or expected != actual:
            return expected, actual
        if isinstance(fault.expected, Handle):
            name = remote_of(fault.expected).ref.class_name
            return f"the very same {name}", f"another {name}"
        return trimmed(repr(fault.expected)), trimmed(repr(fault.actual))

    def _items(self, fault: Fault) -> dict[str, Any]:
        """Two sequences, up to some way past their first difference."""
        if not isinstance(fault.expected, list | tuple) or not isinstance(fault.actual, list | tuple):
            return {}
        pairs = enumerate(zip_longest(fault.expected, fault.actual, fillvalue=UNSET))
        end = next((index for index, (wanted, found) in pairs if wanted != found), 0) + _ITEMS_AFTER_A_DIFFERENCE
        if end > _MOST_ITEMS:
            return {}
        return {
            "expected_items": [self._show(item) for item in fault.expected[:end]],
            "actual_items": [self._show(item) for item in fault.actual[:end]],
            "expected_count": len(fault.expected),
            "actual_count": len(fault.actual),
        }


def _at_the_recursion(fault: Fault) -> Fault:
    """Move an endless recursion to the lines that repeat, since the stack may fill up in any helper."""
    first = fault.recursion[0]
    deepest = next(index for index, frame in enumerate(fault.trace) if frame in fault.recursion)
    callers = [frame for frame in fault.trace[deepest:] if frame not in fault.recursion]
    return replace(fault, trace=[*fault.recursion, *callers], place=first, cause=f"thrown at {first.file}:{first.line}")


def _ending(fault: Fault) -> str | None:
    if fault.status is Status.EXCEPTION:
        return f"throws {fault.family[0] if fault.family else 'an exception'}"
    return _ENDINGS.get(fault.status)


def _is_empty(call: Call | None, title: str) -> bool:
    """Whether the check is about a method whose body names nothing and gives nothing."""
    if call is None or call.member is None or call.failed or call.value is not None:
        return False
    is_meant = call.returns or is_subject(call, title)
    return is_meant and call.member.kind == "method" and not (call.member.mentions or call.member.implicit)
