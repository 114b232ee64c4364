"""What one exchange may use, and the meter that holds a slow exchange to it."""

import time
from dataclasses import dataclass

from evenhand.result import Status

# A longer gap between samples means that the grader itself was held up or suspended.
_LONGEST_PERIOD = 0.2


@dataclass(frozen=True)
class Budget:
    """The limits on one exchange."""

    cpu: float  # seconds, over all threads
    wall: float  # seconds spent neither running nor waiting for a core
    output: int  # bytes printed
    reply: int  # bytes
    threads: int  # beyond those alive after the first exchange
    pauses: int = 1  # how many times `wall` it may wait in all, if it prints in between


@dataclass(frozen=True)
class Usage:
    """One sample of a process."""

    cpu: float  # seconds since it started
    memory: int  # resident bytes
    threads: int
    asleep: float  # from 0 to 1: how sure we are that it does not want a core


class Meter:
    """Adds up the samples of one exchange. What came before the first sample is free."""

    def __init__(self, budget: Budget, *, memory: int, threads: int) -> None:
        self._budget = budget
        self._memory = memory
        self._threads = threads
        self.cpu = self.idle = 0.0
        self._idle_when_heard = 0.0
        self._previous: tuple[float, Usage] | None = None

    def note_output(self) -> None:
        self._idle_when_heard = self.idle

    def add(self, usage: Usage) -> Status | None:
        """Take a sample, and name the limit that has been passed, if any."""
        now = time.monotonic()
        if self._previous:
            then, before = self._previous
            used = max(0, usage.cpu - before.cpu)
            self.cpu += used
            self.idle += usage.asleep * max(0, min(now - then, _LONGEST_PERIOD) - used)
        self._previous = now, usage
        if usage.threads > self._threads:
            return Status.THREAD_LIMIT
        if usage.memory > self._memory:
            return Status.MEMORY_LIMIT
        if self.cpu > self._budget.cpu:
            return Status.CPU_LIMIT
        waited = max(self.idle - self._idle_when_heard, self.idle / self._budget.pauses)
        return Status.WALL_LIMIT if waited > self._budget.wall else None
