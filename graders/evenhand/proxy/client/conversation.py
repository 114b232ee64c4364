"""Holds a call to its limits while it goes to and fro with the check's functions."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from evenhand.proxy.call import Call
from evenhand.proxy.failures import fault_of_stop
from evenhand.proxy.fault import Fault
from evenhand.result import Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import Budget, Exchange

_MOST_CALLBACKS = 200_000
_DEEPEST = 30  # callbacks within callbacks
_REPLIES_IN_ALL = 16  # the arguments of all callbacks may be as large as this many replies
# The check's own time is free for the first callbacks. After those a clock runs, or a slow function called without
# end would hold the grader for hours.
_UNTIMED_CALLBACKS = 50
_TIME_LIMITS_IN_ALL = 5


def asks_for_callback(exchange: Exchange) -> bool:
    return exchange.reply is not None and exchange.reply.startswith(b'{"callback":')


class Conversation:
    """What one call has used so far, with all the calls that its callbacks make."""

    def __init__(self, budget: Budget) -> None:
        self.left = budget
        self._bytes_left = _REPLIES_IN_ALL * budget.reply
        self._seconds = _TIME_LIMITS_IN_ALL * (budget.cpu + budget.wall)
        self._deadline = float("inf")
        self._count = 0
        self._depth = 0

    @contextmanager
    def callback(self, call: Call, exchange: Exchange, limits: Limits) -> Iterator[None]:
        """Count the callback that `exchange` asks for. Raises Fault where that is one too many."""
        self._count += 1
        self._bytes_left -= len(exchange.reply or b"")
        if self._count == _UNTIMED_CALLBACKS:
            self._deadline = time.monotonic() + self._seconds
        if exchange.cpu or exchange.idle or exchange.printed:
            cpu, wall = self.left.cpu - exchange.cpu, self.left.wall - exchange.idle
            self.left = replace(self.left, cpu=cpu, wall=wall, output=self.left.output - len(exchange.printed))
        if self._bytes_left < 0:
            raise fault_of_stop(Status.REPLY_LIMIT, call, limits)
        if self._count > _MOST_CALLBACKS or self._depth > _DEEPEST or time.monotonic() > self._deadline:
            raise _endless(call, limits)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1


def _endless(call: Call, limits: Limits) -> Fault:
    fault = fault_of_stop(Status.CPU_LIMIT, call, limits)
    fault.message = f"{call.label} kept calling the function that the check gave it. Look for a loop that never ends."
    return fault
