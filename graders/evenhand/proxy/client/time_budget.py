"""How much time each call gets, given what the submission has cost so far. docs/security.md gives the rules."""

from collections import Counter, defaultdict
from dataclasses import replace

from evenhand.proxy.call import Call
from evenhand.proxy.failures import REPLAY, place_of
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Main
from evenhand.result import Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import Budget, Exchange

MEGABYTE = 1 << 20

_SHORT_CPU, _SHORT_WALL = 0.15, 0.06  # of the time limits
_LOSSES_TO_SHORTEN_ALL = 1.2  # times both time limits together: by default two sleepers, or four endless loops
_STRIKES_TO_BLOCK = 3  # for a member that never worked
_STRIKES_TO_BLOCK_ANY = 8
_PAUSES_OF_A_PROGRAM = 6
_CALLS_IN_ALL = 50  # the whole submission may use as much time as this many calls
_TIME_LIMITS = (Status.CPU_LIMIT, Status.WALL_LIMIT)


class Allowance:
    """Tracks the time used by each member, keyed by its label. A program may pause, so only its own record counts."""

    def __init__(self, limits: Limits) -> None:
        self.full = Budget(
            cpu=limits.cpu_seconds,
            wall=limits.wall_seconds,
            output=int(limits.output_mb * MEGABYTE),
            reply=int(limits.reply_mb * MEGABYTE),
            threads=limits.threads,
        )
        self.short = replace(self.full, cpu=self.full.cpu * _SHORT_CPU, wall=self.full.wall * _SHORT_WALL)
        self._strikes: Counter[str] = Counter()
        self._first_strike: dict[str, Fault] = {}
        self._worked: set[str] = set()
        self._lost = 0.0  # seconds, in the first call of each member that met a limit
        self._used: defaultdict[str, float] = defaultdict(float)  # in calls that use a whole time limit
        self._used_in_all = 0.0

    def budget_for(self, call: Call) -> Budget:
        """Raises Fault where the member gets no more time at all."""
        if isinstance(call.request, Main):
            return self.short if self._strikes[call.label] else replace(self.full, pauses=_PAUSES_OF_A_PROGRAM)
        has_worked = call.label in self._worked
        if self._strikes[call.label] >= (_STRIKES_TO_BLOCK_ANY if has_worked else _STRIKES_TO_BLOCK):
            first = self._first_strike[call.label]
            message = f"Not run, because of an earlier failure: {first.message}"
            raise Fault(message, Status.BLOCKED, cause=first.cause, place=first.place, calls=())
        if self._used_in_all > _CALLS_IN_ALL and self._used[call.label] > 1:
            message = f"{call.label} is too slow to be checked: the time for all calls together has run out."
            raise Fault(message, Status.BLOCKED, cause="too slow", place=place_of(call), calls=())
        is_widespread = self._lost >= _LOSSES_TO_SHORTEN_ALL * (self.full.cpu + self.full.wall)
        return self.short if self._strikes[call.label] or (is_widespread and not has_worked) else self.full

    def charge(self, call: Call, exchange: Exchange) -> None:
        call.seconds += exchange.cpu + exchange.idle
        if isinstance(call.request, Main) or call.label == REPLAY:  # a replay is our doing, so it may cost no point
            return
        if share := exchange.cpu / self.full.cpu + exchange.idle / self.full.wall:
            self._used[call.label] += share
            self._used_in_all += share

    def note_success(self, call: Call) -> None:
        self._worked.add(call.label)

    def strike(self, call: Call, fault: Fault, budget: Budget, exchange: Exchange) -> None:
        """Record a limit that was met. Where the time had been cut, reword `fault` to say so."""
        first = self._first_strike.get(call.label)
        if budget is self.short and fault.status in _TIME_LIMITS:
            if first:
                fault.status, fault.message = first.status, f"{first.message} After that, it was given less time."
            else:
                seconds = budget.cpu if fault.status is Status.CPU_LIMIT else budget.wall
                fault.message = (
                    f"{call.label} was stopped after {seconds:g} s. It was given less time than usual, "
                    "because several other parts of the code had met a limit. Fix those first."
                )
        if first is None:
            self._first_strike[call.label] = replace(fault)
            if call.label != REPLAY:
                self._lost += exchange.cpu + exchange.idle
        self._strikes[call.label] += 1
