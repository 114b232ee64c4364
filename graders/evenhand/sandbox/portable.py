"""A child on any system: threads work the pipes, psutil does the measuring, and nothing is confined."""

import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import psutil

from evenhand.sandbox import reaper
from evenhand.sandbox.budget import Usage
from evenhand.sandbox.child import CHUNK, Child, Launch

if sys.platform == "win32":
    from evenhand.sandbox.windows import Job

_CREATE_SUSPENDED = 4
_WINDOWS_NEEDS = ("SYSTEMROOT", "SYSTEMDRIVE", "TEMP", "TMP")
_SAMPLES_BETWEEN_SEARCHES = 10  # finding descendants means listing every process
# These systems do not say whether a thread waits for a core, so on a busy machine a pause counts for less.
_BUSY_PERCENT = 90
_ASLEEP_WHEN_BUSY = 0.25


class PortableChild(Child):
    """A running program that is measured, but not confined."""

    popen: "subprocess.Popen[bytes]"

    def __init__(self, launch: Launch) -> None:
        if sys.platform == "win32":
            needed = {name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ}
            launch = replace(launch, environment={**needed, **launch.environment})
            # It waits until it is in the job, and its own group keeps Ctrl-C from it.
            self.popen = launch.start(creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP)
            try:
                self._job = Job(self.popen.pid)
            except OSError:
                self.popen.kill()
                raise
            psutil.Process(self.popen.pid).resume()
        else:
            self.popen = launch.start()
            reaper.watch(self.popen.pid)
        self._family = [psutil.Process(self.popen.pid)]
        self._samples = 0
        self._cpu = 0.0
        self._killed = False
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._output: queue.Queue[bytes | None] = queue.Queue(maxsize=16)
        self._at_end = False
        threading.Thread(target=self._write, args=[self.popen.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self.popen.stdout], daemon=True).start()

    def send(self, data: bytes) -> None:
        self._input.put(data)

    def receive(self, timeout: float) -> bytes | None:
        try:
            chunk = None if self._at_end else self._output.get(timeout=timeout)
        except queue.Empty:
            return b""
        self._at_end = chunk is None
        return chunk

    def threads(self) -> int:
        count = 0
        for member in self._family:
            with suppress(psutil.Error):
                count += member.num_threads()
        return count

    def usage(self) -> Usage | None:
        # On Windows, `python` and `java` are often launchers, whose child does the work.
        if self._samples % _SAMPLES_BETWEEN_SEARCHES == 0:
            with suppress(psutil.Error):
                self._family[1:] = self._family[0].children(recursive=True)
        self._samples += 1
        cpu, memory = 0.0, 0
        for member in self._family:
            with suppress(psutil.Error):
                cpu += sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
        asleep = _ASLEEP_WHEN_BUSY if psutil.cpu_percent() > _BUSY_PERCENT else 1
        progressed, self._cpu = cpu > self._cpu, cpu
        return Usage(cpu, memory, self.threads(), 0 if progressed or not self._output.empty() else asleep)

    def holds_files(self, tree: Path) -> bool:
        for member in self._family:
            with suppress(psutil.Error):
                if any(Path(file.path).is_relative_to(tree) for file in member.open_files()):
                    return True
        return False

    def deleted_sizes(self, tree: Path) -> list[int]:
        return []

    def is_in(self, folder: Path) -> bool:
        try:
            return folder.samefile(self._family[-1].cwd())
        except (psutil.Error, OSError):
            return False

    def kill(self) -> None:
        if sys.platform == "win32":
            self._job.kill()
        else:
            reaper.kill_group(self.popen.pid)

    def close(self) -> None:
        self.kill()
        self.popen.kill()
        reaper.forget(self.popen.pid)
        self.popen.wait()
        if sys.platform == "win32":
            self._job.close()
        self._killed = True
        self._input.put(None)
        with suppress(queue.Empty):
            while True:  # makes room, so that the reader wakes and ends
                self._output.get_nowait()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._input.get():
                rest = memoryview(data)
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while not self._killed and (chunk := pipe.read(CHUNK)):
                self._output.put(chunk)
        self._output.put(None)
