"""What Linux's layers forbid. Everything here is aimed at files, listeners and processes that the test made."""

import os
import socket
import subprocess
import sys

import pytest

from evenhand.result import Status
from evenhand.sandbox import protections

pytestmark = [pytest.mark.linux, pytest.mark.usefixtures("linux_path")]

MB = 1024 * 1024
REFUSED = "PermissionError"
CHANGES = [
    "open('new', 'w')",
    "open('kept', 'a')",
    "open('kept', 'r+')",
    "os.remove('kept')",
    "os.rename('kept', 'new')",
    "os.link('kept', 'new')",
    "os.symlink('kept', 'new')",
    "os.mkdir('new')",
    "os.mkfifo('new')",
]
SUBTLE_CHANGES = [
    "os.open('kept', os.O_RDONLY | os.O_TRUNC)",
    "os.truncate('kept', 0)",
    "os.chmod('kept', 0o777)",
    "os.chown('kept', os.getuid(), -1)",
    "os.utime('kept', (0, 0))",
    "os.setxattr('kept', 'user.note', b'x')",
]


def write(path, text="private"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def read(program, path):
    return program.answer(f"answer = open({str(path)!r}).read()")


def allowed(program, attempts):
    return [attempt for attempt in attempts if program.answer(attempt) != REFUSED]


@pytest.fixture
def origin(either_origin):
    return either_origin


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-S", "-c", "open(0).read()"], stdin=subprocess.PIPE) as process:
        yield process


def test_every_layer_is_in_force():
    assert protections() == {"limits": True, "files": True, "system_calls": True}


def test_only_the_given_trees_can_be_read(python, tmp_path):
    private = write(tmp_path / "rubric" / "checks.py")
    program = python(readable=[write(tmp_path / "work" / "deep" / "a.txt", "mine").parent.parent])
    assert read(program, tmp_path / "work" / "deep" / "a.txt") == "mine"
    assert read(program, private) == REFUSED
    assert read(program, tmp_path / "work" / ".." / "rubric" / "checks.py") == REFUSED
    assert program.answer(f"os.listdir({str(tmp_path)!r})") == REFUSED


def test_an_unreadable_tree_is_cut_out_and_a_readable_one_within_it_is_put_back(python, tmp_path):
    packages = tmp_path / "lib" / "site-packages"
    module, checks, agent = (
        write(tmp_path / "lib" / "a.py", "a"),
        write(packages / "c.py"),
        write(packages / "b.py", "b"),
    )
    (tmp_path / "lib" / "alias").symlink_to(packages)
    program = python(readable=[tmp_path, agent], unreadable=[packages])
    assert [read(program, path) for path in (module, agent, checks)] == ["a", "b", REFUSED]
    assert read(program, tmp_path / "lib" / "alias" / "c.py") == REFUSED


def test_a_link_leads_nowhere_private(python, tmp_path):
    link = tmp_path / "work" / "conf" / "link"
    link.parent.mkdir(parents=True)
    link.symlink_to(write(tmp_path / "private"))
    assert read(python(readable=[tmp_path / "work"], folder=tmp_path / "work"), link) == REFUSED


def test_the_graders_open_files_are_not_inherited(python, tmp_path):
    with write(tmp_path / "private").open() as file:
        os.set_inheritable(file.fileno(), True)
        assert python().answer(f"os.fstat({file.fileno()})") == "OSError"


@pytest.mark.parametrize(
    ("missing", "attempts"),
    [(None, CHANGES + SUBTLE_CHANGES), ("files", CHANGES + SUBTLE_CHANGES), ("system_calls", CHANGES)],
)
def test_no_file_can_be_changed_even_if_a_layer_is_missing(python, tmp_path, monkeypatch, missing, attempts):
    if missing:
        monkeypatch.setattr(f"evenhand.sandbox.linux.{missing}.available", lambda: False)
    assert [layer for layer in ("files", "system_calls") if not protections()[layer]] == ([missing] if missing else [])
    kept = write(tmp_path / "kept")
    before = kept.stat()
    assert allowed(python(folder=tmp_path), attempts) == []
    assert list(tmp_path.iterdir()) == [kept]
    assert kept.stat() == before


def test_no_socket_can_be_opened(python):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            f"import socket; socket.socket().connect({listener.getsockname()})",
            "socket.socket(socket.AF_INET, socket.SOCK_DGRAM)",
            "socket.socket(socket.AF_UNIX)",
            "socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)",
        ]
        assert allowed(python(), attempts) == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_no_program_can_be_started_not_even_its_own(python):
    attempts = [
        "os.fork() or os._exit(0)",
        "import subprocess; subprocess.run([sys.executable, '-c', ''])",
        "os.posix_spawn(sys.executable, ['python', '-c', ''], {})",
        "os.execv(sys.executable, ['python', '-c', ''])",
    ]
    assert allowed(python(), attempts) == []


def test_another_process_cannot_be_touched(python, bystander):
    program = python()
    pid = bystander.pid
    attempts = [
        f"os.kill({pid}, 9)",
        f"os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
        f"os.sched_setaffinity({pid}, os.sched_getaffinity(0))",
        f"import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {pid})",
        f"import resource; resource.prlimit({pid}, resource.RLIMIT_CPU, (0, 0))",
        *(f"open('/proc/{pid}/{entry}')" for entry in ("environ", "cmdline", "mem", "fd/0")),
    ]
    assert allowed(program, attempts) == []
    ptrace_seize = 0x4206
    assert program.answer(f"import ctypes; answer = ctypes.CDLL(None).ptrace({ptrace_seize}, {pid}, 0, 0)") == "-1"
    pidfd_open = 434  # not every build of Python has it
    assert program.answer(f"answer = ctypes.CDLL(None).syscall({pidfd_open}, {pid}, 0)") == "-1"
    assert bystander.poll() is None


def test_limits_cannot_be_lifted_or_dodged(python):
    program = python(memory=64 * MB)
    assert program.answer("import resource; resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))") == "ValueError"
    assert program.answer("answer = resource.getrlimit(resource.RLIMIT_DATA)") == str((64 * MB, 64 * MB))
    assert allowed(program, [f"import mmap; mmap.mmap(-1, {96 * MB})", "os.nice(19)"]) == []
    assert program.answer("import ctypes; answer = ctypes.CDLL(None).memfd_create(b'x', 0)") == "-1"
    cancel_death_signal = "import ctypes; answer = ctypes.CDLL(None).prctl(1, 0, 0, 0, 0)"
    assert program.answer(cancel_death_signal) == "-1"


def test_memory_made_read_only_still_counts(python):
    hoard = f"""
import ctypes, mmap
blocks = []
for _ in range(12):
    blocks.append(mmap.mmap(-1, {8 * MB}, mmap.MAP_PRIVATE))
    address = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(blocks[-1])))
    ctypes.memset(address, 1, {8 * MB})
    ctypes.CDLL(None).mprotect(address, {8 * MB}, mmap.PROT_READ)
time.sleep(60)
"""
    assert python(memory=64 * MB).ask(hoard).stop is Status.MEMORY_LIMIT


def test_ordinary_programs_are_not_hindered(python):
    code = """
import datetime, decimal, hashlib, logging, random, uuid
from concurrent.futures import ThreadPoolExecutor
uuid.uuid4(), datetime.datetime.now().astimezone(), hashlib.sha256(), random.SystemRandom().random()
sys.stdout.reconfigure(encoding="utf-8")
answer = sum(ThreadPoolExecutor(2).map(decimal.Decimal, "123")), sys.stdout.isatty()
"""
    assert python().answer(code) == "(Decimal('6'), False)"
