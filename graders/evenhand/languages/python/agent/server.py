"""Answers requests until its input ends."""

from __future__ import annotations

import gc
import json
import os
import sys
import threading
from time import monotonic

from .attempts import Attempts
from .callbacks import Function, exception_of
from .console import Console
from .failures import Failures, Refusal, message_of
from .interpreter import Interpreter
from .introspection import lineage, name_of
from .modules import Modules
from .operations import Operations
from .values import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Message = dict[str, Any]

_SECONDS_AHEAD = 0.02  # after which the requests that were sent along are dropped


def _own_copy(name: str) -> Any:
    """Take a part of `json` out of reach: student code imports another copy, and has other built-in names."""
    module: Any = sys.modules.pop(name)
    module.__builtins__ = __builtins__
    exec(module.__spec__.loader.get_code(name), vars(module))
    return module


_from_json = _own_copy("json.decoder").JSONDecoder(strict=False).decode
_to_json: Callable[[object], str] = (
    _own_copy("json.encoder").JSONEncoder(check_circular=False, allow_nan=False, separators=(",", ":")).encode
)
del sys.modules[json.__name__], sys.modules["json.scanner"]
vars(threading)["len"] = len  # counting threads must outlast student code that replaces the built-in one


class Agent:
    """Carries out the grader's requests, one at a time."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._interpreter = Interpreter()
        self._reserve = b""
        self._limit = 1 << 20
        self._turn = threading.RLock()  # held by the thread that talks to the grader
        self._owes_answer = False
        self._went_well = False
        self._error: BaseException | None = None

    def serve(self, request: Message) -> None:
        """Answer a request and, for as long as all goes well and quickly, those that are sent along with it."""
        deadline = monotonic() + _SECONDS_AHEAD
        for following in (*request.get("then", ()), None):
            reply = self._reply_to(request)
            if following is None or not self._went_well or monotonic() > deadline:
                self._console.answer(reply)
                return
            self._console.answer(f"+{reply}")
            request = following

    def _reply_to(self, request: Message) -> str:
        self._owes_answer, self._went_well = True, False
        reply = self._answer(request)
        with self._turn:
            self._owes_answer = False
        return reply

    def _call_back(self, number: int, arguments: tuple[object, ...], keywords: dict[str, object]) -> object:
        """Have the grader run a function of the check's, and answer the requests that the function makes."""
        with self._turn:
            if not self._owes_answer:
                raise RuntimeError("The check's function was called after the check's call had ended.")
            self._values.start_reply()
            given = [self._values.encode(argument) for argument in (*arguments, *keywords.values())]
            message: Message = {"callback": number, "args": given, "keywords": list(keywords)}
            before = self._operations.callee, self._failures.reached
            while True:
                self._console.answer(_to_json(message))
                request = _from_json(self._console.requests.readline().decode())
                if request["op"] == "return":
                    break
                message = self._attempt(request)
            latest, self._error = self._error, None
            self._operations.callee, self._failures.reached = before
            self._values.start_reply()
            if request.get("rethrow") and latest:
                raise latest
            if request.get("family"):
                raise exception_of(request["family"], request.get("message", ""))
            return self._operations.arguments(request)[0]

    def _answer(self, request: Message) -> str:
        try:
            if request["op"] == "load":
                self._install(request)
                self._refresh()
            elif request.get("fresh"):
                self._refresh()
            if request.get("input"):
                self._console.type(request["input"], echo=bool(request.get("echo")))
            self._error = None
            answer = self._attempt(request)
            if self._attempts.has_opened and _is_main(request):
                self._console.flush_files()
            self._console.stop_typing()
            if refused := self._attempts.take(self._error):
                answer["refused"] = refused
            if request["op"] == "main" and (errors := self._console.errors() + _parting_words(self._error)):
                answer["stderr"] = errors[: self._limit // 16]
            self._error = None
            if self._operations.seen is not None:
                answer["seen"], self._operations.seen = self._operations.seen, None
            if threading.active_count() > 1 or not self._reserve:
                answer["needs_restart"] = True
            reply = _to_json(answer)
            if len(reply) <= self._limit:
                self._went_well = "value" in answer and len(answer) == 1 and len(reply) < self._limit
                return reply
            return _to_json(_error("reply", "The value is too large to report."))
        except BaseException as error:
            return _to_json(
                _error("agent_error", f"{name_of(type(error))}: {message_of(error)}") | {"needs_restart": True}
            )

    def _install(self, code: Message) -> None:
        self._limit = code.get("reply_limit", self._limit)
        self._reserve = bytes(1 << 20)  # given up to report a MemoryError
        self._has_finalisers = code["finalisers"]
        self._failures = failures = Failures(set(code["own"]))
        self._attempts = Attempts(failures.files)
        sys.addaudithook(self._attempts.notice)
        self._modules = Modules(code["modules"], self._console, failures, self._interpreter)
        self._modules.provide(code.get("libraries"))
        self._interpreter.provide(
            __import__=self._modules.import_,
            __broken__=failures.broken,
            __failed__=failures.failed,
            __limited__=failures.limited,
        )

    def _refresh(self) -> None:
        self._console.mute(True)
        self._values = Values(self._modules, self._limit, lambda number: Function(number, self._call_back))
        self._operations = Operations(self._modules, self._values)
        self._modules.forget()
        self._failures.lost.clear()
        if self._has_finalisers:  # or they would print in the middle of a later check
            gc.collect()
        if self._attempts.has_opened:
            self._attempts.has_opened = False
            self._console.close_files()
            self._interpreter.forget_logs()
        self._console.mute(False)
        self._interpreter.restore()
        self._console.reset()

    def _attempt(self, request: Message) -> Message:
        operation = self._load if request["op"] == "load" else getattr(self._operations, f"do_{request['op']}")
        self._failures.reached = None
        self._values.start_reply()
        self._operations.callee = None
        try:
            answer: Message = operation(request)
        except BaseException as error:
            if isinstance(error, MemoryError):
                self._reserve = b""
            else:
                self._error = error
            return self._describe(error, request)
        return self._broken(self._failures.reached, []) if self._failures.reached else answer

    def _describe(self, error: BaseException, request: Message) -> Message:
        trace = self._failures.trace(error)
        if cause := self._failures.reached or self._failures.cause(error):
            return self._broken(cause, trace)
        kind, message = type(error), message_of(error)
        if kind is Refusal:
            return _error(*error.args)
        if isinstance(error, SystemExit):
            code = int(error.code or 0) if error.code is None or isinstance(error.code, int) else 1
            if code == 0 and _is_main(request):
                return {"value": None}
            return _error("exit", "The program ended itself.", trace, code=code)
        if isinstance(error, MemoryError):
            return _error("memory", "The program ran out of memory.", trace)
        if kind is RuntimeError and message == "can't start new thread":
            return _error("threads", message, trace)
        if not trace and kind is AttributeError and request["op"] != "set":
            return _error("missing", message)
        if not trace and kind is TypeError and message.startswith("Can't instantiate abstract class"):
            return _error("missing", message)
        family = [name_of(base) for base in lineage(kind) if base is not object]
        ran_out = kind is EOFError and message == "EOF when reading a line"  # `pickle` raises one too
        details = {"type": family[0], "family": family} | ({"stdin_exhausted": True} if ran_out else {})
        return _error("exception", message, trace or self._declaration(), **details)

    def _broken(self, cause: str, trace: list[Message]) -> Message:
        message = self._failures.problems.get(cause, {}).get("message", "This needs code that does not compile.")
        return _error("broken", message, trace, cause=cause)

    def _declaration(self) -> list[Message]:
        """Where the callee is, for a call that failed before entering it, as when it lacks `self`."""
        code = getattr(self._operations.callee, "__code__", None)
        if code is None or code.co_filename not in self._failures.files:
            return []
        return [{"file": code.co_filename, "line": code.co_firstlineno, "function": code.co_qualname}]

    def _load(self, request: Message) -> Message:
        for source in () if request.get("lazy") else self._modules.sources.values():
            self._modules.load(source)
        return {"value": list(self._failures.problems.values())}


def _parting_words(error: BaseException | None) -> str:
    """What Python writes to standard error for `sys.exit("text")`."""
    return f"{error.code}\n" if isinstance(error, SystemExit) and isinstance(error.code, str) else ""


def _is_main(request: Message) -> bool:
    return "main" in (request["op"], request.get("member"))


def _error(kind: str, message: str, trace: list[Message] | None = None, **details: object) -> Message:
    return {"error": {"kind": kind, "message": message, "trace": trace or [], **details}}


def serve() -> None:
    console = Console()
    agent = Agent(console)
    for line in console.requests:
        agent.serve(_from_json(line.decode()))
    os._exit(0)  # student code may have left a thread running
