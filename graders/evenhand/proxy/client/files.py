"""A check's reading and writing in the working folder, where student code may have left links and pipes."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from evenhand.proxy.call import Call
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import ReadFile, Value, WriteFile
from evenhand.result import Status
from evenhand.sandbox import QUOTA_BYTES, Folder
from evenhand.sandbox.reaper import is_real_folder

# Windows has neither of the first two, nor needs them as much: making a link there takes a privilege.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_MOST_NAMED = 5


def access(call: Call, folder: Folder | None) -> Value:
    """Carry out a request for a file. Raises Fault where the student's code has not left it as it should be."""
    request = call.request
    assert folder
    assert isinstance(request, ReadFile | WriteFile)
    call.failed = True
    if isinstance(request, WriteFile):
        _write(folder, request.name, request.text)
    else:
        call.value = _read(folder, request.name)
    call.failed = False
    return call.value


def file_names(folder: Folder) -> list[str]:
    """The ordinary files in the working folder and below it."""
    names, waiting = [], [folder.working]
    for path in waiting:  # which grows as we go
        with suppress(OSError):
            status = path.lstat()
            if is_real_folder(status):
                waiting += path.iterdir()
            elif stat.S_ISREG(status.st_mode):
                names.append(path.relative_to(folder.working).as_posix())
    return sorted(names)


def _read(folder: Folder, name: str) -> str:
    try:
        with _place(folder, name, create=False) as (path, parent):
            if stat.S_ISREG(os.lstat(path, dir_fd=parent).st_mode):
                with os.fdopen(os.open(path, os.O_RDONLY | _CAREFULLY, dir_fd=parent), "rb") as stream:
                    if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):  # a thread may have replaced it meanwhile
                        return stream.read(QUOTA_BYTES).decode("utf-8", "replace").replace("\r\n", "\n")
    except FileNotFoundError:
        raise _missing(folder, name) from None
    except OSError:
        pass
    raise Fault(f"{name} is not an ordinary file that can be read.", Status.UNMET)


def _missing(folder: Folder, name: str) -> Fault:
    given = set(folder.names())
    others = [other for other in file_names(folder) if other not in given][:_MOST_NAMED]
    found = f" The folder has {', '.join(others)}." if others else ""
    return Fault(f"Your code should have left a file named {name}, but there is none.{found}", Status.UNMET)


def _write(folder: Folder, name: str, text: str | None) -> None:
    """The old file is removed first, since it may be a link to another."""
    try:
        with _place(folder, name, create=True) as (path, parent):
            with suppress(FileNotFoundError):
                os.unlink(path, dir_fd=parent)
            if text is not None:
                flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _CAREFULLY
                with os.fdopen(os.open(path, flags, 0o666, dir_fd=parent), "wb") as stream:
                    stream.write(text.encode())
    except (NotADirectoryError, IsADirectoryError, FileExistsError, PermissionError):
        raise Fault(f"The check cannot write {name}: your code has left something in its way.", Status.UNMET) from None


@contextmanager
def _place(folder: Folder, name: str, *, create: bool) -> Iterator[tuple[Path, int | None]]:
    """A file's name within its open folder, reached through no link. Where no folder can be opened, its whole path."""
    *steps, last = folder.working.name, *PurePosixPath(name).parts
    with ExitStack() as stack:

        def enter(path: Path, parent: int | None) -> tuple[Path, int | None]:
            if not is_real_folder(os.lstat(path, dir_fd=parent)):
                raise NotADirectoryError(path)
            if os.open not in os.supports_dir_fd:
                return path, None
            opened = os.open(path, os.O_RDONLY | _CAREFULLY, dir_fd=parent)
            stack.callback(os.close, opened)
            return Path(), opened

        path, parent = enter(folder.root, None)
        for step in steps:
            if create:
                with suppress(FileExistsError):
                    os.mkdir(path / step, dir_fd=parent)
            path, parent = enter(path / step, parent)
        yield path / last, parent
