"""A suite that is collected once, and run in a fork for each submission."""

import os
import random
import subprocess
import sys
import time
from operator import attrgetter

import psutil
import pytest

from commands import write
from evenhand.errors import RubricError
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.grading.runner import Task, grade_all
from evenhand.grading.suite.run import keep_collected
from evenhand.intake import read_upload
from evenhand.rubric.course import Assignment
from grading.courses import rubric

pytestmark = pytest.mark.linux

SUITE = """
import os, random, threading, time
from pathlib import Path
from evenhand.checks import criterion
from . import shared

LOG = Path(__file__).parents[2] / "log"

def log(event):
    with LOG.open("a") as file:
        print(event, file=file)

log("collected")
{top}

@criterion("c0")
def test_one(work):
    {body}
    assert work.Box().size() == 1
"""
PYTHON = {"box.py": "class Box:\n    def size(self):\n        return 1\n"}
JAVA = {"Box.java": "class Box {\n    int size() { return 1; }\n}\n"}
KEEPS_STATE = "from . import shared as again; again.seen.append(1); os.left = shared.seen; assert shared.seen == [1]"


def course(folder, top="", body="pass", language="python"):
    declared = 'classes.Box.members = ["Box()", "int size()"]'
    suite = SUITE.format(top=top, body=body)
    files = {"rubric.toml": rubric(language, declared, ""), "test_a.py": suite, "shared.py": "seen = []"}
    return Assignment(write(folder / "rubric/a", files))


def upload(folder, files=PYTHON):
    return read_upload(write(folder / "work", files), [".py", ".java"])


def scores(assignment, work, times, finish=attrgetter("score")):
    return [score for _, score in grade_all([Task(str(key), work, finish) for key in range(times)], assignment, 1)]


def logged(folder):
    return (folder / "log").read_text().split()


def test_a_suite_is_collected_once_and_keeps_nothing_between_students(tmp_path):
    assignment = course(tmp_path, body=f"assert not hasattr(os, 'left'); {KEEPS_STATE}")
    assert scores(assignment, upload(tmp_path), 3) == [10] * 3
    assert logged(tmp_path) == ["collected"]


@pytest.mark.java
def test_one_compiler_serves_every_fork_and_a_repair_gets_a_fresh_suite(tmp_path):
    compilers = "log([child.pid for child in psutil.Process().parent().children() if child.name() == 'java'])"
    assignment = course(tmp_path, "import psutil", f"{compilers}; {KEEPS_STATE}", "java")
    slip = upload(tmp_path, {"Box.java": JAVA["Box.java"].replace("1;", "1")})
    assert scores(assignment, slip, 2, attrgetter("repaired_score")) == [10, 10]
    [compiler] = set(logged(tmp_path)) - {"collected"}
    assert compiler.strip("[]").isdecimal()


def test_a_suite_keeps_the_seed_that_it_set_on_loading(tmp_path):
    assignment = course(tmp_path, "random.seed(7)", "log(random.random())")
    assert scores(assignment, upload(tmp_path), 2) == [10, 10]
    assert logged(tmp_path)[1:] == [str(random.Random(7).random())] * 2


def test_a_suite_that_starts_a_thread_still_has_it(tmp_path):
    top = "helper = threading.Thread(target=time.sleep, args=[600], daemon=True); helper.start()"
    assert scores(course(tmp_path, top, "assert helper.is_alive()"), upload(tmp_path), 2) == [10, 10]


def test_a_broken_suite_is_named(tmp_path):
    [error] = scores(course(tmp_path, "1 / 0"), upload(tmp_path), 1)
    assert "test_a.py, line 14: ZeroDivisionError" in str(error)


def test_a_killed_fork_is_tried_again_and_harms_nobody(tmp_path):
    body = "log('ran'); LOG.read_text().count('ran') > 2 or os.kill(os.getpid(), 9)"
    first, *others = scores(course(tmp_path, body=body), upload(tmp_path), 2)
    assert (str(first), others) == ("The worker that was grading this died (signal 9).", [10])


def test_a_suite_that_is_edited_while_it_waits_is_read_again(tmp_path):
    assignment = course(tmp_path)
    submission = identify(upload(tmp_path), assignment.course, assignment, None)

    def body():
        assert grade_submission(submission).score == 10
        course(tmp_path, "1 / 0")
        grade_submission(submission)

    with pytest.raises(RubricError, match="ZeroDivisionError"):
        keep_collected(assignment, body)


@pytest.mark.parametrize("signal", [2, 9])
@pytest.mark.parametrize("caller", ["batch", "script"])
def test_ending_the_grader_leaves_nothing_behind(tmp_path, caller, signal):
    os.mkfifo(tmp_path / "ready")
    course(tmp_path, body="work.Box(); LOG.with_name('ready').write_text('.'); time.sleep(600)")
    write(tmp_path / "class/ada", PYTHON)
    (scratch := tmp_path / "scratch").mkdir()
    arguments = {
        "batch": ["-m", "evenhand", "batch", "class", "-a", "a"],
        "script": ["-c", "import evenhand; evenhand.grade('class/ada')"],
    }
    environment = os.environ | {"TMPDIR": str(scratch)}
    command = [sys.executable, *arguments[caller]]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, process_group=0) as grader:
        (tmp_path / "ready").read_text()
        family = psutil.Process(grader.pid).children(recursive=True)
        os.killpg(grader.pid, signal) if signal == 2 else grader.kill()
    deadline = time.monotonic() + 60
    while any(map(is_running, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (list(filter(is_running, family)), list(scratch.iterdir())) == ([], [])


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
