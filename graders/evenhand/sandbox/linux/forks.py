"""The grader's end of the fork server, which saves each Python program the start of an interpreter."""

import marshal
import os
import select
import signal
import socket
import subprocess
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import IO

from evenhand.sandbox.child import Launch
from evenhand.sandbox.linux import files, fork_server, limits, system_calls
from evenhand.sandbox.linux.fork_server import ENDED, FAILED, LONGEST_MESSAGE, STARTED

_TRIES = 3  # a server may be killed at any moment


class Fork:
    """A program that a server forks. It stands in for a `Popen`, and is killed if this process ends."""

    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None

    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel
        self.returncode: int | None = None
        self._poll = select.poll()
        self._poll.register(channel, select.POLLIN)
        _forks.add(self)

    def poll(self) -> int | None:
        return self._await_ending(0)

    def wait(self, timeout: float | None = None) -> int:
        status = self._await_ending(None if timeout is None else timeout * 1000)
        if status is None:
            raise subprocess.TimeoutExpired("the fork", timeout or 0)
        return status

    def _await_ending(self, milliseconds: float | None) -> int | None:
        if self.returncode is None and self._poll.poll(milliseconds):
            letter, text = _receive(self.channel)
            # With no word the server has died, and the kernel kills its programs.
            self.returncode = int(text) if letter == ENDED else -signal.SIGKILL
            self.channel.close()
        return self.returncode


class _Server:
    """A running fork server. It ends with the process that started it, and serves that process's forks too."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.requests, theirs = _socket_pair()
        grader = os.getpid()

        def prepare() -> None:
            limits.die_with(grader)
            limits.apply(limits.for_server())

        with theirs:
            popen = subprocess.Popen(
                [*command, fork_server.__file__],
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,  # never read, but its forks' `sys.stdout` has to be made for a pipe
                stderr=subprocess.DEVNULL,
                cwd="/",
                env=environment,
                start_new_session=True,
                preexec_fn=prepare,
            )
        assert popen.stdout
        popen.stdout.close()
        self.close = weakref.finalize(self, _stop, popen, self.requests, grader)

    def is_alive(self) -> bool:
        poll = select.poll()
        poll.register(self.requests, select.POLLHUP)
        return not poll.poll(0)


_servers: dict[tuple[object, ...], _Server] = {}
_forks: weakref.WeakSet[Fork] = weakref.WeakSet()
_lock = threading.Lock()


def server_for(command: Sequence[str], environment: Mapping[str, str]) -> _Server:
    """The server that runs `command`. It is started, without waiting, unless it is alive."""
    key = (*command, *environment.items())
    with _lock:
        if key in _servers and not _servers[key].is_alive():
            _servers.pop(key).close()
        if key not in _servers:
            _servers[key] = _Server(command, environment)
        return _servers[key]


def start(launch: Launch, shared: Mapping[str, str]) -> Fork:
    """Fork a program from the server whose environment is `shared`, and wait until it is confined."""
    may_write = launch.writable is not None
    settings = {
        "folder": str(launch.folder),
        "environment": dict(launch.environment.items() - shared.items()),
        "user": launch.user,
        "keep_errors": launch.keep_errors,
        "limits": limits.for_program(launch),
        "filter": system_calls.compiled_filter(may_write=may_write) if system_calls.available() else b"",
    }
    with ExitStack() as stack:
        rulesets = [stack.enter_context(files.restriction(launch)).descriptor] if files.available() else []
        for _ in range(_TRIES):
            with suppress(ConnectionError):
                return _fork(server_for(launch.command, shared), marshal.dumps(settings), rulesets)
    raise OSError("Its fork server keeps dying.")


def _fork(server: _Server, settings: bytes, rulesets: list[int]) -> Fork:
    """Raises ConnectionError if the server or the fork is killed meanwhile."""
    with ExitStack() as on_failure:
        ours, theirs = _socket_pair()
        fork = Fork(on_failure.enter_context(ours))
        with theirs, ExitStack() as lent:
            their_input, fork.stdin = _pipe(lent, on_failure)
            fork.stdout, their_output = _pipe(on_failure, lent)
            socket.send_fds(ours, [settings], [their_input.fileno(), their_output.fileno(), *rulesets])
            socket.send_fds(server.requests, [b"+"], [theirs.fileno()])
        letter, text = _receive(ours)
        if letter == FAILED:
            raise OSError(text)
        if letter != STARTED:
            raise ConnectionError
        fork.pid = int(text)
        on_failure.pop_all()
    return fork


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    """The two ends of a pipe, each of which is closed by its own stack."""
    reading, writing = os.pipe()
    return reader.enter_context(os.fdopen(reading, "rb", 0)), writer.enter_context(os.fdopen(writing, "wb", 0))


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair(type=socket.SOCK_SEQPACKET)
    for end in pair:
        end.setblocking(True)  # whatever default timeout the caller has set
    return pair


def _receive(channel: socket.socket) -> tuple[bytes, str]:
    """The letter and the text of the next message. Both are empty if no more will come."""
    try:
        message = channel.recv(LONGEST_MESSAGE)
    except ConnectionError:
        message = b""
    return message[:1], message[1:].decode()


def _stop(popen: "subprocess.Popen[bytes]", requests: socket.socket, owner: int) -> None:
    requests.close()
    if os.getpid() == owner:
        popen.kill()
        popen.wait()
    else:
        popen.returncode = 0  # not ours to wait for


def _disown() -> None:
    """Close the programs' sockets in a fork of the grader, where they would hide the grader's death."""
    global _lock
    _lock = threading.Lock()
    for fork in _forks:
        fork.channel.close()
        fork.returncode = 0


os.register_at_fork(after_in_child=_disown)
