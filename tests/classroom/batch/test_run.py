"""Whole runs, with real workers."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from classroom.classes import JAVA, RIGHT, RUBRIC, WRONG, zipped
from commands import write
from evenhand.classroom.batch import incremental
from evenhand.errors import InputError, RubricError
from evenhand.languages.java import language as java


@pytest.mark.java
def test_from_a_moodle_download_to_its_worksheet(desk):
    files = {
        "=Ada #1_7_assignsubmission_file/counter.py": RIGHT,
        "Bo_8_assignsubmission_file_/work.zip": zipped({"Counter.java": JAVA}),
        "Cy_9_assignsubmission_file_essay.pdf": "",
    }
    worksheet = "Identifier,Full name,Grade,Maximum grade\nParticipant 8,Bo,{},100.00\nParticipant 9,Cy,,100.00\n"
    write(desk.home, {"class": zipped(files), "sheet.csv": worksheet.format("")})
    (scratch := desk.home / "tmp").mkdir()
    flags = "--gradebook", "sheet.csv", "--hand-back", "--json", "--junit", "junit.xml", "--jobs", "2"
    done = desk.command(*flags, env={"TMPDIR": str(scratch)})
    assert done.returncode == 0, done.stderr
    assert [path.name for path in scratch.iterdir() if "cache" not in path.name] == []
    assert [student["score"] for student in json.loads(done.stdout)["students"]] == [10, 6, None]
    assert "Submitted, but not found in the gradebook:\n  =Ada #1 (7)" in done.stderr
    assert [list(row.values())[:7] for row in desk.grades().values()] == [
        ["'=Ada #1", "7", "graded", "10", "10", "4", "6"],
        ["Bo", "8", "graded", "6", "10", "0", "6"],
        ["Cy", "9", "ungradable", "", "10", "", ""],
    ]
    assert "essay.pdf" in desk.grades()["Cy"]["reason"]
    assert (desk.out / "gradebook.csv").read_text() == worksheet.format("60")
    assert (desk.home / "junit.xml").read_text("utf-8").count("<testsuite ") == 3
    with zipfile.ZipFile(desk.out / "reports.zip") as reports:
        assert reports.namelist() == [
            "=Ada #1_7_assignsubmission_file/report.html",
            "Bo_8_assignsubmission_file_/report.html",
            "Cy_9_assignsubmission_file_/report.html",
        ]
        assert [b"Ada #1" in reports.read(name) for name in reports.namelist()] == [True, False, False]


def test_a_rerun_grades_only_what_changed(desk, monkeypatch):
    monkeypatch.setattr(incremental, "engine_digest", lambda: "one")
    desk.hand_in(ada=RIGHT, bo=WRONG)
    write(desk.submissions, {"ada/start.txt": "1"})
    desk.run()
    assert desk.graded() == ["ada", "bo"]
    report, written = desk.report("ada"), (desk.out / "students/bo/result.json").stat().st_mtime_ns
    (desk.out / "students/ada/report.html").unlink()
    desk.run()
    assert (desk.graded(), desk.report("ada")) == ([], report)
    assert (desk.out / "students/bo/result.json").stat().st_mtime_ns == written

    desk.hand_in(bo=RIGHT)
    assert (desk.run()["bo"].score, desk.graded()) == (10, ["bo"])
    (desk.submissions / "bo").rename(desk.home / "bo")
    changes = (
        lambda: write(desk.out, {".evenhand-class/students/ada.json": "{"}),
        lambda: write(desk.suite, {"rubric.toml": RUBRIC.replace("A counter", "Counting")}),
        lambda: write(desk.suite, {"conftest.py": ""}),
        lambda: write(desk.submissions, {"ada/start.txt": "2"}),
        lambda: monkeypatch.setattr(incremental, "engine_digest", lambda: "two"),
    )
    for change in changes:
        change()
        desk.run()
        assert desk.graded() == ["ada"]
    assert [path.name for path in (desk.out / "students").iterdir()] == ["ada"]


@pytest.mark.java
def test_another_jdk_regrades_java_alone_and_none_at_all_loses_nothing(desk, monkeypatch):
    write(desk.submissions, {"ada/counter.py": RIGHT, "bo/Counter.java": JAVA})
    desk.run()
    assert desk.graded() == ["ada", "bo"]
    desk.adjust("bo,,,,1,Neat")
    with monkeypatch.context() as without:
        without.setenv("PATH", "")
        without.setenv("JAVA_HOME", "")
        assert (desk.run()["bo"].score, desk.graded()) == (7, [])
    desk.run()
    assert desk.graded() == []
    newer = replace(java.find_jdk(), version="99")
    monkeypatch.setattr(java, "find_jdk", lambda: newer)
    for regraded in ["bo"], []:
        assert (desk.run()["bo"].score, desk.graded()) == (7, regraded)


def test_the_engine_s_digest_follows_its_code(tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.__file__", str(write(tmp_path, {"jvm/Agent.java": "a"}) / "__init__.py"))
    before = incremental.engine_digest()
    write(tmp_path, {"__pycache__/x.pyc": "", "course/rubric/x.py": ""})
    assert incremental.engine_digest() == before
    write(tmp_path, {"jvm/Agent.java": "b"})
    assert incremental.engine_digest() != before


@pytest.mark.linux
def test_a_fault_of_ours_is_no_zero_harms_nobody_else_and_is_not_kept(desk):
    desk.hand_in(ada=RIGHT, bo=RIGHT, cy=WRONG)
    write(desk.home, {"ada.bug": "", "bo.kill": ""})
    done = desk.command("--hand-back")
    assert done.returncode == 3
    assert "a bug in the check" in done.stdout
    assert [(row["status"], row["score"]) for row in desk.grades().values()] == [("grader_fault", "")] * 2 + [
        ("graded", "4")
    ]
    assert zipfile.ZipFile(desk.out / "reports.zip").namelist() == ["cy.html"]
    for name in ("ada.bug", "bo.kill", "graded.log"):
        (desk.home / name).unlink()
    done = desk.command("--fail-under", "5")
    assert (done.returncode, desk.graded()) == (1, ["ada", "bo"])
    assert "not brought up to date:\n  reports.zip" in done.stdout


def test_a_student_with_no_score_is_under_any_threshold(desk):
    write(desk.submissions, {"bo_LATE_2_9_essay.pdf": ""})
    assert [desk.command(*flags).returncode for flags in ([], ["--fail-under", "0"])] == [0, 1]
    assert desk.grades()["bo"]["late"] == "late"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.linux
@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_a_stopped_run_leaves_no_process_and_carries_on(desk, how):
    desk.hand_in(ada=RIGHT, bo=WRONG)
    write(desk.home, {"bo.wait": "", "graded.log": ""})
    command = [sys.executable, "-m", "evenhand", "batch", "class", "-a", "counter", "--out", "out", "--jobs", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=desk.home, start_new_session=True, **pipes) as run:
        try:
            assert any(line == "[1/2] ada: 10\n" for line in run.stdout)
            wait_until(lambda: "bo" in (desk.home / "graded.log").read_text())
            with pytest.raises(InputError, match="Another run"):
                desk.run()
            family = psutil.Process(run.pid).children(recursive=True)
            os.killpg(run.pid, signal.SIGINT) if how == "Ctrl-C" else run.kill()
            said = run.stdout.read()
        finally:
            (desk.home / "bo.wait").unlink()
    if how == "Ctrl-C":
        assert (run.returncode, said) == (130, "Stopped. What was graded is kept, and the same command carries on.\n")
    wait_until(lambda: not any(map(is_alive, family)))
    desk.graded()
    assert ([mark.score for mark in desk.run().values()], desk.graded()) == ([10, 4], ["bo"])


def test_whatever_is_unusable_is_refused_before_anybody_is_graded(desk):
    desk.hand_in(ada=RIGHT, bo=RIGHT)
    write(desk.home, {"bad.csv": "student,set\nnobody,1", "theirs/grades.csv": "mine"})
    refusals = {
        "no student 'nobody'": {"adjustments": [desk.home / "bad.csv"]},
        "not a gradebook": {"gradebook": desk.home / "bad.csv"},
        "Give --gradebook too": {"column": "Lab"},
        "not 'cobol'": {"language": "cobol"},
        "not written by Evenhand": {"out": desk.home / "theirs"},
        "is a file": {"out": desk.home / "bad.csv"},
    }
    for cause, options in refusals.items():
        with pytest.raises(InputError, match=cause):
            desk.run(**options)
    write(desk.suite, {"test_broken.py": "import nothing_at_all"})
    with pytest.raises(RubricError):
        desk.run()
    assert (desk.graded(), desk.out.exists()) == ([], False)


def test_missing_protections_are_said_once_or_refused(desk):
    desk.hand_in(ada=RIGHT, bo=RIGHT)
    portable = {"EVENHAND_SANDBOX": "portable"}
    assert desk.command("--require-sandbox", env=portable).returncode == 3
    assert desk.graded() == []
    done = desk.command(env=portable)
    assert (done.returncode, (done.stdout + done.stderr).count("protections")) == (0, 1)
