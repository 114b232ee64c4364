"""Clears away what the grader leaves behind: confined programs that the kernel will not kill, and their folders.

Run as a script, this reads lines of `+` or `-` and a pid or a folder.
Its input ends when the grader does, however that happens.
"""

import os
import signal
import stat
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_TRIES_TO_REMOVE = 5
_WINDOWS_JUNCTION = 0xA0000003

_reaper: "subprocess.Popen[bytes] | None" = None
_lock = threading.Lock()
_scratch: set[Path] = set()  # folders that this process, or one that it was forked from, will have removed


def remove_at_exit(folder: Path) -> None:
    """Have a folder removed however this process ends. Its forks then need no reaper for what they put in it."""
    watch(folder)
    _scratch.add(folder.resolve())


def watch(leftover: int | Path) -> None:
    """Have a process killed, or a folder removed, when this process ends."""
    global _reaper
    if isinstance(leftover, Path) and leftover.parent in _scratch:
        return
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
    _tell("+", leftover)


def forget(leftover: int | Path) -> None:
    """Stop watching what has gone, since its number or name may soon be reused."""
    _tell("-", leftover)


def kill_group(pid: int) -> None:
    """Kill a process that leads its own session, and what it started. On Windows a job object does that instead."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def is_real_folder(status: os.stat_result) -> bool:
    """Whether `lstat` found a folder, rather than a link to one. Windows shows its junctions as folders."""
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != _WINDOWS_JUNCTION


def remove_tree(path: Path) -> None:
    """Remove whatever is at `path`, however deep it goes and whatever its modes. No link is followed."""
    for attempt in range(_TRIES_TO_REMOVE):
        time.sleep(0.02 * attempt)  # a program that has just been killed may still be writing
        with suppress(OSError):
            if is_real_folder(path.lstat()):
                _remove_folder(path)
            else:
                path.unlink()
        if not os.path.lexists(path):
            return


def _remove_folder(top: Path) -> None:
    """Remove a tree that may be too deep for `shutil.rmtree`, by first moving each inner folder up to `top`."""
    top.chmod(stat.S_IRWXU)
    pending = [top]
    while pending:
        folder = pending.pop()
        for path in list(folder.iterdir()):
            if is_real_folder(path.lstat()):
                path.chmod(stat.S_IRWXU)
                pending.append(path.rename(top / os.urandom(8).hex()))
            else:
                path.unlink()
        if folder != top:
            folder.rmdir()
    top.rmdir()


def _tell(sign: str, leftover: int | Path) -> None:
    word = f"pid {leftover}" if isinstance(leftover, int) else f"folder {os.fsencode(leftover).hex()}"
    if _reaper and _reaper.stdin:
        with suppress(OSError):
            _reaper.stdin.write(f"{sign}{word}\n".encode())


def _disown() -> None:
    """Close the reaper's pipe in a fork, where it would hide the parent's death."""
    global _reaper, _lock
    if _reaper and _reaper.stdin:
        _reaper.stdin.close()
        _reaper.returncode = 0  # not ours to wait for
    _reaper, _lock = None, threading.Lock()


def _reap() -> None:
    watched: dict[str, set[str]] = {"pid": set(), "folder": set()}
    for line in sys.stdin:
        kind, name = line[1:].split()
        if line.startswith("+"):
            watched[kind].add(name)
        else:
            watched[kind].discard(name)
    for pid in watched["pid"]:
        kill_group(int(pid))
    for folder in watched["folder"]:
        remove_tree(Path(os.fsdecode(bytes.fromhex(folder))))


if __name__ == "__main__":
    _reap()
elif sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
