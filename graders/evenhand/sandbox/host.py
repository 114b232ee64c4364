"""Chooses between Linux's protections and the portable path. Each is imported only where it can run."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from evenhand.sandbox.child import Child, Launch
from evenhand.storage import cache_folder

_SYSTEM_CACHE = Path("/var/cache/evenhand")


def forced_portable() -> bool:
    return os.environ.get("EVENHAND_SANDBOX") == "portable"


def protections() -> dict[str, bool]:
    """Which of the kernel's layers confine a process on this machine."""
    if sys.platform == "linux" and not forced_portable():
        from evenhand.sandbox.linux import files, system_calls, user

        layers = {"limits": True, "files": files.available(), "system_calls": system_calls.available()}
        if user.is_needed():
            layers["separate_user"] = user.is_in_force(library_path())
        return layers
    return {"limits": False, "files": False, "system_calls": False}


def can_write() -> bool:
    """Whether a program may write in its folder. On Linux that needs Landlock, which keeps it inside."""
    layers = protections()
    return layers["files"] or not layers["limits"]


def separate_user(needed: Iterable[Path]) -> int | None:
    """The user for a program that has to read `needed`, or None if it runs as the grader does."""
    if sys.platform == "linux" and _needs_separate_user():
        from evenhand.sandbox.linux import user

        return user.choose(needed)
    return None


def kept_private(paths: Iterable[Path], out: Path | None, say: Callable[[str], None]) -> AbstractContextManager[None]:
    """Keeps programs from reading `paths` and `out`, where only the modes of files can. It says what it changes."""
    if sys.platform == "linux" and _needs_separate_user():
        from evenhand.sandbox.linux import modes, user

        if user.can_switch():
            return modes.closed(paths, out, say)
    return nullcontext()


def runtime_cache() -> Path:
    """The cache for what a confined program has to read. Root's own is usually closed to the separate user."""
    if sys.platform == "linux" and _needs_separate_user():
        from evenhand.sandbox.linux import user

        if not user.is_open(cache_folder()):
            with suppress(OSError):
                _SYSTEM_CACHE.mkdir(exist_ok=True)
                return _SYSTEM_CACHE
    return cache_folder()


def _needs_separate_user() -> bool:
    if sys.platform == "linux" and not forced_portable():
        from evenhand.sandbox.linux import user

        return user.is_needed()
    return False


def library_path() -> dict[str, str]:
    """What this Python may need from the environment to find its shared libraries."""
    # A relative entry would mean the program's own folder.
    folders = [folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder.startswith("/")]
    return {"LD_LIBRARY_PATH": ":".join(folders)} if folders else {}


def start_fork_server(command: Sequence[str], environment: Mapping[str, str]) -> None:
    """Start the server that `Process` will fork `command` from, if this system has one and it is not running."""
    if sys.platform == "linux" and not forced_portable():
        from evenhand.sandbox.linux.child import warm_up

        with suppress(OSError, subprocess.SubprocessError):  # the first launch will say why
            warm_up(command, environment)


def start(launch: Launch) -> Child:
    if sys.platform == "linux" and not forced_portable():
        from evenhand.sandbox.linux.child import LinuxChild

        return LinuxChild(launch)
    from evenhand.sandbox.portable import PortableChild

    return PortableChild(launch)
