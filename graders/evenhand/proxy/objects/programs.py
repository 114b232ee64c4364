"""Running a student's program: once, or many times for several checks to share."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from evenhand.languages.base import Language
from evenhand.matching.binding import BoundClass
from evenhand.proxy.call import Call
from evenhand.proxy.codec.values import Described
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Main, WriteFile
from evenhand.proxy.session import Session
from evenhand.result import Status

# Runs are repeated only to catch a rare mistake, so they stop early for a program that hangs or is slow.
_MOST_LIMITS_MET = 2
_MOST_SECONDS = 15
_MOST_CHARACTERS = 500_000  # in all runs: checks read them in the grader's own process


def without_addresses(text: str) -> str:
    """An object with no text of its own shows an address, which differs from run to run. This leaves those out."""
    return (
        re.sub(r"(?<=[\w;]@)[0-9a-f]{4,8}\b|(?<= at 0x)[0-9A-Fa-f]+", "", text) if "@" in text or "0x" in text else text
    )


@dataclass(frozen=True)
class Run:
    """One run of a program."""

    text: str  # what it printed, even if it died
    fault: Fault | None  # why it stopped early
    call: Call = field(repr=False)
    _language: Language = field(repr=False)
    _cut_short: Fault | None = field(default=None, repr=False)  # why the output is not complete

    @property
    def lines(self) -> list[str]:
        """The lines that are not blank, without the white space around them."""
        return [line.strip() for line in self.text.splitlines() if line.strip()]

    @property
    def stderr(self) -> str:
        """What it wrote to standard error, up to 64 KB. The report of an uncaught exception is not part of that."""
        return self.call.reply.stderr.replace("\r\n", "\n")

    @property
    def exit_status(self) -> int:
        """0 for a normal end, 1 after an uncaught exception, or what it exited with. If it was stopped, that fails."""
        self.call.ending_is_read = True
        error = self.call.reply.error
        if self.fault is None:
            return 0
        if self.fault.status is Status.EXCEPTION:
            return 1
        if self.fault.status is Status.EXITED and error and error.code is not None:
            return error.code
        raise replace(self.fault)

    def fail(self, message: str, *, expected: Any, actual: Any) -> NoReturn:
        """Fail the check over this run's output. If the program stopped early, that is the reason given."""
        raise self._fault(Fault(message, expected=expected, actual=actual))

    def lacks(self, what: str, *, of_objects: bool = False) -> NoReturn:
        """Fail the check for want of `what` in the output. If it is made `of_objects`, addresses there get a hint."""
        fault = Fault(
            f"The program did not print {what}.", expected=Described(what), actual=Described("not in the output")
        )
        if of_objects and without_addresses(self.text) != self.text:
            fault.hint = self._language.advice.addresses
        raise self._fault(fault)

    def _fault(self, fault: Fault) -> Fault:
        return replace(self._cut_short) if self._cut_short else replace(fault, calls=[*self.call.before, self.call])

    @property
    def ended_by_choice(self) -> bool:
        """Whether the run reached its end, ended with status 0, or was ended by the main program itself."""
        if self.fault is None:
            return True
        frames = [frame.message for frame in self.fault.trace]
        return self.fault.status is Status.EXITED and (not frames[1:] or frames == ["main", "<module>"])


class Programs:
    """Runs the programs of one submission."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._runs: dict[tuple[object, ...], list[Run]] = {}
        self._seconds = 0.0
        self.may_be_shown = False  # true while a check runs that is not hidden
        self.first: Run | None = None  # of the runs that such checks read: the report shows it

    def run(self, bound: BoundClass, arguments: Sequence[str], typed: str) -> Run:
        """A new run."""
        return self._hand_over(self._run(bound, arguments, typed, watch=False))

    def runs(self, bound: BoundClass, arguments: Sequence[str], typed: str, most: int, least: int) -> Iterator[Run]:
        """The shared runs with these arguments and this input. Each is made when it is first asked for."""
        writes = [call for call in self._session.calls if isinstance(call.request, WriteFile)]
        runs = self._runs.setdefault((bound.name, tuple(arguments), typed, *(call.request for call in writes)), [])
        for index in range(most):
            if index == len(runs):
                limits_met = sum(run.fault is not None and run.fault.status.is_limit for run in runs)
                is_costly = self._seconds > _MOST_SECONDS or sum(len(run.text) for run in runs) > _MOST_CHARACTERS
                if index >= least and (limits_met >= _MOST_LIMITS_MET or is_costly):
                    break
                began = time.monotonic()
                self._refurnish(writes)
                runs.append(self._run(bound, arguments, typed, watch=not runs))
                self._refurnish(writes)
                self._seconds += time.monotonic() - began
            yield self._hand_over(runs[index])

    def _refurnish(self, writes: Sequence[Call]) -> None:
        """Leave only the check's own files in the folder, so that no shared run depends on another."""
        self._session.reset()
        for write in writes:
            self._session.ask(write)

    def _hand_over(self, run: Run) -> Run:
        """Record that a check is reading this run."""
        if self.may_be_shown and self.first is None:
            self.first = run
        self._session.focus, self._session.cut_short = run.call, run._cut_short
        return run

    def _run(self, bound: BoundClass, arguments: Sequence[str], typed: str, *, watch: bool) -> Run:
        session = self._session
        found = session.require_class(bound)
        if not found.runnable:
            raise Fault(f"{found.name} has no main program yet.", Status.MISSING, cause="no main", calls=())
        classes = session.binding.classes.values() if watch and session.binding.rubric.choices else ()
        watched = tuple(owner.found.id for owner in classes if owner.found)
        request = Main(class_id=found.id, args=tuple(arguments), input=typed, watch=watched)
        main = next((candidate for candidate in found.members if candidate.plain_name == "main"), None)
        session.reset(keep_folder=True)
        call = Call(request, f"{found.name}'s main", main, is_query=False, before=tuple(session.calls))
        fault = None
        try:
            session.ask(call)
        except Fault as stopped:
            fault = stopped
        session.reset(keep_folder=True)
        run = Run(call.printed, fault, call, session.binding.language)
        if fault and not run.ended_by_choice:
            message = f"{fault.message.removesuffix('.')}. So the output is not complete."
            return replace(run, _cut_short=replace(fault, message=message))
        return run
