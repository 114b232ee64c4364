"""A confined process lives as long as the grader wants it, and no longer than the grader."""

import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

GRADER = """
import signal, sys
from pathlib import Path
from evenhand.sandbox import Budget, Process
signal.signal(signal.SIGINT, signal.default_int_handler)
stubborn = '''
import os, signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
signal.signal(signal.SIGINT, signal.SIG_IGN)
os.write(1, f"{input()}{os.getpid()}\\\\n".encode())
time.sleep(60)
'''
process = Process([sys.executable, "-S", "-c", stubborn], readable=[Path(sys.base_prefix)], memory=2**27)
budget = Budget(cpu=60, wall=60, output=999, reply=99, threads=9)
print(int(process.exchange(b"", budget).reply), flush=True)
process.exchange(b"", budget)
"""


@pytest.fixture
def origin(either_origin):
    return either_origin


@pytest.mark.parametrize("ending", ["kill", pytest.param("ctrl-c", marks=pytest.mark.linux)])
def test_no_process_outlives_the_grader(either_path, ends, ending):
    with subprocess.Popen([sys.executable, "-c", GRADER], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as grader:
        assert psutil.pid_exists(int(grader.stdout.readline()))
        descendants = psutil.Process(grader.pid).children(recursive=True)
        if ending == "kill":
            grader.kill()
        else:
            grader.send_signal(signal.SIGINT)
    assert descendants
    assert all([ends(process) for process in descendants])  # noqa: C419


def test_a_process_outlives_the_thread_that_started_it(either_path, python):
    started = []
    thread = threading.Thread(target=lambda: started.append(python()))
    thread.start()
    thread.join()
    assert started[0].answer("time.sleep(0.05); answer = 'here'") == "here"


@pytest.mark.linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_of_the_grader_has_processes_of_its_own(either_path, python, ends):
    ours = python()
    reader, writer = os.pipe()
    if (worker := os.fork()) == 0:
        try:
            ours.close()
            theirs = python()
            os.write(writer, theirs.ask(r"os.write(1, marker + b'%d\n' % os.getpid()); time.sleep(60)").reply)
            time.sleep(60)
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb", buffering=0) as pipe:
        theirs = psutil.Process(int(pipe.read(99)))
    os.kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)
    assert ends(theirs)
    assert ours.answer("answer = 'here'") == "here"


def test_unconfined_descendants_end_with_the_program(python, ends, monkeypatch):
    monkeypatch.setenv("EVENHAND_SANDBOX", "portable")
    with python() as program:
        sleeper = "[sys.executable, '-S', '-c', 'import time; time.sleep(60)']"
        descendant = psutil.Process(int(program.answer(f"import subprocess; answer = subprocess.Popen({sleeper}).pid")))
    assert ends(descendant)


@pytest.mark.linux
def test_nothing_is_left_open(linux_path, python):
    python().close()
    before = psutil.Process().num_fds()
    python().close()
    assert psutil.Process().num_fds() <= before
