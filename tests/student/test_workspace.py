"""A student who has a bundle, and not the course."""

import json
import shutil
import zipfile

import pytest

from evenhand.authoring.bundles.students import student_bundle
from evenhand.student.record import RECORD_FILE
from student.courses import write_work

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def bundle(course, tmp_path):
    path = tmp_path / "echo-students.zip"
    path.write_bytes(student_bundle(course.assignment("echo")))
    return path


def test_a_student_needs_the_bundle_only_to_start(run, bundle, course, own_cache, tmp_path):
    assert run("start", bundle, "--language", "python", cwd=tmp_path).code == 0
    bundle.unlink()
    for folder in (course.folder, own_cache):
        shutil.rmtree(folder)
    work = (tmp_path / "echo").rename(tmp_path / "moved")
    untouched = run("check", cwd=work)
    assert "[ ] Echo  Shouting" in untouched.out
    assert untouched.code == 1
    done = run("check", cwd=write_work(work))
    assert "Score 4 / 20" in done.out
    assert "covers the visible checks only: 16 points not checked here" in done.out
    assert done.code == 0
    assert "hidden, so only your instructor" in run("check", "--only", "echo.main", cwd=work).err
    assert "Score 4 / 20" in run("pack", cwd=work).out
    assert set(zipfile.ZipFile(work / "echo.zip").namelist()) == {"echo.py", "main.py"}


@pytest.mark.parametrize("words", [["check", "--course"], ["check"], ["grade", ".", "--course"]])
def test_a_bundle_serves_as_the_course(run, bundle, tmp_path, words):
    assert "Score 4 / 20" in run(*words, bundle, cwd=write_work(tmp_path / "work")).out


def test_naming_a_submission_does_not_run_the_checks_that_it_brings(run, course, own_cache, tmp_path):
    run("start", "echo", "theirs", "-l", "python", "--course", course.folder, cwd=tmp_path)
    assert json.loads((tmp_path / "theirs" / RECORD_FILE).read_text())["schema"] == 1
    shutil.rmtree(own_cache, ignore_errors=True)
    done = run("check", "theirs", cwd=tmp_path)
    assert (done.code, "use `evenhand grade`" in done.err) == (2, True)
    assert not (own_cache / "courses").exists()


def test_ones_own_folder_can_be_named_from_outside(run, course, tmp_path):
    run("start", "echo", "mine", "-l", "python", "--course", course.folder, cwd=tmp_path)
    assert "Score 0 / 20" in run("check", "mine", cwd=tmp_path).out


def test_list_and_doctor_go_by_what_the_folder_was_started_from(run, bundle, tmp_path):
    run("start", bundle, "-l", "python", cwd=tmp_path)
    below = tmp_path / "echo/notes"
    below.mkdir()
    assert run("list", cwd=below).out == "echo  20 points  java, python  Echo “chamber”\n"
    said = run("doctor", cwd=below).out.partition("Protections")[0]
    assert "Python" in said and "Java" not in said
