"""Worker processes. Each case has a process of its own, since a thread would forbid the fork."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.linux

PRELUDE = """
import os, signal
from evenhand.errors import InputError
from evenhand.grading import pool

HOME = os.getpid()
pool.usable_cores = lambda: {cores}

def job():
    where = "here" if os.getpid() == HOME else "worker"
    {body}
    return where

try:
    print(pool.side_by_side(job, lambda: print("chore")))
except Exception as error:
    print(repr(error))
"""


@pytest.mark.parametrize(
    ("cores", "body", "said"),
    [
        (2, "pass", ["chore", "worker"]),
        (1, "pass", ["here"]),
        (2, "raise InputError(where)", ["chore", "InputError('worker')"]),
        (2, "raise KeyError(where)", ["chore", "KeyError('here')"]),
        (2, "where == 'worker' and os.kill(os.getpid(), signal.SIGKILL)", ["chore", "here"]),
    ],
)
def test_the_job_is_done_here_if_the_worker_cannot_do_it(cores, body, said):
    script = PRELUDE.format(cores=cores, body=body)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == said


LEAVES_CYCLES = """
import gc, weakref
from evenhand.grading.pool import imap_unordered

gc.set_threshold(100_000)
alive = weakref.WeakSet()

class Session:
    pass

def work(_):
    global latest  # as pytest holds on to one session until the next
    latest = Session()
    latest.itself = latest
    alive.add(latest)
    return len(alive)

print(max(count for _, count in imap_unordered(work, iter(range(1, 301)), jobs=1)))
"""


def test_a_worker_frees_what_outlived_its_task():
    done = subprocess.run([sys.executable, "-c", LEAVES_CYCLES], capture_output=True, text=True, check=True)
    assert int(done.stdout) <= 25
