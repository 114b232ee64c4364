"""The trusted end of one submission's agent: requests, limits, restarts."""

import json
from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, takewhile

from pydantic_core import to_json

from evenhand.errors import GraderError
from evenhand.languages.base import Language
from evenhand.languages.outline import Program
from evenhand.proxy.call import Call
from evenhand.proxy.client.conversation import Conversation, asks_for_callback
from evenhand.proxy.client.files import access
from evenhand.proxy.client.loans import Loans
from evenhand.proxy.client.refusals import Refusals
from evenhand.proxy.client.replies import read_callback, read_reply
from evenhand.proxy.client.time_budget import MEGABYTE, Allowance
from evenhand.proxy.failures import fault_of_error, fault_of_stop, is_in, not_made, unreadable_reply
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import (
    CallbackRequest,
    Load,
    Main,
    New,
    ReadFile,
    Ref,
    Reply,
    Request,
    Return,
    Value,
    WriteFile,
    request_json,
)
from evenhand.result import Problem, Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import QUOTA_BYTES, QUOTA_FILES, Budget, Exchange, Folder, Process
from evenhand.sandbox.process import MORE

_SECONDS_TO_START = 2  # beyond the limits: starting up is our cost, not the student's
_SECONDS_TO_START_AGAIN = 20
_LONGEST_REMEMBERED = 5000  # bytes
_MOST_SENT_AHEAD = 64
_PRESSES_OF_ENTER = "\n" * 200


class KilledError(GraderError):
    """Something other than the grader killed the agent."""

    def __init__(self) -> None:
        super().__init__(
            "Something outside Evenhand killed the process that ran the code, so there is no score. "
            "The machine may be short of memory. Try again, with fewer jobs if there were several."
        )


