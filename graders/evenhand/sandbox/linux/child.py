"""A child on Linux: confined before any of its own code runs, with pipes that never block."""

# Open files are listed every 20 ms, and pathlib would take most of that time.
# ruff: noqa: PTH110, PTH115, PTH116, PTH123, PTH208

import os
import resource
import select
import stat
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from evenhand.sandbox import reaper
from evenhand.sandbox.budget import Usage
from evenhand.sandbox.child import CHUNK, Child, Launch, Running
from evenhand.sandbox.linux import files, forks, limits, system_calls

Made = TypeVar("Made")

_TICKS, _PAGE = os.sysconf("SC_CLK_TCK"), resource.getpagesize()


class LinuxChild(Child):
    """A running program that the kernel confines."""

    def __init__(self, launch: Launch) -> None:
        self.popen = _on_lasting_thread(lambda: _start(launch))
        if not system_calls.available():
            reaper.watch(self.popen.pid)  # the program could fork, or cancel its death signal
        assert self.popen.stdin and self.popen.stdout
        self._pipes = self.popen.stdin, self.popen.stdout
        self._input, self._output = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._input, False)
        self._unsent = bytearray()
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._tasks = Path(f"/proc/{self.popen.pid}/task")

    def send(self, data: bytes) -> None:
        was_waiting = bool(self._unsent)
        self._unsent += data
        try:
            del self._unsent[: os.write(self._input, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()
        if self._unsent:
            self._poll.register(self._input, select.POLLOUT)
        elif was_waiting:
            self._poll.unregister(self._input)

    def receive(self, timeout: float) -> bytes | None:
        for descriptor, _ in self._poll.poll(timeout * 1000):
            if descriptor == self._output:
                return os.read(self._output, CHUNK) or None
            self.send(b"")
        return b""

    def threads(self) -> int:
        try:
            # A folder has two links, and one more for each folder in it.
            return self._tasks.stat().st_nlink - 2
        except OSError:
            return 0

    def usage(self) -> Usage | None:
        """A sample from /proc. psutil reads the same, but takes longer to import than most calls take to run."""
        try:
            ticks = sum(map(int, _status(self._tasks.parent)[11:13]))
            resident, shared = map(int, self._tasks.with_name("statm").read_bytes().split()[1:3])
            awake = any(map(_wants_to_run, self._tasks.iterdir()))
        except (OSError, ValueError):
            return None
        # On a busy machine it may be asleep only because we have yet to attend to its pipes.
        awake |= any(events & (select.POLLIN | select.POLLOUT) for _, events in self._poll.poll(0))
        return Usage(ticks / _TICKS, (resident - shared) * _PAGE, self.threads(), asleep=0 if awake else 1)

    def holds_files(self, tree: Path) -> bool:
        return bool(self._held_files(tree))

    def deleted_sizes(self, tree: Path) -> list[int]:
        return [size for size in self._held_files(tree) if size is not None]

    def _held_files(self, tree: Path) -> list[int | None]:
        """An entry for each file in `tree` that it has open: the size if the file has been deleted, else None."""
        inside = os.fsencode(tree) + b"/"
        held: dict[int, int | None] = {}
        with suppress(OSError):
            task = self._living_task()
            # A mapping keeps a file too, and does not show how large the file is.
            with open(task + b"/maps", "rb", buffering=0) as file:
                maps = file.read()
            if inside in maps:
                for line in maps.splitlines():
                    if inside in line:
                        held[int(line.split()[4])] = limits.LARGEST_FILE if line.endswith(b" (deleted)") else None
            for number in os.listdir(task + b"/fd"):
                link = task + b"/fd/" + number
                try:
                    status = os.stat(link)
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        held[status.st_ino] = status.st_size
                    elif not stat.S_ISFIFO(status.st_mode) and (os.readlink(link) + b"/").startswith(inside):
                        held[status.st_ino] = None
                except OSError:  # it has just been closed
                    continue
        return list(held.values())

    def is_in(self, folder: Path) -> bool:
        try:
            return folder.samefile(self._tasks.with_name("cwd"))
        except OSError:
            return False

    def _living_task(self) -> bytes:
        """The /proc folder of a live thread. Once the first thread has ended, its own shows no files."""
        process = b"/proc/%d" % self.popen.pid
        if os.path.exists(process + b"/cwd"):
            return process
        return next((bytes(task) for task in self._tasks.iterdir() if (task / "cwd").exists()), process)

    def kill(self) -> None:
        reaper.kill_group(self.popen.pid)

    def close(self) -> None:
        self.kill()
        reaper.forget(self.popen.pid)
        self.popen.wait()
        for pipe in self._pipes:
            pipe.close()


def _wants_to_run(thread: Path) -> bool:
    """Whether a thread is running, or waiting for a core or a disk."""
    try:
        return _status(thread)[:1] in ([b"R"], [b"D"])
    except OSError:
        return False


def _status(task: Path) -> list[bytes]:
    """The fields of `stat` that follow the program's name."""
    return (task / "stat").read_bytes().rpartition(b") ")[2].split()


def warm_up(command: Sequence[str], environment: Mapping[str, str]) -> None:
    """Start a fork server, and meanwhile work out what every launch needs, so that no fork of this process has to."""
    _on_lasting_thread(lambda: forks.server_for(command, environment))
    if files.available():
        files.needed_by(command[0])
    if system_calls.available():
        system_calls.compiled_filter(may_write=files.available())


def _on_lasting_thread(start: Callable[[], Made]) -> Made:
    """The kernel kills a child when the thread that forked it ends, so a thread that lasts has to do that."""
    if threading.current_thread() is threading.main_thread():
        return start()
    return _lasting_thread(os.getpid()).submit(start).result()


@cache
def _lasting_thread(_owner: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max_workers=1)


def _start(launch: Launch) -> Running:
    return _execute(launch) if launch.server_environment is None else forks.start(launch, launch.server_environment)


def _execute(launch: Launch) -> "subprocess.Popen[bytes]":
    grader = os.getpid()
    layers: list[Callable[[], None]] = []

    def confine() -> None:
        limits.die_with(grader)
        _keep_only_standard_streams()
        limits.apply(limits.for_program(launch))
        for layer in layers:
            layer()

    with ExitStack() as stack:
        if files.available():
            layers.append(stack.enter_context(files.restriction(launch)).apply)
        if system_calls.available():
            layers.append(system_calls.filtered_exec(launch))
        return launch.start(preexec_fn=confine)


def _keep_only_standard_streams() -> None:
    """Close other descriptors on exec. `subprocess` would do so too late, since the filter starts the program."""
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor > 2:
            with suppress(OSError):
                os.set_inheritable(descriptor, False)
