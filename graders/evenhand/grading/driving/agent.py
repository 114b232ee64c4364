"""The trusted end of one submission's agent: requests, limits, restarts."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.errors import GraderError
from evenhand.grading.driving.failures import fault_of_error, fault_of_stop, unreadable_reply
from evenhand.grading.driving.record import Call
from evenhand.grading.fault import Fault
from evenhand.languages.outline import Program
from evenhand.languages.protocol import Language
from evenhand.result import Problem, Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import Budget, Process

_MEGABYTE = 1 << 20
_SHORTENED = 0.12  # of the time limits, for code that has met one
_STRIKES_TO_SHORTEN_ALL = 2
_STRIKES_TO_BLOCK = 3  # for a member that never worked
_STRIKES_TO_BLOCK_ANY = 8
_LOADING_ALLOWANCE = 3  # times the limits: starting up is our cost, not the student's


class Agent:
    def __init__(self, language: Language, limits: Limits, folder: Path | None) -> None:
        self._language = language
        self._limits = limits
        self._folder = folder
        self._budget = Budget(
            cpu=limits.cpu_seconds,
            wall=limits.wall_seconds,
            output=int(limits.output_mb * _MEGABYTE),
            reply=int(limits.reply_mb * _MEGABYTE),
            threads=limits.threads,
        )
        self._process: Process | None = self._launch()  # which starts while the program is built
        self._program = Program([], [], {})
        self._loaded = False
        self._unloadable: Fault | None = None
        self._fresh = True
        self._spent = False
        self._strikes: Counter[str] = Counter()
        self._last_strike: dict[str, Fault] = {}
        self._worked: set[str] = set()
        self.life = 0  # objects belong to one life
        self.death: Fault | None = None  # what ended the last life within this check

    def load(self, program: Program) -> None:
        """Hand the program over, and add to its problems those that show only now."""
        self._program = program
        try:
            met = self._start()
        except Fault as fault:
            met = [Problem(message=fault.message)]
        known = {each.cause for each in program.problems}
        program.problems += [each for each in met if each.cause not in known]

    def reset(self) -> None:
        """Begin a new life, with no objects and no static state."""
        if self._spent:
            self.close()
        self._fresh, self.death = True, None
        self.life += 1

    def ask(self, call: Call) -> dict[str, Any]:
        """Run `call` and fill in its outcome. Raises Fault where the student's code fails."""
        call.failed = True
        self._refuse_if_blocked(call)
        if not self._loaded:
            self._start()
        request = call.request | {"fresh": True} if self._fresh else call.request
        self._fresh = False
        try:
            answer = self._exchange(request, call, self._budget_for(call))
        except Fault as fault:
            if fault.status.is_limit:
                self._strikes[call.label] += 1
                self._last_strike[call.label] = fault
            raise
        call.value, call.failed = answer["value"], False
        self._worked.add(call.label)
        return answer

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._loaded, self._spent = None, False, False

    def _launch(self) -> Process:
        return self._language.launch(self._limits.memory_mb * _MEGABYTE, self._folder)

    def _start(self) -> list[Problem]:
        if self._unloadable:
            raise replace(self._unloadable)
        try:
            met = self._load(self._program)
            return [Problem.model_validate(each) for each in met]
        except (ValueError, TypeError):
            self._unloadable = unreadable_reply("Loading your code")
        except Fault as fault:
            self._unloadable = replace(fault, cause=fault.message, calls=())
        try:  # Only an agent that can load nothing at all is our fault.
            self.close()
            self._load(self._language.build([], [], {}))
        except Fault as fault:
            raise GraderError(
                f"The {self._language.title} agent does not start ({fault.status}). `evenhand doctor` can say why."
            ) from fault
        finally:
            self.close()
        raise replace(self._unloadable)

    def _load(self, program: Program) -> Any:
        self._process = self._process or self._launch()
        request = {"op": "load", **program.code, "reply_limit": self._budget.reply}
        budget = replace(
            self._budget,
            cpu=max(self._budget.cpu, 2) * _LOADING_ALLOWANCE,
            wall=max(self._budget.wall, 2) * _LOADING_ALLOWANCE,
        )
        answer = self._exchange(request, Call(request, "Loading your code"), budget)
        self._loaded = self._fresh = True
        return answer["value"]

    def _exchange(self, request: dict[str, Any], call: Call, budget: Budget) -> dict[str, Any]:
        assert self._process
        exchange = self._process.exchange(json.dumps(request).encode(), budget)
        call.printed = exchange.printed
        if exchange.stop:
            raise self._died(fault_of_stop(exchange.stop, call, self._limits))
        try:
            answer: dict[str, Any] = json.loads(exchange.reply or b"")
            self._spent |= bool(answer.get("spent"))
            call.seen = answer.get("seen")
            if "value" in answer:
                return answer
            fault = fault_of_error(answer["error"], call, self._program, self._limits)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise self._died(unreadable_reply(call.label)) from None
        raise self._died(fault) if answer.get("spent") else fault

    def _died(self, fault: Fault) -> Fault:
        self.close()
        self.reset()
        self.death = fault
        return fault

    def _budget_for(self, call: Call) -> Budget:
        # A program may pause on purpose, so only its own record counts against it.
        widespread = self._strikes.total() >= _STRIKES_TO_SHORTEN_ALL and call.request["op"] != "main"
        if self._strikes[call.label] or (widespread and call.label not in self._worked):
            return replace(self._budget, cpu=self._budget.cpu * _SHORTENED * 1.5, wall=self._budget.wall * _SHORTENED)
        return self._budget

    def _refuse_if_blocked(self, call: Call) -> None:
        allowed = _STRIKES_TO_BLOCK_ANY if call.label in self._worked else _STRIKES_TO_BLOCK
        if self._strikes[call.label] >= allowed and call.request["op"] != "main":
            last = self._last_strike[call.label]
            message = f"Not run, because of an earlier failure: {last.message}"
            raise Fault(message, Status.BLOCKED, cause=last.cause, place=last.place, calls=())
