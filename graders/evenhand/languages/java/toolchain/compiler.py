"""Compiles Java, in the one warm javac that each grader process keeps, and that serves its forks too."""

import json
import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.errors import GraderError
from evenhand.forks import in_parent
from evenhand.intake import File
from evenhand.languages.java.toolchain import launcher
from evenhand.result import Status
from evenhand.sandbox import Budget, Exchange, Process

_MEMORY = 272 << 20
_OPTIONS = ("-Xms72m", "-Xmn48m")  # a compilation's garbage fits, so little is copied
_BUDGET = Budget(cpu=15, wall=30, output=8 << 20, reply=32 << 20, threads=16)
_WARM_UP_ROUNDS = 12  # by then the JVM has compiled javac itself, which halves its time
_PROVOKED = (Status.CPU_LIMIT, Status.MEMORY_LIMIT, Status.REPLY_LIMIT)

GAVE_UP = "gave.up"  # the code of the error that we report for a source that stops the compiler

Sources = Sequence[tuple[str, str]]  # each file's name and text


class CompileError(NamedTuple):
    """One error that javac reports."""

    source: int | None  # its index
    offset: int
    line: int
    code: str  # javac's key, without "compiler.err."
    message: str


class Compiled(NamedTuple):
    """The outcome of one compilation."""

    errors: Sequence[CompileError]
    parsed: bool
    classes: Sequence[dict[str, Any]]  # each with `name`, `source`, `bytes` and `inherited`
    inheritance: Mapping[str, Any]  # as Inheritance.java gives it


class _Compiler:
    """The client of Compiler.java. It starts that process when needed, and again if it dies."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Leave the process to its owner, as a fork has to."""
        self._process: Process | None = None
        self._jars: set[Path] = set()  # those that the process may read
        self._ahead: bytes | None = None  # a request whose answer has not been read yet
        self._lock = threading.RLock()
        self._rounds_left = _WARM_UP_ROUNDS

    def start(self, jars: Sequence[Path] = ()) -> Process:
        with self._lock:
            if self._process and not self._jars.issuperset(jars):
                self._process.close()
            if self._process is None or not self._process.alive:
                self._jars |= set(jars)
                self._process = launcher.start("Compiler", _MEMORY, options=_OPTIONS, jars=sorted(self._jars))
                self._ahead = None
            return self._process

    def warm_jit(self) -> None:
        if self._rounds_left:
            self._rounds_left -= 1
            self.compile([launcher.rehearsal()])

    def compile_ahead(self, sources: Sources, jars: Sequence[Path]) -> None:
        """Start compiling without waiting. If the next `compile` asks for the same, it takes this answer."""
        with self._lock:
            process = self.start(jars)
            if sources and self._ahead is None:
                self._ahead = _request(sources, (), jars, stubbed=False)
                process.send(self._ahead)

    def compile(
        self, sources: Sources, describe: Sequence[str] = (), *, stubbed: bool = False, jars: Sequence[Path] = ()
    ) -> Compiled:
        """Compile `sources`. Compiler.java explains the other arguments."""
        if not sources:
            return Compiled([], True, [], {})
        request = _request(sources, describe, jars, stubbed=stubbed)
        exchange, answer = in_parent(_ask, request, jars)
        if "errors" not in answer and exchange.stop is not Status.CPU_LIMIT:
            # An earlier source, or the machine, may have been the cause.
            exchange, answer = in_parent(_ask, request, jars)
        if exchange.was_killed:
            exchange, answer = in_parent(_ask, request, jars)
        if "errors" in answer:
            return Compiled([CompileError(**error) for error in answer.pop("errors")], **answer)
        if exchange.was_killed:
            raise GraderError(
                "Something outside Evenhand keeps killing the Java compiler. The machine may be short of memory."
            )
        last = "".join(exchange.printed.split()[-1:])
        why = answer.get("failed") or str(exchange.stop).replace("_", " ")
        if last.isdecimal() and ("failed" in answer or exchange.stop in _PROVOKED):
            error = CompileError(int(last), 0, 1, GAVE_UP, f"The compiler gave up on this file ({why}).")
            return Compiled([error], False, [], {})
        raise GraderError(f"The Java compiler stopped ({why}). `evenhand doctor` can say why.")

    def ask(self, request: bytes, jars: Sequence[Path]) -> tuple[Exchange, dict[str, Any]]:
        with self._lock:
            process = self.start(jars)
            ahead, self._ahead = self._ahead, None
            exchange = process.exchange(None if ahead else request, _BUDGET)
            answer: dict[str, Any] = json.loads(exchange.reply or b"{}")
            if "errors" not in answer:
                process.close()
            return (exchange, answer) if ahead in (None, request) else self.ask(request, jars)


def library_of(supplied: Mapping[str, str]) -> list[File]:
    """The Java sources among the files that a course supplies."""
    return [File(path, text.encode()) for path, text in supplied.items() if path.endswith(".java")]


def _request(sources: Sources, describe: Sequence[str], jars: Sequence[Path], *, stubbed: bool) -> bytes:
    return json.dumps(
        {"sources": sources, "describe": describe, "stubbed": stubbed, "jars": list(map(str, jars))}
    ).encode()


def _ask(request: bytes, jars: Sequence[Path]) -> tuple[Exchange, dict[str, Any]]:
    return COMPILER.ask(request, jars)


COMPILER = _Compiler()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=COMPILER.forget)
