"""Owning up to what the grader would not let student code do. The agent's account is untrusted, like all it says."""

import posixpath
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any

from evenhand.languages.outline import Program
from evenhand.proxy.call import Call
from evenhand.proxy.replies import read_text, read_trace
from evenhand.result import Finding
from evenhand.sandbox import protections

_MOST_REFUSALS = 25  # in one answer
_MOST_CAVEATS = 12
_CONFINED = {
    "program": "The grader does not let a program start another program, not even to clear the screen. "
    "Your code tries to, so take that out.",
    "socket": "The grader does not let a program use the network. Your code tries to, so take that out.",
}
_ALWAYS = {
    "window": "No window can open while grading, and your code uses a library for windows. "
    "Print and read text in the terminal instead.",
    "input": "On this machine, the grader cannot type into FileDescriptor.in or /dev/stdin. Read System.in instead.",
}
_WRITE = "The grader does not let a program write to "


def note_refusals(
    answer: dict[str, Any], call: Call, program: Program, present: Collection[str] = (), left_out: Collection[str] = ()
) -> None:
    """Give `program` a caveat for each kind of refusal in `answer`, and tell `call` of the one that made it throw.

    `present` are the paths in the working folder, and `left_out` those that were handed in but are not there.
    """
    refused = answer.get("refused")
    for refusal in refused[:_MOST_REFUSALS] if isinstance(refused, list) else ():
        sentence = _sentence(refusal, present, left_out) if isinstance(refusal, dict) else None
        if sentence is None:
            continue
        if refusal.get("thrown"):
            call.refusal = sentence
        place = next(iter(read_trace([refusal], program)), Finding(message=""))
        _add(Finding(message=sentence, file=place.file, line=place.line), program.caveats)


def _add(caveat: Finding, caveats: list[Finding]) -> None:
    """Each thing is said once, at the first place that is known."""
    opening = _WRITE if caveat.message.startswith(_WRITE) else caveat.message
    told = next((index for index, other in enumerate(caveats) if other.message.startswith(opening)), None)
    if told is not None:
        caveats[told] = caveats[told] if caveats[told].file else caveat
    elif len(caveats) < _MOST_CAVEATS:
        caveats.append(caveat)


def _sentence(refusal: dict[str, Any], present: Collection[str], left_out: Collection[str]) -> str | None:
    kind, path = read_text(refusal.get("kind"), 20), read_text(refusal.get("path"), 200)
    if kind in _CONFINED:
        return _CONFINED[kind] if protections()["system_calls"] else None
    if kind in _ALWAYS:
        return _ALWAYS[kind]
    if not path or not path.isprintable():
        return None
    if kind == "write":
        return f"{_WRITE}“{path}”, and your code tries to."
    return _about_missing(path, present, left_out) if kind == "file" else None


def _about_missing(path: str, present: Collection[str], left_out: Collection[str]) -> str | None:
    """Why a file that opens on the student's own computer may not open here."""
    wanted = posixpath.normpath(path.replace("\\", "/"))
    if wanted in present:
        return f"Your code opens “{path}”. Where it is graded, write that as “{wanted}”." if "\\" in path else None
    for name in sorted(present):
        if name.casefold() == wanted.casefold():
            return (
                f"Your code opens “{path}”, but the file is named “{name}”. "
                "Where it is graded, capital and small letters in a file's name are different."
            )
    for name in sorted(left_out):
        if PurePosixPath(name).name.casefold() == PurePosixPath(wanted).name.casefold():
            return f"Your code opens “{path}”. You handed that file in, but the grader did not keep it."
    return None
