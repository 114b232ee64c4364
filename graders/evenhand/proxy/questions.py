"""Many calls of one member, which go to the agent together and are answered one by one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from evenhand.proxy.call import Call
from evenhand.proxy.fault import Fault
from evenhand.proxy.session import Question, Session, has_value


class Questions:
    """Makes a call for each case, in order, up to the first that fails.

    A call counts as made when the check takes its answer, so a failure is explained by the calls up to there. The agent
    may be further on by then, so any other call first waits for all the rest, however far the agent has come.
    """

    def __init__(self, session: Session, prepare: Callable[[tuple[Any, ...]], Question], cases: Iterable[Any]) -> None:
        self._session = session
        self._questions: list[tuple[Any, Question]] = []
        self._fault: Fault | None = None  # what comes after the last answer
        try:
            for case in cases:
                self._questions.append((case, prepare(case if isinstance(case, tuple) else (case,))))
        except Fault as fault:
            self._fault = fault
        for _, (call, declared) in self._questions:
            call.returns = has_value(declared)
        self._waiting = deque(call for _, (call, _) in self._questions)
        self._life = session.agent.life

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        session = self._session
        for case, (call, declared) in self._questions:
            if session.put_off:
                session.catch_up()
            if self._waiting and self._waiting[0] is call:
                self._ask_next()
            elif call.failed:
                break
            else:
                self._look_back(call)
            yield case, session.decoder.read(call, declared) if call.returns else None
        if self._fault:
            raise self._fault

    def _ask_next(self) -> None:
        session = self._session
        if session.agent.life != self._life:
            raise session.agent.death or RuntimeError("A loop over `answers` cannot go on after a run or a check.")
        if session.unfinished == self._finish:
            session.unfinished = None
        session.ask(self._waiting.popleft(), then=self._waiting)
        if self._waiting:
            session.unfinished = self._finish

    def _finish(self) -> None:
        """Make the rest of the calls now, and keep a fault for its turn."""
        try:
            while self._waiting:
                self._waiting[0].failed = True  # until it is answered
                self._ask_next()
        except Fault as fault:
            self._fault = fault
            self._waiting.clear()

    def _look_back(self, call: Call) -> None:
        """Let a failure point at `call`, though later ones have been made."""
        session = self._session
        if call in session.calls:
            call.before = tuple(session.calls[: session.calls.index(call)])
            session.focus, session.cut_short = call, None
