"""Kills confined programs that the grader leaves behind, where the kernel will not.

Run as a script, this reads `+pid` and `-pid` lines. Its input ends when the grader does, however that happens.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

_reaper: "subprocess.Popen[bytes] | None" = None
_lock = threading.Lock()


def watch(pid: int) -> None:
    """Have `pid` killed when this process ends."""
    global _reaper
    with _lock:
        if _reaper is None or _reaper.poll() is not None:
            _reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", __file__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Ctrl-C, and a kill of the grader's whole group, must miss it.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
    _tell(b"+%d\n" % pid)


def forget(pid: int) -> None:
    """`pid` has ended, and may soon be some other process's number."""
    _tell(b"-%d\n" % pid)


def kill_tree(pid: int) -> None:
    """Kill a process that leads its own session, and what it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
        else:
            os.killpg(pid, signal.SIGKILL)


def _tell(line: bytes) -> None:
    if _reaper and _reaper.stdin:
        with suppress(OSError):
            _reaper.stdin.write(line)


def _disown() -> None:
    """A fork that kept the pipe open would hide its parent's death."""
    global _reaper, _lock
    if _reaper and _reaper.stdin:
        _reaper.stdin.close()
        _reaper.returncode = 0  # not ours to wait for
    _reaper, _lock = None, threading.Lock()


def _reap() -> None:
    watched: set[int] = set()
    for line in sys.stdin:
        (watched.add if line.startswith("+") else watched.discard)(int(line[1:]))
    for pid in watched:
        kill_tree(pid)


if __name__ == "__main__":
    _reap()
elif sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
