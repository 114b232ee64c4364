"""The real command, stopped in the middle of a student's call."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from commands import LANGUAGES
from containment.probing import call, copy_probe, make_course

THREADS = 50  # more than any runtime has, so the test can see that the student's code has begun


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def family_once_stuck(grader):
    while grader.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = psutil.Process(grader.pid).children(recursive=True)
            if any(process.num_threads() > THREADS for process in family):
                return family
        time.sleep(0.05)
    return []


@pytest.mark.linux
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("path", "ending"), [("linux", "SIGINT"), ("linux", "SIGKILL"), ("portable", "SIGKILL")])
def test_no_process_outlives_the_command(tmp_path, language, path, ending):
    make_course(tmp_path, {"stuck": f"{call('threads', THREADS)}; {call('sleep', 600)}"}, "wall_seconds = 60")
    copy_probe(language, tmp_path)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "evenhand", "grade", "work"],
        cwd=tmp_path,
        env=os.environ | {"EVENHAND_SANDBOX": path, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as grader:
        family = family_once_stuck(grader)
        commands = " ".join(word for process in family for word in process.cmdline())
        grader.send_signal(signal.Signals[ending])
        complaints = grader.communicate()[1]

    for _ in range(200):
        if left := list(filter(is_running, family)):
            time.sleep(0.05)
    for process in left:
        process.kill()
    assert family
    assert ("evenhand.Compiler" in commands) is (language == "java")
    assert left == []
    assert b"Traceback" not in complaints
    assert not (tmp_path / "evenhand-out/result.json").exists()
    if ending == "SIGINT":
        assert (grader.returncode, list(scratch.iterdir())) == (130, [])
