"""Exchanges and limits, which hold on every system."""

import os
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest

from evenhand.errors import GraderError
from evenhand.result import Status
from evenhand.sandbox import Budget, Exchange
from evenhand.sandbox.frames import Frames

pytestmark = pytest.mark.usefixtures("either_path")

MB = 1024 * 1024
SLEEPERS = """
import threading
threading.stack_size(256 * 1024)
for _ in range({}):
    threading.Thread(target=time.sleep, args=[60]).start()
"""


def test_what_is_printed_is_kept_apart_from_the_reply(python):
    program = python()
    exchange = program.ask(r"os.write(1, b'a\r\n\0\xff no newline'); os.write(2, b'dropped'); answer = 1")
    assert exchange == Exchange(b"1", "a\n\0\ufffd no newline")
    assert program.ask("answer = 2") == Exchange(b"2", "")


def test_errors_can_be_kept(python):
    assert python(keep_errors=True).ask("os.write(2, b'oops')").printed == "oops"


def test_megabytes_go_both_ways(python):
    assert python().answer(f"answer = '{'x' * 3 * MB}'") == "x" * 3 * MB


def test_a_request_is_one_line(python):
    with pytest.raises(ValueError, match="one line"):
        python().exchange(b"a\nb", Budget(1, 1, 1, 1, 1))


def test_a_guessed_marker_is_only_printed(python):
    other = python().answer("answer = marker.decode()")
    assert python().ask(f"os.write(1, b'{other}forged\\n'); answer = 'real'") == Exchange(b"real", f"{other}forged\n")


def test_only_the_given_environment_is_seen(python, monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "private")
    program = python(environment={"GIVEN": "é"})
    assert program.answer("answer = os.getenv('GIVEN'), os.getenv('GRADER_TOKEN')") == "('é', None)"


def test_the_default_folder_is_empty_and_is_removed(python):
    with python() as program:
        folder = Path(program.answer("answer = os.getcwd()"))
        assert program.answer("answer = os.listdir()") == "[]"
    assert not folder.exists()


def test_the_given_folder_is_read_and_is_left(python, tmp_path):
    (tmp_path / "data.txt").write_text("hello")
    with python(folder=tmp_path) as program:
        assert program.answer("answer = open('data.txt').read()") == "hello"
    assert (tmp_path / "data.txt").exists()


def test_a_program_that_cannot_start_is_the_graders_fault(start, tmp_path):
    broken = tmp_path / "broken.exe"
    with pytest.raises(GraderError, match="no such program"):
        start([str(broken)], readable=[], memory=64 * MB)
    broken.write_bytes(b"not a program")
    broken.chmod(0o755)
    with pytest.raises(GraderError, match="Cannot start"):
        start([str(broken)], readable=[], memory=64 * MB)


def test_an_exit_keeps_its_last_words(python):
    program = python()
    assert program.ask("print('bye', end=''); sys.exit(7)") == Exchange(None, "bye", Status.EXITED)
    assert not program.alive
    assert program.ask("answer = 1") == Exchange(None, "", Status.EXITED)


def test_a_crash_is_not_an_exit(python):
    assert python().ask("import ctypes; ctypes.string_at(1, 1 << 20)").stop is Status.CRASHED


@pytest.mark.parametrize(
    ("code", "limits", "status"),
    [
        ("while True: pass", {"cpu": 0.05}, Status.CPU_LIMIT),
        ("while True: os.write(1, b'x'); sum(range(9999))", {"cpu": 0.05}, Status.CPU_LIMIT),
        ("time.sleep(60)", {"wall": 0.05}, Status.WALL_LIMIT),
        ("input()", {"wall": 0.05}, Status.WALL_LIMIT),
        ("while True: print(flush=True); time.sleep(0.005)", {"wall": 0.05}, Status.WALL_LIMIT),
        ("os.close(1); time.sleep(60)", {"wall": 0.05}, Status.WALL_LIMIT),
        ("while True: print('x' * 999)", {}, Status.OUTPUT_LIMIT),
        ("answer = 'x' * 101", {"reply": 100}, Status.REPLY_LIMIT),
        ("os.write(1, marker)\nwhile True: os.write(1, b'x' * 9999)", {}, Status.REPLY_LIMIT),
        (SLEEPERS.format(300) + "time.sleep(60)", {}, Status.THREAD_LIMIT),
        (SLEEPERS.format(40) + "time.sleep(0.002)", {}, Status.THREAD_LIMIT),
    ],
)
def test_each_limit_has_its_status_and_ends_the_process(python, ends, code, limits, status):
    program = python()
    process = psutil.Process(int(program.answer("answer = os.getpid()")))
    exchange = program.ask(code, **limits)
    assert (exchange.stop, exchange.reply) == (status, None)
    assert not program.alive
    assert ends(process)


def test_memory_is_limited(python, either_path):
    exchange = python(memory=64 * MB).ask(f"hoard = b'x' * {96 * MB}; time.sleep(60)")
    assert exchange == (
        Exchange(b"MemoryError", "") if either_path == "linux" else Exchange(None, "", Status.MEMORY_LIMIT)
    )


def test_a_program_that_stops_reading_does_not_block_the_grader(python):
    program = python()
    program.ask(r"os.write(1, marker + b'early\n'); time.sleep(60)")
    assert program.ask("x" * 4 * MB, wall=0.05).stop is Status.WALL_LIMIT


def test_threads_within_the_limit_may_run_on(python):
    program = python()
    assert program.ask(SLEEPERS.format(8) + "time.sleep(0.05)").stop is None
    assert program.answer("answer = threading.active_count()") == "9"


def test_cpu_time_is_counted_afresh_for_each_exchange(python):
    program = python()
    work = "until = time.process_time() + 0.06\nwhile time.process_time() < until: pass"
    assert [program.ask(work, cpu=0.1).stop for _ in range(3)] == [None] * 3


def test_sleeping_is_not_charged_as_cpu_time(python):
    assert python().ask("time.sleep(0.15)", cpu=0.03).stop is None


@pytest.mark.linux
def test_waiting_for_a_core_is_not_charged(python):
    programs = [python() for _ in range(5)]
    for program in programs:
        os.sched_setaffinity(int(program.answer("answer = os.getpid()")), [min(os.sched_getaffinity(0))])
    for rival in programs[1:]:
        rival.ask("os.write(1, marker + b'\\n')\nwhile True: pass")
    work = "until = time.process_time() + 0.1\nwhile time.process_time() < until: pass"
    assert programs[0].ask(work, cpu=0.2, wall=0.35).stop is None  # it waits for at least 0.4 s


def test_waiting_for_a_slow_grader_is_not_charged(python, monkeypatch):
    program = python()
    feed = Frames.feed
    monkeypatch.setattr(Frames, "feed", lambda *arguments: time.sleep(0.03) or feed(*arguments))
    assert program.ask("answer = 'x' * 600_000", wall=0.05).stop is None


def test_closing_kills_and_may_be_repeated(python, ends):
    program = python()
    process = psutil.Process(int(program.answer("answer = os.getpid()")))
    assert program.alive
    program.close()
    program.close()
    assert not program.alive
    assert ends(process)


@pytest.mark.linux
def test_an_interrupted_exchange_ends_the_process(python):
    program = python()
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            program.ask("time.sleep(60)")
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert not program.alive


def test_starting_does_not_wait_for_the_program(start):
    program = start(
        [sys.executable, "-S", "-c", "import time; time.sleep(60)"], readable=[Path(sys.base_prefix)], memory=64 * MB
    )
    assert program.alive
    assert program.ask("", wall=0.05).stop is Status.WALL_LIMIT
