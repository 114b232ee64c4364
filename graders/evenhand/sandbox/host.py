"""Chooses between Linux's protections and the portable path. Each is imported only where it can run."""

import os
import sys

from evenhand.sandbox.child import Child, Launch


def forced_portable() -> bool:
    return os.environ.get("EVENHAND_SANDBOX") == "portable"


def protections() -> dict[str, bool]:
    """Which of the kernel's layers confine a process on this machine."""
    if sys.platform == "linux" and not forced_portable():
        from evenhand.sandbox.linux import files, system_calls

        return {"limits": True, "files": files.available(), "system_calls": system_calls.available()}
    return {"limits": False, "files": False, "system_calls": False}


def can_write() -> bool:
    """Whether a program may write in its folder. On Linux that needs Landlock, which keeps it inside."""
    layers = protections()
    return layers["files"] or not layers["limits"]


def library_path() -> dict[str, str]:
    """What this Python may need from the environment to find its shared libraries."""
    # A relative entry would mean the program's own folder.
    folders = [folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder.startswith("/")]
    return {"LD_LIBRARY_PATH": ":".join(folders)} if folders else {}


def start(launch: Launch) -> Child:
    if sys.platform == "linux" and not forced_portable():
        from evenhand.sandbox.linux.child import LinuxChild

        return LinuxChild(launch)
    from evenhand.sandbox.portable import PortableChild

    return PortableChild(launch)
