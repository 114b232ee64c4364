"""The fork server: a bare Python that forks one confined program for each socket that it is sent.

A program runs this file once it has imported what all its copies need, and the run ends only in those copies. The
server reads nothing but the sockets: each copy is told its own settings, so the next one finds no trace of them.
It cannot import Evenhand. `forks.py` is the grader's end.
"""

import ctypes
import gc
import marshal
import os
import resource
import select
import signal
import socket
import struct
from contextlib import suppress

# A message on a program's socket is one of these letters and a text.
STARTED, FAILED, ENDED = b"s", b"f", b"e"  # with its pid, the reason, and its exit status
LONGEST_MESSAGE = 1 << 17
PR_SET_PDEATHSIG = 1

_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _PR_SET_NO_NEW_PRIVS = 22, 2, 38
_LANDLOCK_RESTRICT_SELF = 446  # on every architecture
_BPF_INSTRUCTION = 8  # bytes
_libc = ctypes.CDLL(None, use_errno=True)


class _Server:
    """Forks programs, reports how each ends, and kills one when the grader lets go of its socket."""

    def __init__(self) -> None:
        self._requests = socket.socket(fileno=0)
        self._programs: dict[int, int] = {}  # each one's socket, by its pid
        self._endings, wake_up = os.pipe2(os.O_NONBLOCK)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
        signal.set_wakeup_fd(wake_up, warn_on_full_buffer=False)

    def serve(self) -> int:
        """Returns only in a fork, with that program's socket."""
        while True:
            ready = self._wait()
            for pid, channel in list(self._programs.items()):
                if channel in ready:
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)
                    os.close(self._programs.pop(pid))
            if self._endings in ready:
                os.read(self._endings, LONGEST_MESSAGE)
                self._report_endings()
            if self._requests.fileno() in ready:
                message, channels, _, _ = socket.recv_fds(self._requests, 1, 1)
                if not message:
                    os._exit(0)  # the grader has gone, and the kernel kills the programs
                if channels and self._fork(channels[0]):
                    return channels[0]

    def _wait(self) -> set[int]:
        poll = select.poll()
        poll.register(self._requests, select.POLLIN)
        poll.register(self._endings, select.POLLIN)
        for channel in self._programs.values():
            poll.register(channel, select.POLLHUP)
        return {descriptor for descriptor, _ in poll.poll()}

    def _fork(self, channel: int) -> bool:
        """Whether this is now the fork."""
        try:
            pid = os.fork()
        except OSError as error:
            _say_last(channel, FAILED, error)
            return False
        if pid:
            self._programs[pid] = channel
        else:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            self._requests.close()
        return pid == 0

    def _report_endings(self) -> None:
        for pid in list(self._programs):
            has_ended, status = os.waitpid(pid, os.WNOHANG)
            if has_ended:
                _say_last(self._programs.pop(pid), ENDED, os.waitstatus_to_exitcode(status))


def _say_last(channel: int, letter: bytes, text: object) -> None:
    with suppress(OSError):
        os.write(channel, letter + str(text).encode(errors="replace"))
    os.close(channel)


def _confine(channel: int, server: int) -> None:
    """Take this fork's settings and pipes from its socket, and give up everything else."""
    connection = socket.socket(fileno=channel)
    message, (stdin, stdout, *rulesets), _, _ = socket.recv_fds(connection, LONGEST_MESSAGE, 3)
    connection.detach()
    settings = marshal.loads(message)
    os.setsid()
    os.chdir(settings["folder"])
    os.environ.update(settings["environment"])
    if (user := settings["user"]) is not None:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    _call(_libc.prctl, PR_SET_PDEATHSIG, signal.SIGKILL)  # only now, since a change of user cancels it
    if os.getppid() != server:
        os._exit(1)
    # The server has no input any more, so the first pipe may have been given its number.
    os.dup2(stdin, 0)
    os.dup2(stdout, 1)
    os.set_inheritable(0, True)
    if settings["keep_errors"]:
        os.dup2(1, 2)
    for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - {0, 1, 2, channel, *rulesets}:  # noqa: PTH208
        with suppress(OSError):  # the listing's own is closed already
            os.close(descriptor)
    for limit, value in settings["limits"].items():
        resource.setrlimit(limit, (value, value))
    if rulesets or settings["filter"]:
        _call(_libc.prctl, _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    for ruleset in rulesets:
        _call(_libc.syscall, _LANDLOCK_RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)
    if settings["filter"]:
        code = ctypes.create_string_buffer(settings["filter"])
        header = struct.pack("HP", len(settings["filter"]) // _BPF_INSTRUCTION, ctypes.addressof(code))
        program = ctypes.create_string_buffer(header)
        _call(_libc.prctl, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))


def _call(function: "ctypes._NamedFuncPointer", *arguments: int) -> None:
    if function(*map(ctypes.c_ulong, arguments)) != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _main() -> None:
    server = os.getpid()
    gc.freeze()  # or each fork's first collection would copy every page of the server's objects
    channel = _Server().serve()
    try:
        _confine(channel, server)
    except BaseException as error:
        _say_last(channel, FAILED, error)
        os._exit(1)
    _say_last(channel, STARTED, os.getpid())


if __name__ == "__main__":
    _main()
