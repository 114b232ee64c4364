"""The separate user that a program runs as where Landlock is missing and the grader is root.

It has no account, owns only its folder and is in no group, so it can read just what is open to everybody.
"""

import os
import pwd
import re
import stat
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from evenhand.sandbox.linux import files

_IDS = range(50_000, 60_000)  # a container usually has only the first 65,536
_CAPABILITIES = 0b11100011  # CHOWN, DAC_OVERRIDE, KILL, SETGID and SETUID

_has_fallen_back = False


def is_needed() -> bool:
    return os.geteuid() == 0 and not files.available()


def is_in_force(environment: Mapping[str, str]) -> bool:
    """Whether it can run Python, and every program so far has run as it."""
    return not _has_fallen_back and _can_run_python(tuple(environment.items()))


def choose(needed: Iterable[Path]) -> int | None:
    """The user's id, or None if the program has to run as root to read what it needs."""
    global _has_fallen_back
    if can_switch() and all(is_open(path) for path in needed if path.exists()):
        return _own_id(os.getpid())
    _has_fallen_back = True
    return None


def is_open(path: Path) -> bool:
    """Whether everybody may read a file, or enter a folder."""
    try:
        real = path.resolve()
        folders = {*path.absolute().parents, *real.parents}
        access = stat.S_IXOTH if real.is_dir() else stat.S_IROTH
        return bool(real.stat().st_mode & access) and all(folder.stat().st_mode & stat.S_IXOTH for folder in folders)
    except OSError:
        return False


@cache
def _own_id(grader: int) -> int:
    """Each of a batch's workers has its own, so that one student's code cannot read another's folder."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    free = [number for number in _IDS if number not in taken]
    return free[grader % len(free)]


@cache
def can_switch() -> bool:
    """Whether root can become it. A container may withhold some of root's powers, or have no other user."""
    held = re.search(r"CapEff:\s*(\w+)", Path("/proc/self/status").read_text("ascii", "replace"))
    return held is not None and int(held[1], 16) & _CAPABILITIES == _CAPABILITIES and _runs(["/bin/sh", "-c", ""], {})


@cache
def _can_run_python(environment: tuple[tuple[str, str], ...]) -> bool:
    interpreter = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    return can_switch() and _runs([interpreter, "-I", "-S", "-c", ""], dict(environment))


def _runs(command: list[str], environment: Mapping[str, str]) -> bool:
    number = _own_id(os.getpid())
    try:
        done = subprocess.run(
            command, env=environment, cwd="/", user=number, group=number, extra_groups=[], capture_output=True
        )
    except OSError:
        return False
    return done.returncode == 0
