"""The sandbox's diagnostics. Each really tries one protection, on files, listeners and processes of its own."""

import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evenhand.errors import GraderError
from evenhand.result import Status
from evenhand.sandbox.budget import Budget
from evenhand.sandbox.folder import QUOTA_BYTES, Folder
from evenhand.sandbox.host import forced_portable, library_path, protections
from evenhand.sandbox.process import Exchange, Process

_MB = 1024 * 1024
_BUDGET = Budget(cpu=10, wall=10, output=_MB, reply=_MB, threads=4)
_PROBE = """
import os, sys, time
marker = input()
while True:
    try:
        exec(input())
        answer = "done"
    except (PermissionError, MemoryError):
        answer = "refused"
    os.write(1, (marker + answer + "\\n").encode())
"""
_DOOMED_GRADER = """
from evenhand.sandbox.diagnostics import _BUDGET, _probe
with _probe() as probe:
    print(probe.exchange(b"print(os.getpid(), flush=True)", _BUDGET).printed.strip(), flush=True)
    probe.exchange(b"time.sleep(60)", _BUDGET)
"""
_MISSING = {
    "files": "This needs Landlock: Linux 5.13 or newer, with `landlock` in the `lsm=` boot option. "
    "A container must allow the landlock_* system calls.",
    "separate_user": "Without Landlock, only this keeps the hidden checks private. Install Python and the JDK where "
    "every user can run them, not in a home folder. A container must let root change users.",
    "system_calls": "This needs seccomp: install libseccomp (libseccomp2 on Debian and Ubuntu). "
    "A container must allow seccomp filters, and must not emulate another processor.",
}


@dataclass(frozen=True)
class Diagnostic:
    """One line of `evenhand doctor`: what was tried, whether it works and, if not, what to do."""

    name: str
    works: bool
    advice: str
    is_optional: bool = False  # this system lacks the layer, and grading goes on without it


def diagnose_protections() -> list[Diagnostic]:
    """Try every promise of the sandbox. This takes a second or two."""
    threads = "import threading; [threading.Thread(target=time.sleep, args=[60]).start() for _ in range(8)]"
    diagnostics: list[tuple[str, str | None, Callable[[], bool]]] = [
        ("Private files cannot be read", "files", _reading_is_refused),
        ("Files outside its own folders cannot be changed", "files", _writing_is_refused),
        ("Its own folders can be written, up to a quota", "files", _quota_holds),
        ("The network is out of reach", "system_calls", _connecting_is_refused),
        ("Programs cannot be started", "system_calls", _starting_is_refused),
        ("Other processes cannot be signalled", "system_calls", _signalling_is_refused),
        ("Environment variables are hidden", None, _environment_is_hidden),
        ("CPU time is limited", None, partial(_meets, Status.CPU_LIMIT, "while True: pass", cpu=0.05)),
        ("Waiting is limited", None, partial(_meets, Status.WALL_LIMIT, "time.sleep(60)", wall=0.05)),
        ("Memory is limited", None, _memory_is_limited),
        ("Threads are limited", None, partial(_meets, Status.THREAD_LIMIT, f"{threads}; time.sleep(1)")),
        ("Output is limited", None, partial(_meets, Status.OUTPUT_LIMIT, f"print('x' * {2 * _MB})")),
        ("Replies are limited", None, partial(_meets, Status.REPLY_LIMIT, f"print(marker + 'x' * {2 * _MB})")),
        ("No process outlives the grader", None, _dies_with_grader),
    ]
    if "separate_user" in protections():
        diagnostics.insert(0, ("Code runs as a separate user, not as root", "separate_user", _user_is_separate))
    return [_diagnose(*diagnostic) for diagnostic in diagnostics]


