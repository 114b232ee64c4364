"""What a student is told about a failed check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from evenhand.grading.driving.driver import Driver
from evenhand.grading.driving.failures import place_of
from evenhand.grading.driving.record import Call
from evenhand.grading.driving.reproduction import reproduce
from evenhand.grading.driving.values import Described, in_words, is_approximate
from evenhand.grading.fault import UNSAID, Fault
from evenhand.grading.suite.blame import culprit
from evenhand.result import Finding, Status

Comparison = tuple[str, Any, Any]  # the operator, and what stood on its left and right

_LONGEST_VALUE = 4000
_LONGEST_REMARK = 60
_MOST_ITEMS = 200
_MOST_FINDINGS = 40
_OPERATORS = {
    "!=": "anything but",
    "is not": "anything but",
    "<": "less than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}


def fault_of_assertion(error: BaseException, comparison: Comparison | None, driver: Driver) -> Fault:
    """Read a plain `assert`: what the student's code gave stands on the left, and what was expected on the right."""
    said = str(error).partition("\nassert ")[0] if not str(error).startswith("assert ") else ""
    fault = Fault(said.replace("\n  ", "\n"), hint=getattr(error, "hint", None))
    last = driver.focus or (driver.calls[-1] if driver.calls else None)
    if driver.focus and driver.focus.cut_short:
        return replace(driver.focus.cut_short)
    if comparison:
        operator, fault.actual, fault.expected = comparison
        if operator in ("in", "not in") and isinstance(fault.expected, str):
            wanted = "with" if operator == "in" else "without"
            fault.actual, fault.expected = fault.expected, Described(f"text {wanted} “{fault.actual}” in it")
        elif operator == "in" and isinstance(fault.actual, str) and isinstance(fault.expected, list) and fault.expected:
            # Of several right texts, the nearest shows the difference best.
            fault.expected = max(
                fault.expected, key=lambda each: SequenceMatcher(None, str(each), fault.actual[:500]).ratio()
            )
        elif operator in ("in", "not in"):
            options = " or ".join(_show(each, driver) for each in list(fault.expected)[:12])
            fault.expected = Described(options if operator == "in" else f"anything but {options}")
        elif operator in _OPERATORS:
            fault.expected = Described(f"{_OPERATORS[operator]} {_show(fault.expected, driver)}")
    elif last and isinstance(last.value, bool):
        fault.expected, fault.actual = not last.value, last.value
    fault.message = fault.message or _what_went_wrong(driver.focus or culprit(driver.calls), last)
    return fault


def _what_went_wrong(call: Call | None, last: Call | None) -> str:
    if call is None:
        return "The check's condition does not hold."
    if call is not last or "report" in call.request:
        return f"{call.label} had the wrong effect."
    is_printing = not call.returns or call.request["op"] == "main"
    return f"{call.label} {'printed the wrong text' if is_printing else 'gave the wrong answer'}."


def calls_behind(fault: Fault, driver: Driver) -> Sequence[Call]:
    """What led to a fault. Nothing ran where a member is missing, or does not compile."""
    if fault.status in (Status.MISSING, Status.COMPILE_ERROR):
        return ()
    if fault.calls is None:  # kept, because a shared fixture raises the same fault in later checks
        fault.calls = [driver.focus] if driver.focus else driver.calls[:]
    return fault.calls


