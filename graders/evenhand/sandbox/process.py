"""One confined process, and the exchange of a request for a reply within a budget."""

import os
import secrets
import shutil
import subprocess
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from evenhand.errors import GraderError
from evenhand.result import Status
from evenhand.sandbox import host
from evenhand.sandbox.budget import Budget, Meter
from evenhand.sandbox.child import Child, Launch
from evenhand.sandbox.folder import Folder
from evenhand.sandbox.frames import Frames
from evenhand.sandbox.quota import Quota

MORE = b"+"  # starts a reply after which the program goes straight on, to give another

_SAMPLE_PERIOD = 0.02
_TOO_QUICK_FOR_THREADS = 0.001  # a quicker answer cannot have started many, so they are not counted
_TOO_QUICK_FOR_QUOTA = 0.003  # nor can this have written much, so the folder waits for its next sample
_START_UP_THREADS = 64  # allowed to the runtime until the first exchange shows how many it has
_KILLS = (-1, -9, -15)  # SIGHUP, SIGKILL and SIGTERM, none of which a bug in the program can raise
_WINDOWS_CRASHES = range(0xC0000000, 0xD0000000)


@dataclass(slots=True)
class Exchange:
    """How one request ended. After a `stop` the process is dead, and there is no reply."""

    reply: bytes | None
    printed: str
    stop: Status | None = None
    cpu: float = field(default=0, compare=False)  # seconds, as the budget counts them
    idle: float = field(default=0, compare=False)
    was_killed: bool = False  # something other than the grader killed it
    is_over_quota: bool = False  # the output that passed the limit went to files


