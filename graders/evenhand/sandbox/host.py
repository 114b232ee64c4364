"""Chooses between Linux's protections and the portable path."""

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


def start(launch: Launch) -> Child:
    if sys.platform == "linux" and not forced_portable():
        from evenhand.sandbox.linux.child import LinuxChild

        return LinuxChild(launch)
    from evenhand.sandbox.portable import PortableChild

    return PortableChild(launch)
