"""The record of the calls that the current check has made."""

from collections.abc import Callable, Iterable
from weakref import WeakMethod

from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Main, Value, WriteFile


class Recorder:
    """Passes calls to the agent and remembers them, so that a fault knows what led to it."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.calls: list[Call] = []
        self.focus: Call | None = None  # what the check is reading, where that is a run or an earlier answer
        self.cut_short: Fault | None = None  # why the output of that run is not complete
        self.put_off: list[WeakMethod[Callable[[], object]]] = []  # to be done before the next call, if still wanted
        self.unfinished: Callable[[], None] | None = None  # makes the rest of the calls that were sent together

    def reset(self, *, keep_folder: bool = False) -> None:
        """Start afresh, with no objects. The only calls that are kept are those that left files in a kept folder."""
        has_files = self.agent.reset(keep_folder=keep_folder)
        self.calls = [call for call in self.calls if isinstance(call.request, WriteFile | Main)] if has_files else []
        self.focus, self.put_off, self.unfinished = None, [], None

    def catch_up(self) -> None:
        """Do what has to come before the next call."""
        actions, self.put_off = self.put_off, []
        if self.unfinished:
            self.unfinished()
        for action in filter(None, (weak() for weak in actions)):
            action()

    def ask(self, call: Call, *, recorded: bool = True, then: Iterable[Call] = ()) -> Value:
        """Make a call, and give its value. Raises Fault where the student's code fails. `then` are to follow it."""
        if self.unfinished or self.put_off:
            self.catch_up()
        if recorded:
            self.calls.append(call)
            self.focus = None
        try:
            return self.agent.ask(call, then)
        except Fault as fault:
            if fault.calls is None:
                fault.calls = self.calls[:] if recorded else [call]
            fault.hint = call.refusal or fault.hint
            raise
