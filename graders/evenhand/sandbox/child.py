"""The interface that each operating system implements: how a program is launched, fed and measured."""

import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

from evenhand.sandbox.budget import Usage

CHUNK = 64 * 1024


@dataclass(frozen=True)
class Launch:
    """What to start, and what it may have."""

    command: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    readable: Sequence[Path]
    unreadable: Sequence[Path]
    memory: int
    keep_errors: bool
    writable: Path | None = None  # the one tree in which it may change files
    user: int | None = None  # its user and group, if not the grader's
    server_environment: Mapping[str, str] | None = None  # given if it may come from a fork server

    def start(self, **options: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            self.command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if self.keep_errors else subprocess.DEVNULL,
            cwd=self.folder,
            env=self.environment,
            user=self.user,
            group=self.user,
            extra_groups=None if self.user is None else [],
            start_new_session=True,  # away from the user's terminal, and in a group that can be killed whole
            **options,
        )


class Running(Protocol):
    """What is used of a `Popen`."""

    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    returncode: int | None

    def poll(self) -> int | None: ...

    def wait(self, timeout: float | None = None) -> int: ...


class Child(ABC):
    """A running program, as one kind of system provides it."""

    popen: Running

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Queue bytes for its input. Never blocks."""

    @abstractmethod
    def receive(self, timeout: float) -> bytes | None:
        """Some of its output: empty if none came in time, None at the end."""

    @abstractmethod
    def threads(self) -> int:
        """How many threads it has, or 0 if it has gone."""

    @abstractmethod
    def usage(self) -> Usage | None:
        """A sample, unless it has gone."""

    @abstractmethod
    def holds_files(self, tree: Path) -> bool:
        """Whether it has a file in `tree` open. This is slow on Windows."""

    @abstractmethod
    def deleted_sizes(self, tree: Path) -> list[int]:
        """The size of each file in `tree` that it has deleted but still holds, where the system tells."""

    @abstractmethod
    def is_in(self, folder: Path) -> bool:
        """Whether `folder` is still its current one."""

    @abstractmethod
    def kill(self) -> None:
        """End it and whatever it started."""

    @abstractmethod
    def close(self) -> None:
        """Kill it, wait for it, and release its pipes."""