def _diagnose(name: str, layer: str | None, holds: Callable[[], bool]) -> Diagnostic:
    try:
        if holds():
            return Diagnostic(name, True, "")
    except (GraderError, OSError) as error:
        return Diagnostic(name, False, f"This could not be tried. {error}")
    if layer is None or protections()[layer]:
        advice = "This should work here. Do not grade strangers' code on this machine, and please report it."
    elif sys.platform != "linux":
        advice = "Only Linux provides this. Grade other people's code on Linux, or in WSL 2 or a virtual machine."
    elif forced_portable():
        advice = "EVENHAND_SANDBOX=portable turns this off. Unset it."
    else:
        advice = _MISSING[layer]
    return Diagnostic(name, False, advice, is_optional=layer is not None and not protections()[layer])


def _probe(folder: Folder | None = None) -> Process:
    """A confined Python, ready to run one line after another."""
    library = Path(sysconfig.get_path("stdlib"))
    command = [sys.executable, "-I", "-S", "-c", _PROBE]
    probe = Process(
        command, readable=[library], memory=128 * _MB, environment=library_path(), folder=folder, keep_errors=True
    )
    greeting = probe.exchange(b"pass", _BUDGET)
    if greeting.reply != b"done":
        probe.close()
        raise GraderError(f"Python does not start in the sandbox. {greeting.printed.strip()}")
    return probe


def _run(line: str, budget: Budget = _BUDGET) -> Exchange:
    with Folder() as folder, _probe(folder) as probe:
        return probe.exchange(line.encode(), budget)


def _refused(line: str) -> bool:
    return _run(line).reply == b"refused"


def _meets(limit: Status, line: str, cpu: float = _BUDGET.cpu, wall: float = _BUDGET.wall) -> bool:
    return _run(line, replace(_BUDGET, cpu=cpu, wall=wall)).stop is limit


def _user_is_separate() -> bool:
    return _run("print(os.getuid(), flush=True)").printed.strip() not in ("", "0")


def _reading_is_refused() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        private = Path(folder, "private")
        private.touch()
        return _refused(f"open({str(private)!a})")


def _writing_is_refused() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        return _refused(f"open({str(Path(folder, 'new'))!a}, 'w')") and not any(Path(folder).iterdir())


def _quota_holds() -> bool:
    return _run(f"open('large', 'w').truncate({QUOTA_BYTES + 1}); time.sleep(1)").is_over_quota


def _connecting_is_refused() -> bool:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return _refused(f"import socket; socket.socket().connect({listener.getsockname()})")


def _starting_is_refused() -> bool:
    return _refused("import subprocess; subprocess.run([sys.executable, '-I', '-S', '-c', ''])")


def _signalling_is_refused() -> bool:
    with subprocess.Popen([sys.executable, "-I", "-S", "-c", "open(0).read()"], stdin=subprocess.PIPE) as bystander:
        return _refused(f"os.kill({bystander.pid}, 15)") and bystander.poll() is None


def _environment_is_hidden() -> bool:
    exchange = _run("print(*os.environ, flush=True)")
    return exchange.reply == b"done" and "PATH" in os.environ and "PATH" not in exchange.printed.split()


def _memory_is_limited() -> bool:
    exchange = _run(f"hoard = b'x' * {160 * _MB}; time.sleep(1)")
    return exchange.reply == b"refused" or exchange.stop is Status.MEMORY_LIMIT


def _dies_with_grader() -> bool:
    import psutil  # slow to import, and grading on Linux does not need it

    with subprocess.Popen([sys.executable, "-P", "-c", _DOOMED_GRADER], stdout=subprocess.PIPE) as grader:
        try:
            pid = grader.stdout.readline().strip() if grader.stdout else b""
            if not pid.isdigit():
                raise GraderError("Python does not start in the sandbox.")
            probe = psutil.Process(int(pid))
            time.sleep(0.05)  # an idle probe would end anyway, at the end of its input
        finally:
            grader.kill()
    try:
        for _ in range(500):
            if probe.status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.01)
        probe.kill()
    except psutil.NoSuchProcess:
        return True
    return False
