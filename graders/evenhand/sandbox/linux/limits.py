"""The kernel's resource limits on a program, and its death signal."""

import ctypes
import os
import resource
import signal

from evenhand.sandbox.child import Launch
from evenhand.sandbox.folder import QUOTA_BYTES
from evenhand.sandbox.linux.fork_server import PR_SET_PDEATHSIG

LARGEST_FILE = 2 * QUOTA_BYTES  # which leaves a given file room to grow
_MOST_OPEN_FILES = 256
_COMMON = {
    resource.RLIMIT_CORE: 0,
    resource.RLIMIT_STACK: 8 * 1024 * 1024,  # the same depth of recursion on every machine
}
_prctl = ctypes.CDLL(None).prctl


def for_program(launch: Launch) -> dict[int, int]:
    own = {
        resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
        resource.RLIMIT_DATA: launch.memory,
        resource.RLIMIT_FSIZE: LARGEST_FILE if launch.writable else 0,
    }
    return _within_ours(_COMMON | own)


def for_server() -> dict[int, int]:
    """A fork server needs its programs' stack from the start, since that is when Python measures it."""
    return _within_ours(_COMMON)


def _within_ours(limits: dict[int, int]) -> dict[int, int]:
    allowed = {}
    for limit, value in limits.items():
        ceiling = resource.getrlimit(limit)[1]
        allowed[limit] = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    return allowed


def apply(limits: dict[int, int]) -> None:
    for limit, value in limits.items():
        resource.setrlimit(limit, (value, value))


def die_with(parent: int) -> None:
    """Have the kernel kill this process when the thread that forked it ends."""
    _prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)