def describe(fault: Fault, driver: Driver, title: str, *, blocked: bool, replay: bool) -> dict[str, Any]:
    """The fields of a `Check`. A check is `blocked` where it failed before it reached its own subject."""
    calls = calls_behind(fault, driver)
    last = calls[-1] if calls else None
    if fault.status not in (Status.WRONG_ANSWER, Status.UNMET) and last and fault.expected is UNSAID:
        fault = replace(fault, expected=Described("it finishes normally"), actual=Described(_ending(fault)))
    expected, actual = _show(fault.expected, driver), _show(fault.actual, driver)
    if expected and expected == actual:
        expected, actual = repr(fault.expected), repr(fault.actual)
    blamed = culprit(calls, title)
    place = fault.place or (place_of(blamed) if blamed else None) or Finding(message="")
    keeps_status = not blocked or fault.status in (Status.COMPILE_ERROR, Status.MISSING)
    fields: dict[str, Any] = {
        "status": fault.status if keeps_status else Status.BLOCKED,
        "message": f"Not run, because of this: {fault.message}" if blocked and last else fault.message,
        "expected": None if fault.expected is UNSAID else expected,
        "actual": None if fault.actual is UNSAID else actual,
        "printed": _trimmed(last.printed if last and last.printed.strip() != actual.strip() else "") or None,
        "file": place.file,
        "line": place.line,
        "trace": [each.model_dump() for each in fault.trace],
        "findings": [each.model_dump() for each in fault.findings[:_MOST_FINDINGS]],
        "hint": fault.hint or next(_suspicions(fault, blamed, driver), None),
        "cause": fault.cause,
    }
    if isinstance(fault.expected, list | tuple) and isinstance(fault.actual, list | tuple):
        for side, items in ("expected", fault.expected), ("actual", fault.actual):
            fields[f"{side}_items"] = [_show(each, driver) for each in items[:_MOST_ITEMS]]
    can_replay = replay and fault.status in (Status.WRONG_ANSWER, Status.EXCEPTION)
    fields["reproduction"] = reproduce(driver, calls, _remark(fault, expected, actual), replay=can_replay)
    return fields


def _ending(fault: Fault) -> str:
    if fault.status is Status.EXCEPTION:
        return f"it throws {fault.family[0] if fault.family else 'an exception'}"
    return "it ends the program" if fault.status is Status.EXITED else "it does not finish"


def _remark(fault: Fault, expected: str, actual: str) -> str | None:
    if fault.status not in (Status.WRONG_ANSWER, Status.UNMET):
        return actual.removeprefix("it ") or None
    remark = f"expected {expected}, got {actual or 'nothing'}"
    fits = len(remark) <= _LONGEST_REMARK and remark.isprintable() and "\\" not in remark
    return remark if fits and expected and fault.actual is not UNSAID else None


def _suspicions(fault: Fault, call: Call | None, driver: Driver) -> Iterator[str]:
    """The beginners' slips in whatever the failing call reaches, and in how its object was made."""
    is_particular = call and call.request["op"] != "main"  # a program reaches nearly everything
    if call and call.member and is_particular and fault.status in (Status.WRONG_ANSWER, Status.EXCEPTION):
        owner = next(each for each in driver.binding.program.classes if call.member in each.members)
        state = [each for each in owner.members if each.kind in ("field", "constructor")]
        for member in (*driver.binding.reached_from(call.member), *state):
            for each in member.suspicions:
                yield (
                    f"{each.message} (See {each.file}, line {each.line}.)" if each.file and each.line else each.message
                )


def _show(value: Any, driver: Driver) -> str:
    """A value as the student's language would print it."""
    match value:
        case _ if value is UNSAID:
            return ""
        case None | bool():
            return driver.binding.language.keywords[value]
        case _ if is_approximate(value):
            return in_words(value, lambda each: _show(each, driver))
        case Described():
            return value.words
        case str():
            return _trimmed(str.__str__(value))
        case list() | tuple():
            return _trimmed(f"[{', '.join(_show(each, driver) for each in value)}]")
        case set():
            return _trimmed(f"{{{', '.join(sorted(_show(each, driver) for each in value))}}}")
        case dict():
            return _trimmed(f"{{{', '.join(f'{_show(k, driver)}: {_show(v, driver)}' for k, v in value.items())}}}")
    return _trimmed(repr(value))


def _trimmed(text: str) -> str:
    half = _LONGEST_VALUE // 2
    return (
        text
        if len(text) <= _LONGEST_VALUE
        else f"{text[:half]}\n… {len(text) - 2 * half:,} characters left out …\n{text[-half:]}"
    )
