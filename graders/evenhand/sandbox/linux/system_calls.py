"""seccomp: a program may compute, use files and start threads. Every other system call fails with EPERM."""

import ctypes
import errno
import fcntl
import mmap
import os
import secrets
import tempfile
import termios
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from evenhand.sandbox.child import Launch
from evenhand.sandbox.linux import files

_ALLOWED = """
    read readv pread64 preadv write writev lseek _llseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs stat64 lstat64 fstat64 fstatat64 access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir fadvise64 umask
    brk munmap mremap mprotect madvise mincore membarrier
    futex futex_time64 set_robust_list set_tid_address rseq arch_prctl set_tls exit exit_group restart_syscall
    sched_yield sched_getaffinity sched_getparam sched_getscheduler getcpu getpriority
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack sigreturn
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    nanosleep clock_nanosleep clock_nanosleep_time64 pause alarm setitimer getitimer
    clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage getrlimit ugetrlimit
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    uname sysinfo getrandom
"""
# Landlock holds these to the program's own folder.
_CHANGING = "creat mkdir mkdirat rmdir unlink unlinkat rename renameat ftruncate pwrite64 pwritev sendfile"
# These succeed and do nothing. Landlock would let modes and times change anywhere, yet copying a file sets them.
# Nothing in the folder has to reach the disk, and no other process competes for a lock on it.
_PRETENDED = "chmod fchmod fchmodat fchmodat2 utime utimes futimesat fsync fdatasync flock"
_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_IOCTL = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
_WRITING = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
_CLONE_THREAD_AND_FILES = 0x10000 | 0x400  # a thread with open files of its own could hide them from the quota
_CLOSE_RANGE_UNSHARE = 2
_RENAME_WHITEOUT = 4
_MAP_GROWSDOWN = 0x100
_AF_UNIX, _SOCK_STREAM, _SOCKET_TYPE = 1, 1, 0xF
_PR_SET_NAME, _PR_GET_NAME, _PR_SET_SECCOMP = 15, 16, 22
_SECCOMP_MODE_FILTER = 2

# The filter is in place before the program starts, so it must let one `execve` through. That call carries this
# number in an unused argument, and the number is lost with the memory that the program replaces.
_EXEC_KEY = secrets.randbits(64)


@cache
def available() -> bool:
    # A kernel that takes filters objects to the null pointer, rather than to the request.
    ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), None)
    if ctypes.get_errno() != errno.EFAULT:
        return False
    try:
        _filter(False, False, may_exec=True)
    except (ImportError, RuntimeError, OSError):  # no binding, or no libseccomp
        return False
    return True


def filtered_exec(launch: Launch) -> Callable[[], None]:
    """The function that a forked child calls last: it loads the filter, and becomes the program."""
    import pyseccomp

    rules = _filter(*_rights(launch.writable is not None), may_exec=True)
    syscall = ctypes.CDLL(None, use_errno=True).syscall
    arguments = (
        ctypes.c_long(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, "execve")),
        os.fsencode(launch.command[0]),
        _strings(launch.command),
        _strings(f"{name}={value}" for name, value in launch.environment.items()),
        ctypes.c_ulong(_EXEC_KEY),
    )

    def become_program() -> None:
        rules.load()
        syscall(*arguments)
        raise OSError(ctypes.get_errno(), "execve failed")

    return become_program


def compiled_filter(*, may_write: bool) -> bytes:
    """The filter as BPF, for a fork to load. It allows no `execve`, since a fork would still have the key."""
    return _compiled(*_rights(may_write))


def _rights(may_write: bool) -> tuple[bool, bool]:
    """Whether a program may write files, and whether it may truncate them by name."""
    return may_write, may_write and files.covers_truncation()


@cache
def _compiled(may_write: bool, may_truncate: bool) -> bytes:
    with tempfile.TemporaryFile() as file:
        _filter(may_write, may_truncate, may_exec=False).export_bpf(file)
        file.seek(0)
        return file.read()


def _strings(texts: Iterable[str]) -> "ctypes.Array[ctypes.c_char_p]":
    encoded = [os.fsencode(text) for text in texts]
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded, None)


@cache
def _filter(may_write: bool, may_truncate: bool, *, may_exec: bool) -> Any:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arch, Arg, SyscallFilter, resolve_syscall

    rules = SyscallFilter(ERRNO(errno.EPERM))

    def add(name: str, *conditions: Any, action: int = ALLOW) -> None:
        if (number := resolve_syscall(Arch.NATIVE, name)) >= 0:  # not every architecture has every call
            rules.add_rule(action, number, *conditions)

    for name in _ALLOWED.split():
        add(name)
    if may_exec:
        add("execve", Arg(3, EQ, _EXEC_KEY))
    for name, flags in (("open", 1), ("openat", 2)):
        if may_write:
            # An older Landlock would let a file that is opened only for reading be emptied.
            add(name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
            add(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
            add(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
        else:
            add(name, Arg(flags, MASKED_EQ, _WRITING, 0))
    if may_write:
        for name in _CHANGING.split():
            add(name)
        for name in _PRETENDED.split():
            add(name, action=ERRNO(0))
        add("renameat2", Arg(4, MASKED_EQ, _RENAME_WHITEOUT, 0))
        # Without times this is `touch`, which makes the file only if the call fails.
        add("utimensat", Arg(2, NE, 0), action=ERRNO(0))
        add("fcntl", Arg(1, EQ, fcntl.F_GETLK))
        for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
            add("fcntl", Arg(1, EQ, command), action=ERRNO(0))
        # With these answers, libraries copy a file in the plain way.
        add("copy_file_range", action=ERRNO(errno.ENOSYS))
        for name in ("listxattr", "llistxattr", "flistxattr"):
            add(name, action=ERRNO(errno.ENOTSUP))
    if may_truncate:
        add("truncate")
    add("close_range", Arg(2, MASKED_EQ, _CLOSE_RANGE_UNSHARE, 0))
    add("clone", Arg(0, MASKED_EQ, _CLONE_THREAD_AND_FILES, _CLONE_THREAD_AND_FILES))
    add("clone3", action=ERRNO(errno.ENOSYS))  # a filter cannot see its flags; this makes libc fall back on clone
    # A pair of streams is only a two-way pipe. JDK 17 makes one before it reads any file through a channel.
    add("socketpair", Arg(0, EQ, _AF_UNIX), Arg(1, MASKED_EQ, _SOCKET_TYPE, _SOCK_STREAM))
    add("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # reading its own limits
    for name in ("mmap", "mmap2"):
        # Shared anonymous memory, and memory marked as a stack, would escape RLIMIT_DATA.
        add(name, Arg(3, MASKED_EQ, mmap.MAP_SHARED | _MAP_GROWSDOWN, 0))
        add(name, Arg(3, MASKED_EQ, mmap.MAP_ANONYMOUS | _MAP_GROWSDOWN, 0))
    choices = (("fcntl", 1, _FCNTL), ("ioctl", 1, _IOCTL), ("prctl", 0, (_PR_SET_NAME, _PR_GET_NAME)))
    for name, position, values in choices:
        for value in values:
            add(name, Arg(position, EQ, value))
    return rules
