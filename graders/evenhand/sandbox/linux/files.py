"""Landlock: a program reads the trees that it was given and what any program needs, and writes only in its folder."""

import ctypes
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from evenhand.sandbox.child import Launch

_SYSTEM = (
    "/dev/null",
    "/dev/random",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/timezone",
    "/usr/lib/locale",
    "/usr/share/zoneinfo",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu/online",
    "/sys/devices/system/cpu/possible",
)
# Distributions move these parts of a runtime elsewhere, and leave links.
_SETTINGS = ("conf/**/*", "lib/*.cfg", "lib/*.dat", "lib/security/*")
_SETTINGS_HOMES = ("/etc/", "/usr/share/")


class Restriction(NamedTuple):
    """A program's rules."""

    apply: Callable[[], None]  # for a fork of this process to call
    descriptor: int  # to send to any other process


@cache
def available() -> bool:
    try:
        import landlock

        ctypes.set_errno(0)  # the binding takes any old errno for a failure
        return bool(landlock.landlock_abi_version() >= 1)
    except Exception:  # it also fails to parse some kernels' versions
        return False


@cache
def covers_truncation() -> bool:
    """Whether Landlock can forbid truncating a file, as it can since Linux 6.2."""
    import landlock

    ctypes.set_errno(0)
    return bool(landlock.landlock_abi_version() >= 3)


@contextmanager
def restriction(launch: Launch) -> Iterator[Restriction]:
    """Build the rules, which last as long as the block."""
    from landlock import FSAccess, Ruleset

    def allow(path: str | Path, access: int) -> None:
        ctypes.set_errno(0)
        with suppress(FileNotFoundError, PermissionError):
            ruleset.allow(path, rules=access)

    def allow_tree(tree: str, folder: bool) -> None:
        if tree in hidden:
            return
        if not folder:
            allow(tree, FSAccess.READ_FILE)
        elif tree not in above_hidden:
            allow(tree, FSAccess.READ_FILE | FSAccess.READ_DIR)
        else:
            # Rules can only add, so to leave one part out we name all the others.
            allow(tree, FSAccess.READ_DIR)
            with suppress(PermissionError), os.scandir(tree) as entries:
                for entry in entries:
                    if not entry.is_symlink():
                        allow_tree(entry.path, entry.is_dir())

    def apply() -> None:
        ctypes.set_errno(0)
        ruleset.apply()

    hidden = {os.path.realpath(path) for path in launch.unreadable}
    above_hidden = {str(parent) for path in hidden for parent in Path(path).parents}
    program = Path(launch.command[0]).resolve()
    trees = _resolved([launch.folder, *launch.readable]) | needed_by(launch.command[0])
    for folder in filter(None, launch.environment.get("LD_LIBRARY_PATH", "").split(":")):
        trees |= _libraries_in(Path(folder))
    for tree in launch.readable:
        trees |= _linked_settings(tree)
    ctypes.set_errno(0)
    ruleset = Ruleset()
    try:
        for path, is_folder in trees.items():
            allow_tree(path, is_folder)
        for executable in (program, *_loaders()):
            allow(executable, FSAccess.READ_FILE | FSAccess.EXECUTE)
        if launch.writable:
            # No links, pipes or devices can be made, so the grader meets only files and folders there.
            access = FSAccess.READ_FILE | FSAccess.WRITE_FILE | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
            access |= FSAccess.READ_DIR | FSAccess.MAKE_DIR | FSAccess.REMOVE_DIR
            allow(launch.writable, access | (FSAccess.all() & (FSAccess.REFER | FSAccess.TRUNCATE)))
            allow(os.devnull, FSAccess.WRITE_FILE)
        yield Restriction(apply, ruleset._fd)
    finally:
        os.close(ruleset._fd)  # the binding never does


def _resolved(paths: Iterable[Path]) -> dict[str, bool]:
    """The real place of each path, and whether it is a folder."""
    found = {}
    for path in paths:
        with suppress(OSError):
            found[os.path.realpath(path)] = stat.S_ISDIR(path.stat().st_mode)
    return found


@cache
def _mapped_files() -> set[Path]:
    lines = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
    return {Path(line[line.index("/") :].removesuffix(" (deleted)")) for line in lines if "/" in line}


@cache
def _loaders() -> list[Path]:
    ours = [path for path in _mapped_files() if path.name.startswith("ld-")]
    return [*ours, *Path("/lib64").glob("ld-linux*"), *Path("/lib").glob("ld-linux*")]


@cache
def needed_by(command: str) -> dict[str, bool]:
    """The C library's folder, the libraries installed with the program, and a few facts about the machine."""
    program = Path(command).resolve()
    system = {path.parent for path in _mapped_files() if path.name.startswith(("libc.so", "libc-", "ld-"))}
    installed = {program.parent.parent / "lib", program.parent.parent / "lib64", Path("/usr/local/lib")}
    libraries = [library for folder in installed - system for library in folder.glob("*.so*")]
    return _resolved([*map(Path, _SYSTEM), *system, *libraries])


@cache
def _libraries_in(folder: Path) -> dict[str, bool]:
    """Only the shared libraries, since a folder on the library path may hold anything else too."""
    return _resolved(path for pattern in ("*.so", "*.so.[0-9]*") for path in folder.glob(pattern) if path.is_file())


@lru_cache(maxsize=32)
def _linked_settings(tree: Path) -> dict[str, bool]:
    """The public files, in the system's own folders, that a tree's settings link to."""
    targets = _resolved(path for pattern in _SETTINGS for path in tree.glob(pattern))
    return {
        path: False
        for path, folder in targets.items()
        if not folder and path.startswith(_SETTINGS_HOMES) and Path(path).stat().st_mode & stat.S_IROTH
    }
