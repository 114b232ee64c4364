"""The parallel runner, with real workers that really die."""

import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import attrgetter

import psutil
import pytest

from commands import ROOT
from evenhand.errors import GraderError, InputError
from evenhand.grading import pool
from evenhand.grading.runner import Task, grade_all
from evenhand.intake import Upload, read_upload
from evenhand.rubric.course import Assignment

SLEUTH = Assignment(ROOT / "rubric" / "sleuth")
WORK = read_upload(ROOT / "reference" / "sleuth" / "python", [".py"])
FULL = SLEUTH.rubric.points
score = attrgetter("score")


@pytest.fixture(autouse=True)
def _workers_can_import_this_module(monkeypatch):
    # Where another test has left a thread, workers are spawned rather than forked.
    monkeypatch.syspath_prepend(ROOT)


def die(result):
    os.kill(os.getpid(), signal.SIGKILL)


def die_once(flag, result):
    if not flag.exists():
        flag.touch()
        die(result)
    return result.score


def hang(result):
    threading.Event().wait()


def test_each_task_gets_its_product_or_its_reason():
    tasks = [Task("good", WORK, score), Task("empty", Upload("empty", ()), score), Task("bug", WORK, attrgetter("x"))]
    outcomes = dict(grade_all(tasks, SLEUTH, 2))
    assert outcomes["good"] == FULL
    assert isinstance(outcomes["empty"], InputError)
    assert "nothing to grade in empty" in str(outcomes["empty"])
    assert isinstance(outcomes["bug"], GraderError)
    assert "AttributeError" in str(outcomes["bug"])


@pytest.mark.linux
def test_a_dead_worker_harms_no_other_task_and_its_own_gets_a_second_try(tmp_path):
    finishes = {"always": die, "once": partial(die_once, tmp_path / "died"), "bystander": score}
    outcomes = dict(grade_all([Task(key, WORK, finish) for key, finish in finishes.items()], SLEUTH, 2))
    assert str(outcomes.pop("always")) == "The worker that was grading this died (signal 9)."
    assert outcomes == {"once": FULL, "bystander": FULL}


@pytest.mark.linux
def test_a_task_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(pool, "_LONGEST_SECONDS", 0.2)
    monkeypatch.setattr(threading, "active_count", lambda: 1)  # only a fork sees the shorter limit
    [(_, outcome)] = grade_all([Task("stuck", WORK, hang)], SLEUTH, 1)
    assert isinstance(outcome, GraderError)


def test_tasks_are_read_lazily_and_leaving_early_ends_the_workers():
    def workers():
        return {each for each in psutil.Process().children() if "resource_tracker" not in " ".join(each.cmdline())}

    before = workers()
    tasks = (Task(str(number), Upload("empty", ()), score) for number in range(100))
    outcomes = grade_all(tasks, SLEUTH, 2)
    next(outcomes)
    assert len(workers() - before) == 2
    outcomes.close()
    assert workers() <= before
    assert int(next(tasks).key) <= 4


def test_an_executor_is_sent_the_rubric_and_needs_no_shared_disk(tmp_path):
    folder = shutil.copytree(SLEUTH.folder, tmp_path / "rubric" / "sleuth")
    with ThreadPoolExecutor(2) as executor:
        outcomes = grade_all([Task(key, WORK, score) for key in "ab"], Assignment(folder), 2, executor)
        shutil.rmtree(folder)
        assert dict(outcomes) == {"a": FULL, "b": FULL}


def test_an_executor_that_has_gone_gives_a_fault_for_each_task():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    outcomes = dict(grade_all([Task(key, WORK, score) for key in "abc"], SLEUTH, 1, executor))
    assert [isinstance(outcome, GraderError) for outcome in outcomes.values()] == [True] * 3
