"""The hint for a failed check. An author writes hints for wrong answers, so an exception is explained instead."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.languages.base import Diagnosis, Thrown
from evenhand.languages.outline import Program
from evenhand.matching.binding import Binding
from evenhand.proxy.call import Call
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Main
from evenhand.result import Finding, Status

_STOPPED = (Status.EXCEPTION, Status.EXITED, Status.CRASHED)


def diagnose(fault: Fault, binding: Binding) -> Diagnosis:
    """What the language makes of the exception behind `fault`, if there is one."""
    if fault.status is not Status.EXCEPTION or not fault.family:
        return Diagnosis()
    code = code_at(fault.trace[0], binding.program) if fault.trace else ""
    diagnosis = binding.language.diagnose(Thrown(fault.family, fault.exception_message, code), binding.program)
    if diagnosis.too_deep:
        return replace(diagnosis, hint=_about_recursion(fault.recursion, binding))
    return diagnosis


def hint_for(fault: Fault, diagnosis: Diagnosis, call: Call | None, binding: Binding) -> str | None:
    """The hint for `fault`, which points to `call`."""
    if call and call.refusal and fault.status is Status.EXCEPTION:
        return call.refusal
    if fault.status not in _STOPPED and not fault.status.is_limit:
        suspicions = _suspicions(call, binding) if fault.status is Status.WRONG_ANSWER else ()
        return fault.hint or next(map(_with_place, suspicions), None)
    if fault.explanation or not diagnosis.subject:
        return fault.explanation or diagnosis.hint
    # A slip bears on an exception only where it keeps a value from the very variable that has none.
    name = re.escape(diagnosis.subject.strip("_"))
    assignment = re.compile(rf"\b_*{name}\s*=(?!=)|^(\w+\.)?_*{name}\s*==")
    for suspicion in _suspicions(call, binding):
        if assignment.search(code_at(suspicion, binding.program)):
            return f"{diagnosis.hint} {_with_place(suspicion)}"
    return diagnosis.hint


def code_at(place: Finding, program: Program) -> str:
    """The student's line at this place, or "" if there is none."""
    text = next((file.text for file in program.files if file.path == place.file), "")
    lines = re.split(r"\r\n?|\n", text)
    return lines[place.line - 1].strip() if place.line and place.line <= len(lines) else ""


def _about_recursion(frames: Sequence[Finding], binding: Binding) -> str:
    names = list(dict.fromkeys(_name_of(frame.message, binding) for frame in frames))
    advice = "Every such call has to come nearer to a case in which it stops."
    if not names:
        return f"Calls went on inside other calls, until there was no room for more. {advice}"
    if len(names) > 1:
        text = f"{', '.join(names[:-1])} and {names[-1]} call each other, until there is no room for more calls."
    else:
        text = f"{names[0]} calls itself at line {frames[0].line}, until there is no room for more calls."
    if any(name.endswith("constructor") for name in names):
        advice = "Making an object runs its constructor, so making another one there starts it all again."
    return f"{text[0].upper()}{text[1:]} {advice}"


def _name_of(function: str, binding: Binding) -> str:
    """What to call a frame's function in a hint. Java's frames name a constructor after its class."""
    *outer, name = function.split(".")
    for owner in binding.program.classes:
        makers = {member.name for member in owner.members if member.kind == "constructor"}
        if (name == owner.name and owner.kind != "module") or (name in makers and outer[-1:] == [owner.name]):
            return f"the {owner.name} constructor"
    return f"`{function}`"


def _suspicions(call: Call | None, binding: Binding) -> Iterator[Finding]:
    """The beginners' slips in whatever the failing call may reach, and in how its object was made."""
    if call is None or call.member is None or isinstance(call.request, Main):  # a program reaches nearly everything
        return
    owners = [owner for owner in binding.program.classes if call.member in owner.members]
    state = [member for owner in owners for member in owner.members if member.kind in ("field", "constructor")]
    for member in (*binding.reached_from(call.member), *state):
        yield from member.suspicions


def _with_place(slip: Finding) -> str:
    return f"{slip.message} (See {slip.file}, line {slip.line}.)" if slip.file and slip.line else slip.message