class Process:
    """A confined program. It starts in the background, and never outlives the grader.

    Its first line of input is a random marker, and each later line a request. It answers on its standard
    output with the marker, the reply and a newline. Anything else there counts as printed.

    It may read `folder`, where it works, and the `readable` trees except their `unreadable` parts; a readable
    tree inside an unreadable one stays readable. `memory`, in bytes, covers heap and thread stacks.
    It may write only in a Folder, and only if this system can keep it from writing elsewhere.

    With a `server_environment`, Linux forks it from a server that runs `command` in that environment, with the path
    of `fork_server.py` as one more argument. The command has to be a Python that runs that file when it is given.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        readable: Sequence[Path],
        unreadable: Sequence[Path] = (),
        memory: int,
        environment: Mapping[str, str] = {},
        folder: Folder | Path | None = None,
        keep_errors: bool = False,
        server_environment: Mapping[str, str] | None = None,
    ) -> None:
        program = shutil.which(command[0])
        if program is None:
            raise GraderError(f"Cannot start {command[0]}: there is no such program. Run `evenhand doctor`.")
        command = [str(Path(program).absolute()), *command[1:]]
        environment = {**(server_environment or {}), **environment}
        writable = None
        scratch = Folder() if folder is None else None  # an empty place to work in
        self._folder = folder if isinstance(folder, Folder) else None
        if isinstance(folder, Folder):
            environment = {**environment, "TMPDIR": str(folder.temporary), "HOME": str(folder.temporary)}
            writable = folder.root if host.can_write() else None
        place = folder or scratch
        assert place
        working = place.working if isinstance(place, Folder) else place
        entrance = place.root.parent if isinstance(place, Folder) else place
        user = host.separate_user([Path(command[0]), *readable, entrance])
        if user is not None and isinstance(place, Folder):
            place.hand_to(user)
        launch = Launch(
            command, environment, working, readable, unreadable, memory, keep_errors, writable, user, server_environment
        )
        try:
            self._child = host.start(launch)
        except (OSError, subprocess.SubprocessError) as error:
            raise GraderError(f"Cannot start {program} in the sandbox: {error} Run `evenhand doctor`.") from error
        self._quota = Quota(self._child, folder) if isinstance(folder, Folder) else None
        self._release = weakref.finalize(self, _release, self._child, self._quota, scratch, os.getpid())
        self._memory = memory
        self._own_threads: int | None = None
        marker = secrets.token_hex(16).encode()
        self._frames = Frames(marker)
        self._child.send(marker + b"\n")

    @property
    def alive(self) -> bool:
        # One that was killed for its quota between calls still has that to report, at the next.
        return self._release.alive and (self._is_over_quota or self._child.popen.poll() is None)

    @property
    def _is_over_quota(self) -> bool:
        return self._quota is not None and self._quota.is_exceeded

    @property
    def _has_threads(self) -> bool:
        return self._own_threads is not None and self._child.threads() > self._own_threads

    @property
    def clings_to_folder(self) -> bool:
        """Whether restoring its Folder is unsafe: it has files open there, has left it, or has threads running."""
        if self._folder is None:
            return False
        child = self._child
        if self._is_over_quota or self._has_threads:
            return True
        return not child.is_in(self._folder.working) or child.holds_files(self._folder.root)

    def send(self, request: bytes) -> None:
        """Send one line, given without its newline, and do not wait."""
        if b"\n" in request:
            raise ValueError("A request is one line, so it cannot hold a newline.")
        if self._release.alive:
            self._child.send(request + b"\n")

    def exchange(self, request: bytes | None, budget: Budget) -> Exchange:
        """Send a request, unless it has gone ahead, and wait for the reply or a limit."""
        if request is not None:
            self.send(request)
        if not self._release.alive:
            return Exchange(None, "", self._ending())
        threads = budget.threads + (self._own_threads or _START_UP_THREADS)
        meter = Meter(budget, memory=self._memory, threads=threads)
        try:
            outcome = self._await_reply(budget, meter, threads)
        except BaseException:
            self.close()  # its late reply would be taken for the answer to the next request
            raise
        if self._is_over_quota:
            outcome = Status.OUTPUT_LIMIT
        if isinstance(outcome, bytes):
            if self._quota and not outcome.startswith(MORE) and self._has_threads:
                self._quota.watch()
            return Exchange(outcome, self._frames.take_printed(), cpu=meter.cpu, idle=meter.idle)
        was_killed = outcome is Status.CRASHED and self._child.popen.returncode in _KILLS
        self.close()
        self._frames.finish()
        printed = self._frames.take_printed()
        return Exchange(None, printed, outcome, meter.cpu, meter.idle, was_killed, self._is_over_quota)

    def close(self) -> None:
        """Kill the program. Closing again does nothing."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _await_reply(self, budget: Budget, meter: Meter, threads: int) -> bytes | Status:
        child = self._child
        started = sampled = time.monotonic()
        ended = False
        chunk: bytes | None = b""
        while (outcome := self._frames.feed(chunk or b"", budget.output, budget.reply)) is None:
            if time.monotonic() - sampled >= _SAMPLE_PERIOD:
                # A program that has ended may have left output in the pipe, so it gets one more read.
                if ended and not chunk:
                    return self._ending()
                ended = child.popen.poll() is not None
                if not ended and (usage := child.usage()) and (limit := meter.add(usage)):
                    return limit
                if self._quota:
                    self._quota.measure()
                if self._is_over_quota:
                    return Status.OUTPUT_LIMIT
                sampled = time.monotonic()
            chunk = child.receive(_SAMPLE_PERIOD)
            if chunk:
                meter.note_output()
            elif chunk is None:
                with suppress(subprocess.TimeoutExpired):  # it may have closed its output and run on
                    child.popen.wait(_SAMPLE_PERIOD)
                    return self._ending()
        if self._own_threads is None:
            self._own_threads = child.threads()
        elif isinstance(outcome, bytes) and outcome.startswith(MORE):
            return outcome  # threads and files may be the next call's by now, so they are counted after the last
        elif time.monotonic() - started > _TOO_QUICK_FOR_THREADS and child.threads() > threads:
            return Status.THREAD_LIMIT
        if self._quota and (self._quota.is_due or time.monotonic() - started > _TOO_QUICK_FOR_QUOTA):
            self._quota.measure()
        return outcome

    def _ending(self) -> Status:
        code = self._child.popen.wait()
        return Status.CRASHED if code < 0 or code in _WINDOWS_CRASHES else Status.EXITED


def _release(child: Child, quota: Quota | None, scratch: Folder | None, owner: int) -> None:
    if os.getpid() == owner:  # a fork of the grader leaves its parent's processes alone
        if quota:
            quota.close()
        child.close()
        if scratch:
            scratch.close()