class Agent:
    """One submission's agent process. It is started again whenever student code ends or spoils it."""

    def __init__(
        self, language: Language, limits: Limits, folder: Folder | None, *, charges_kills: bool = False
    ) -> None:
        """With `charges_kills`, being killed counts as the program's own crash. Else it raises KilledError."""
        self._charges_kills = charges_kills
        self.was_killed = False
        self._language = language
        self._limits = limits
        self._folder = folder
        self._allowance = Allowance(limits)
        self._process: Process | None = self._launch()  # which starts while the program is built
        # Most replies recur.
        self._read_again: Callable[..., Reply] = lru_cache(512)(read_reply)
        self._program = Program([], [], {})
        self._refusals = Refusals(self._program)
        self._loaded = False
        self._is_lazy = False
        self._unloadable: Fault | None = None
        self._fresh = True
        self._needs_restart = False
        self._is_folder_clean = False  # known to be as it was handed in, since nothing has run
        self._conversation: Conversation | None = None
        self._ahead: deque[Call] = deque()  # sent with an earlier call: the agent is at work on the first
        self.loans = Loans()
        self.answer_callback: Callable[[Call, CallbackRequest], Return] | None = None
        self.life = 0  # objects belong to one life
        self.death: Fault | None = None  # what ended the last life within this check

    def load(self, program: Program, left_out: Collection[str] = ()) -> None:
        """Hand the program over, and add to its problems those that show only now.

        `left_out` are files that were handed in but not kept. Trying to open one adds a caveat.
        """
        self._program, self._refusals = program, Refusals(program, left_out)
        try:
            met = self._start()
        except Fault as fault:
            met = [Problem(message=fault.message)]
        known = {problem.cause for problem in program.problems}
        program.problems += [problem for problem in met if problem.cause not in known]
        if self._folder and self._folder.is_changed():
            self._is_lazy = True  # or a new process would change the folder before its check began
            self.reset()

    @property
    def folder(self) -> Folder | None:
        return self._folder

    def reset(self, *, keep_folder: bool = False) -> bool:
        """Begin a new life, with no objects, no static state and, unless it is kept, the folder as it was handed in.

        Returns whether a changed folder was kept.
        """
        self._drop_ahead()
        if self._needs_restart:
            self.close()
        is_changed = self._folder is not None and not self._is_folder_clean and self._folder.is_changed()
        if self._folder and is_changed:
            if self._process and self._process.clings_to_folder:
                self.close()
            if not keep_folder:
                self._folder.restore()
        self._is_folder_clean = not (is_changed and keep_folder)
        self._fresh, self.death = True, None
        self.loans.clear()
        self.life += 1
        return not self._is_folder_clean

    def ask(self, call: Call, then: Iterable[Call] = ()) -> Value:
        """Run `call`, fill in its outcome, and give its value. Raises Fault where the student's code fails.

        `then` are the calls that will be asked for next. The agent may get on with them meanwhile.
        """
        if isinstance(call.request, (WriteFile, ReadFile)):
            self._is_folder_clean = False
            return access(call, self._folder)
        call.failed = True
        if self._ahead and self._ahead[0] is call:
            self._ahead.popleft()
            budget = self._allowance.full
            exchange = self._transmit(None, budget)
        else:
            self._drop_ahead()
            budget = self._allowance.budget_for(call)
            if not self._loaded:
                self._start()
            fresh, self._fresh = self._fresh, False
            # A member that is short of time, or that may call back, goes one call at a time.
            if then and budget is self._allowance.full and not self.loans:
                self._ahead += takewhile(lambda later: later.label == call.label, islice(then, _MOST_SENT_AHEAD))
            exchange = self._exchange(call.request, budget, fresh=fresh, then=self._ahead)
        self._allowance.charge(call, exchange)
        try:
            if self.loans and asks_for_callback(exchange):
                exchange = self._converse(call, exchange, budget)
            reply = self._read(exchange, call, budget)
        except Fault as fault:
            if fault.status.is_limit:
                self._allowance.strike(call, fault, budget, exchange)
            raise
        if isinstance(call.request, New) and not _is_instance(reply.value, call.request.class_id, self._program):
            raise not_made(call)
        call.value, call.failed = reply.value, False
        self._allowance.note_success(call)
        return reply.value

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._loaded, self._needs_restart = None, False, False
        self._ahead.clear()

    def _drop_ahead(self) -> None:
        """Pass over the answers that nobody will read. Those calls count for nothing, even if one of them hangs."""
        while self._ahead:
            self._ahead.popleft()
            reply = self._transmit(None, self._allowance.short).reply
            if reply is None or reply.startswith(MORE) or b'"needs_restart"' in reply:
                self.close()

    def _converse(self, call: Call, exchange: Exchange, budget: Budget) -> Exchange:
        """Run the check's functions as often as the student's code asks, and give the exchange that ends `call`."""
        outer, life, printed = self._conversation, self.life, []
        self._conversation = conversation = outer or Conversation(budget)
        try:
            while asks_for_callback(exchange):
                printed.append(exchange.printed)
                with conversation.callback(call, exchange, self._limits):
                    answer = self._called_back(call, exchange.reply or b"")
                if self.life != life:
                    raise self.death or RuntimeError("A function that is passed in cannot run a program.")
                exchange = self._exchange(answer, conversation.left)
                self._allowance.charge(call, exchange)
        except BaseException as error:
            call.printed = "".join(printed)
            self.close()  # the student's code is still waiting for the function's result
            self.reset(keep_folder=True)
            self.death = error if isinstance(error, Fault) else None
            raise
        finally:
            self._conversation = outer
        return replace(exchange, printed="".join([*printed, exchange.printed]))

    def _called_back(self, call: Call, line: bytes) -> Return:
        try:
            request = read_callback(line)
        except ValueError:
            raise unreadable_reply(call.label) from None
        if self.answer_callback is None or self.loans.function(request.loan) is None:
            raise unreadable_reply(call.label)
        return self.answer_callback(call, request)

    def _launch(self) -> Process:
        return self._language.launch(self._limits.memory_mb * MEGABYTE, self._folder)

    def _start(self) -> list[Problem]:
        """Where loading stops, each file loads when it is first needed instead, and fails only its own users."""
        if self._unloadable:
            raise replace(self._unloadable)
        problems = []
        if not self._is_lazy:
            try:
                return self._load(self._program, _SECONDS_TO_START)
            except Fault as fault:
                self._is_lazy = True
                explanation = "Code outside any function runs whenever its file is imported."
                problems.append(Problem(message=fault.message, explanation=explanation))
        try:
            self._load(self._program, _SECONDS_TO_START_AGAIN)
        except Fault as fault:
            self._unloadable = replace(fault, cause=fault.message, calls=())
            self._require_a_working_agent()
            raise replace(self._unloadable) from None
        return problems

    def _require_a_working_agent(self) -> None:
        """Only an agent that can load nothing at all is a grader error."""
        try:
            self._load(self._language.build([], [], {}), _SECONDS_TO_START_AGAIN)
        except Fault as fault:
            raise GraderError(
                f"The {self._language.title} agent does not start ({fault.status}). `evenhand doctor` can say why."
            ) from fault
        finally:
            self.close()

    def _load(self, program: Program, extra_seconds: float) -> list[Problem]:
        self._process = self._process or self._launch()
        full, extra_seconds = self._allowance.full, extra_seconds + program.start_up
        # An agent's own answers are short, but must get through however low the rubric sets the limit.
        budget = replace(full, cpu=full.cpu + extra_seconds, wall=full.wall + extra_seconds, reply=MEGABYTE)
        request = Load(code=program.code, reply_limit=full.reply, lazy=self._is_lazy)
        try:
            reply = self._read(self._exchange(request, budget), Call(request, "Loading your code"), budget)
        except Fault:
            self.close()
            raise
        self._loaded = self._fresh = True
        return [problem for problem in reply.problems if is_in(program, problem)]

    def _exchange(
        self, request: Request, budget: Budget, *, fresh: bool = False, then: Sequence[Call] = ()
    ) -> Exchange:
        message = request_json(request, fresh=fresh)
        if then:
            message["then"] = [request_json(later.request) for later in then]
        try:
            line = to_json(message)  # several times as quick as `json`
        except ValueError:  # text may hold half a surrogate pair
            line = json.dumps(message).encode()
        return self._transmit(line, budget)

    def _transmit(self, line: bytes | None, budget: Budget) -> Exchange:
        """Send a request, unless it has gone ahead, and wait for its answer."""
        assert self._process
        if self.was_killed and not self._charges_kills:
            raise KilledError
        self._is_folder_clean = False
        exchange = self._process.exchange(line, budget)
        if self._ahead and exchange.reply and exchange.reply.startswith(MORE):
            exchange.reply = exchange.reply.removeprefix(MORE)
        else:
            self._ahead.clear()
        self.was_killed |= exchange.was_killed
        if exchange.was_killed and not self._charges_kills:
            raise KilledError
        return exchange

    def _read(self, exchange: Exchange, call: Call, budget: Budget) -> Reply:
        call.printed = exchange.printed
        if exchange.stop:
            fault = fault_of_stop(exchange.stop, call, self._limits)
            if exchange.is_over_quota:
                fault.message = (
                    f"{call.label} was stopped because it wrote too much to files: "
                    f"more than {QUOTA_BYTES // 1_000_000} MB, or more than {QUOTA_FILES:,} files and folders."
                )
            raise self._died(fault)
        line = exchange.reply or b""
        read = self._read_again if len(line) <= _LONGEST_REMEMBERED else read_reply
        try:
            reply = call.reply = read(line, type(call.request))
        except ValueError:
            raise self._died(unreadable_reply(call.label)) from None
        self._needs_restart |= reply.needs_restart
        if reply.refused:
            self._refusals.note(call, self._folder.names() if self._folder else ())
        if reply.error is None:
            return reply
        fault = fault_of_error(reply.error, call, self._program, self._limits, self._folder)
        if reply.needs_restart or fault.status is Status.CRASHED:
            raise self._died(fault)
        if reply.error.stdin_exhausted and isinstance(call.request, Main) and not call.request.input:
            return self._press_enter(call, call.request, budget, fault)
        raise fault

    def _press_enter(self, call: Call, request: Main, budget: Budget, first_fault: Fault) -> Reply:
        """Run a program again with empty lines as its input: it may only be waiting for its user to press Enter."""
        again = Call(replace(request, input=_PRESSES_OF_ENTER, echo=True), call.label, call.member)
        if self._folder and self._folder.is_changed():
            self.reset(keep_folder=bool(call.before))
            if not self._loaded:
                self._start()
            self._fresh = False
        try:
            reply = self._read(self._exchange(again.request, budget, fresh=True), again, budget)
        except Fault as fault:
            if fault.status is Status.EXCEPTION:  # it wanted more than that
                raise first_fault from None
            call.printed, call.reply = again.printed, again.reply
            raise
        call.printed, call.reply = again.printed, again.reply
        return reply

    def _died(self, fault: Fault) -> Fault:
        self.close()
        self.reset(keep_folder=fault.status is not Status.OUTPUT_LIMIT)  # a folder over its quota would stop all else
        self.death = fault
        return fault


def _is_instance(value: Value, class_id: str, program: Program) -> bool:
    """Whether a value may be an object of this class: it is an object, and not of another of the student's."""
    if not isinstance(value, Ref):
        return False
    lineage = [found for found in program.classes if found.name == value.class_name and found.kind != "module"]
    for heir in lineage:  # which grows as we go
        if heir.id == class_id:
            return True
        parent = heir.extends and heir.extends.name
        lineage += [found for found in program.classes if found.name == parent and found not in lineage]
    return not lineage
