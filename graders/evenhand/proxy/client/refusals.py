"""Tells the student what the sandbox would not let their code do."""

import posixpath
from collections.abc import Collection
from pathlib import PurePosixPath

from evenhand.languages.outline import Program
from evenhand.proxy.call import Call
from evenhand.proxy.failures import own_frames
from evenhand.proxy.protocol import Refusal
from evenhand.result import Finding
from evenhand.sandbox import protections

_MOST_CAVEATS = 12
_CONFINED = {
    "program": "The grader does not let a program start another program, not even to clear the screen. "
    "Your code tries to, so take that out.",
    "socket": "The grader does not let a program use the network. Your code tries to, so take that out.",
}
_ALWAYS = {
    "window": "No window can open while grading, and your code uses a library for windows. "
    "Print and read text in the terminal instead.",
    "terminal": "The grader has no terminal, and your code asks for one. Use only standard input and output.",
    "input": "On this machine, the grader cannot type into FileDescriptor.in or /dev/stdin. Read System.in instead.",
}


class Refusals:
    """Gives a program one caveat for each thing that was refused. `left_out` are files handed in but not kept."""

    def __init__(self, program: Program, left_out: Collection[str] = ()) -> None:
        self._program = program
        self._left_out = left_out
        self._told: dict[str, int] = {}  # the index of each topic's caveat

    def note(self, call: Call, present: Collection[str]) -> None:
        """Take in the refusals in the reply to `call`. `present` are the paths in the working folder."""
        for refusal in call.reply.refused:
            sentence = _sentence(refusal, present, self._left_out)
            if sentence is None:
                continue
            if refusal.thrown:
                call.refusal = sentence
            place = next(iter(own_frames(refusal.trace, self._program)), Finding(message=""))
            topic = refusal.kind if refusal.kind == "write" else sentence
            self._add(topic, Finding(message=sentence, file=place.file, line=place.line))

    def _add(self, topic: str, caveat: Finding) -> None:
        """Each thing is said once, at the first place that is known."""
        caveats = self._program.caveats
        if topic in self._told:
            if not caveats[self._told[topic]].file:
                caveats[self._told[topic]] = caveat
        elif len(caveats) < _MOST_CAVEATS:
            self._told[topic] = len(caveats)
            caveats.append(caveat)


def _sentence(refusal: Refusal, present: Collection[str], left_out: Collection[str]) -> str | None:
    kind, path = refusal.kind, refusal.path
    if kind in _CONFINED:
        return _CONFINED[kind] if protections()["system_calls"] else None
    if kind in _ALWAYS:
        return _ALWAYS[kind]
    if not path or not path.isprintable():
        return None
    if kind == "write":
        return f"The grader does not let a program write to “{path}”, and your code tries to."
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
