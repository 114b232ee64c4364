"""Which of the student's members a failure points to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from evenhand.grading.feedback.hints import code_at
from evenhand.languages.outline import Class, Member
from evenhand.languages.shared.graph import reachable
from evenhand.matching.binding import Binding
from evenhand.proxy.call import Call
from evenhand.proxy.protocol import Fields, ReadFile, WriteFile
from evenhand.result import Finding
from evenhand.rubric.names import words

Key = TypeVar("Key")


class Failure(NamedTuple):
    """A failed check, as far as it bears on others."""

    call: Call  # its culprit
    title: str
    cause: str | None
    trace: Sequence[Finding]
    unwritten: bool


def culprit(calls: Sequence[Call], subject: str = "") -> Call | None:
    """The call to blame: one that failed, or the last of the member that `subject` names, or else the last of all."""
    ran = [call for call in reversed(calls) if not isinstance(call.request, Fields | ReadFile | WriteFile)]
    if ran and ran[0].failed:
        return ran[0]
    return next((call for call in ran if is_subject(call, subject)), ran[0] if ran else None)


def is_subject(call: Call, title: str) -> bool:
    """Whether a check's title names the member that `call` runs."""
    return call.member is not None and words(call.member.plain_name) in map(words, re.findall(r"\w+", title))


def knock_on_effects(failures: Mapping[Key, Failure], binding: Binding) -> Iterator[tuple[Key, str]]:
    """Each failure whose member is known to call a member that fails for another cause, with the name of that one."""
    failing = [failure for failure in failures.values() if not failure.unwritten and _is_own(failure, binding)]
    for key, failure in failures.items():
        caller = failure.call.member
        if failure.unwritten:
            continue
        suspects = (other for member in _involved(failure, binding) for other in failing if other.call.member is member)
        for other in suspects:
            callee = other.call.member
            is_other = callee and other.call.label != failure.call.label and caller not in _callees(callee, binding)
            shares_cause = failure.cause is not None and any(
                (third.call.member, third.cause) == (callee, failure.cause) for third in failing
            )
            if is_other and not shares_cause:
                yield key, other.call.label
                break


def _involved(failure: Failure, binding: Binding) -> list[Member]:
    """The members on the stack, and those that the line that threw calls, directly or not.

    A member that has returned is no longer on the stack, yet what it did may be why that line threw.
    """
    trace, error = failure.trace, failure.call.reply.error
    if not trace:  # then any member that is called may have led to the failure
        return _callees(failure.call.member, binding) if failure.call.member else []
    involved = [member for frame in trace if (member := _member_at(frame, binding))]
    if error and re.search(r"\b(NoneType|null)\b", error.message):  # any earlier call may have left that value
        return [*involved, *(callee for member in involved for callee in _callees(member, binding))]
    if innermost := _member_at(trace[0], binding):
        names = re.findall(r"(\w+)\s*\(", code_at(trace[0], binding.program))
        for callee in _resolved_calls(innermost, binding):
            if callee.name in names:
                involved += [callee, *_callees(callee, binding)]
    return involved


def _is_own(failure: Failure, binding: Binding) -> bool:
    """Whether the culprit's own code is to blame. A check's last call may only have shown what another did."""
    if failure.trace:
        return _member_at(failure.trace[0], binding) is failure.call.member
    return failure.call.failed or is_subject(failure.call, failure.title)


def _member_at(frame: Finding, binding: Binding) -> Member | None:
    name = frame.message.rpartition(".")[2]
    members = [
        member
        for owner in binding.program.classes
        for member in owner.members
        if (member.file, member.name) == (frame.file, name) and member.line <= (frame.line or 0)
    ]
    return max(members, key=lambda member: member.line, default=None)


def _callees(member: Member, binding: Binding) -> list[Member]:
    """What `member` calls, directly or not, counting only calls whose class the source shows."""
    return reachable([member], lambda caller: _resolved_calls(caller, binding))[1:]


def _resolved_calls(caller: Member, binding: Binding) -> Iterator[Member]:
    owner = next((owner for owner in binding.program.classes if caller in owner.members), None)
    if owner is None:
        return
    qualified = [mention.rpartition(".") for mention in sorted(caller.mentions) if "." in mention]
    targets = [(_class_of(holder, caller, owner, binding), name) for holder, _, name in qualified]
    if binding.language.features.implicit_this or owner.kind == "module":  # where a call needs nothing before it
        targets += [(owner, name) for name in sorted(caller.mentions) if _is_called_bare(name, caller, binding)]
    for target, name in targets:
        lineage = binding.lineage(target) if target else []
        named = [[member for member in ancestor.members if member.name == name] for ancestor in lineage]
        overloads = next(filter(None, named), [])
        if len(overloads) == 1 and overloads[0].plain_name in caller.calls - caller.super_calls:
            yield overloads[0]


def _is_called_bare(name: str, caller: Member, binding: Binding) -> bool:
    """Whether the source has `name(` with no dot before it."""
    if not name.isidentifier() or name.lstrip("_") not in {called.lstrip("_") for called in caller.calls}:
        return False
    return re.search(rf"(?:\bthis\.|(?<![\w.])){re.escape(name)}\s*\(", _source_of(caller, binding)) is not None


def _source_of(caller: Member, binding: Binding) -> str:
    """The text between this member's start and the next one's."""
    text = next((file.text for file in binding.program.files if file.path == caller.file), "")
    starts = [m.line for owner in binding.program.classes for m in owner.members if m.file == caller.file]
    end = min((line - 1 for line in starts if line > caller.line), default=None)
    return "\n".join(text.split("\n")[caller.line - 1 : end])


def _class_of(holder: str, caller: Member, owner: Class, binding: Binding) -> Class | None:
    """The class of what stands before a dot."""
    if holder in ("self", "cls"):
        return owner
    assignment = rf"(?<![\w.]){re.escape(holder)}\s*=(?!=)\s*(?:(?:new\s+)?(\w+)\([^()]*\)(?!\.))?"
    made = set(re.findall(assignment, _source_of(caller, binding)))
    if len(made) == 1 and (local := binding.class_named(made.pop())):  # a variable that only ever gets a new object
        return local
    kinds = [parameter.type for parameter in caller.parameters if parameter.name == holder]
    kinds += [member.type for base in binding.lineage(owner) for member in base.members if member.name == holder]
    kind = kinds[0] if kinds else None
    return binding.class_named(kind.name if kind else holder)
