"""Words the ways in which a call can fail, as faults for the student."""

import os
from collections.abc import Iterable

from evenhand.languages.outline import Program
from evenhand.proxy.call import Call
from evenhand.proxy.fault import Exhausted, Fault
from evenhand.proxy.protocol import Error, Frame
from evenhand.result import Finding, Problem, Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import Folder

REPLAY = "The reproduction"  # the label of a call that is made again, for feedback alone

_LONGEST_MESSAGE = 500
_TIMES_OF_A_RECURSION = 10
_STDIN_EXHAUSTED = (
    "This code asks for more input than the check types. Does it read more often than the task says, "
    "or miss the point at which it should stop?"
)
_STOPS = {
    Status.EXITED: "ended the whole program. A method should return to its caller instead.",
    Status.CRASHED: "crashed the program.",
    Status.CPU_LIMIT: "did not finish within {cpu_seconds:g} s of work. Look for a loop that never ends.",
    Status.WALL_LIMIT: "waited longer than the limit of {wall_seconds:g} s. Look for a sleep or an endless wait.",
    Status.MEMORY_LIMIT: "used more than {memory_mb} MB of memory. Look for a loop that keeps adding to something.",
    Status.THREAD_LIMIT: "started more than {threads} threads.",
    Status.OUTPUT_LIMIT: "printed more than {output_mb:g} MB. Look for a loop that never ends.",
    Status.REPLY_LIMIT: "gave an answer of more than {reply_mb:g} MB.",
}
_KINDS = {
    "exit": Status.EXITED,
    "memory": Status.MEMORY_LIMIT,
    "threads": Status.THREAD_LIMIT,
    "reply": Status.REPLY_LIMIT,
}


def fault_of_stop(status: Status, call: Call, limits: Limits) -> Fault:
    message = f"{call.label} {_STOPS[status].format(**dict(limits))}"
    return Fault(message, status, cause=f"{call.label} stops", place=place_of(call), printed=call.printed)


def unreadable_reply(label: str) -> Fault:
    return Fault(f"{label} gave an answer that the grader could not read.", Status.CRASHED, cause="garbled")


def not_made(call: Call) -> Fault:
    message = f"{call.label} did not make an object of its class."
    return Fault(message, cause=message, place=place_of(call), printed=call.printed)


def does_not_compile(label: str, problem: Problem) -> Fault:
    if not problem.file:  # as where a supplied class extends one that the student lacks
        return Fault(f"{label} cannot run. {problem.message}", Status.COMPILE_ERROR, cause=problem.cause, calls=())
    where = f" at {problem.file}, line {problem.line}" if problem.line else ""
    message = f"{label} cannot run until the error{where} is fixed."
    return Fault(message, Status.COMPILE_ERROR, cause=problem.cause, place=problem, calls=())


def place_of(call: Call) -> Finding | None:
    return Finding(message=call.label, file=call.member.file, line=call.member.line) if call.member else None


def is_in(program: Program, place: Frame | Finding) -> bool:
    """Whether a line that the agent names really is one of the student's."""
    return any(file.path == place.file and (place.line or 0) <= file.text.count("\n") + 1 for file in program.files)


def own_frames(frames: Iterable[Frame], program: Program) -> list[Finding]:
    """Those of `frames` that are in the student's files."""
    return [
        Finding(message=frame.function, file=frame.file, line=frame.line) for frame in frames if is_in(program, frame)
    ]


def fault_of_error(error: Error, call: Call, program: Program, limits: Limits, folder: Folder | None) -> Fault:
    """The fault for an error that the agent reports."""
    message = _without_paths(error.message, folder)
    kind, words = error.kind, _shortened(message)
    trace = own_frames(error.trace, program)
    problem = next((problem for problem in program.problems if problem.cause == error.cause), None)
    if kind == "agent_error":
        # Student code can cause or forge this, so calling it a grader error would let any failure escape its score.
        fault = Fault(f"{call.label} broke the program that runs it ({words}).", Status.CRASHED, cause="garbled")
    elif kind in _KINDS:
        fault = fault_of_stop(_KINDS[kind], call, limits)
    elif kind == "broken" and problem:
        fault = does_not_compile(call.label, problem)
    elif kind == "broken" and (unmet := next((lack for lack in program.unmet if lack.cause == error.cause), None)):
        fault = Fault(f"{call.label} cannot run. {unmet.message}", Status.COMPILE_ERROR, cause=unmet.message, calls=())
    elif kind == "end":
        fault = Exhausted(f"{call.label} had no more items.", Status.EXCEPTION, family=(words, "Exception"))
        fault.explanation = "The check asks for another item here, since the task says that there is one."
    elif kind == "missing":
        fault = Fault(f"{call.label} cannot be used: {words}", Status.MISSING, cause=f"{call.label} is missing")
    elif kind == "mismatch":
        fault = Fault(f"{call.label} does not take the arguments that the task gives it: {words}", Status.MISSING)
    else:
        thrown = ": ".join(filter(None, (error.type or "an error", words)))
        fault = Fault(f"{call.label} threw {thrown}", Status.EXCEPTION, family=error.family)
        fault.exception_message = message
        fault.recursion = _recursion(error, program)
        fault.explanation = _STDIN_EXHAUSTED if error.stdin_exhausted else None
        fault.cause = f"thrown at {trace[0].file}:{trace[0].line}" if trace else f"{call.label} throws"
    if fault.status is not Status.COMPILE_ERROR:
        fault.trace, fault.place = trace, trace[0] if trace else place_of(call)
    fault.printed = call.printed
    return fault


def _recursion(error: Error, program: Program) -> list[Finding]:
    """The frames that repeat, in the order of the source, since the stack may end at any of them."""
    repeated = [frame for frame in error.trace if frame.times >= _TIMES_OF_A_RECURSION]
    return sorted(own_frames(repeated, program), key=lambda frame: (frame.file, frame.line))


def _without_paths(message: str, folder: Folder | None) -> str:
    """The grader's folders mean nothing to a student, and differ from run to run."""
    if folder is None:
        return message
    message = message.replace(f"{folder.working}{os.sep}", "").replace(str(folder.working), ".")
    return message.replace(str(folder.temporary), "<temporary folder>").replace(str(folder.root), "..")


def _shortened(message: str) -> str:
    """A long message is cut between words, if it has any."""
    if len(message) <= _LONGEST_MESSAGE:
        return message
    return f"{message[:_LONGEST_MESSAGE].rsplit(' ', 1)[0]} …"
