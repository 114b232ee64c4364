"""The students' bundle holds nothing that students must not have."""

import io
import shutil
import zipfile

import pytest

from commands import ROOT, write
from evenhand.authoring.bundles.students import student_bundle, student_files, withheld_files
from evenhand.errors import RubricError
from evenhand.rubric.bundle import BUNDLE_MANIFEST
from evenhand.rubric.course import bundled_course, find_course
from student.courses import edit, write_course

LITTER = dict.fromkeys(
    [
        "rubric/echo/__pycache__/oracle.cpython-311.pyc",
        "rubric/echo/hidden/__pycache__/test_more.cpython-311.pyc",
        "rubric/echo/hidden/cases.csv",
        "rubric/echo/data/Hidden/more.txt",
        "rubric/echo/test_more.pyc",
        "rubric/echo/test_echo.py~",
        "rubric/echo/.test_more.py.swp",
        "rubric/echo/graded/result.json",
        "student_template/echo/python/__pycache__/echo.cpython-311.pyc",
        "rubric/other/test_other.py",
    ],
    "SECRET",
) | {"rubric/echo/graded/.evenhand-output": "result.json\n"}


@pytest.fixture
def course(tmp_path):
    return write_course(tmp_path / "course")


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_nothing_secret_is_in_the_bundle(course):
    write(course.folder, LITTER)
    files = members(student_bundle(course.assignment("echo")))
    assert set(files) == {
        BUNDLE_MANIFEST,
        *(f"rubric/echo/{name}" for name in ("rubric.toml", "test_echo.py", "words.py", "data/shared.txt")),
        *(f"student_template/echo/python/{name}" for name in ("echo.py", "TASK.md")),
    }
    assert b"secret" not in b"".join(files.values()).lower()


def test_data_that_a_visible_file_names_too_is_kept(course):
    edit(course.folder / "student_template/echo/python/TASK.md", "Shout.", "Shout speech.txt.")
    assert withheld_files(course.assignment("echo")) == ["rubric/echo/hidden/test_more.py", "rubric/echo/oracle.py"]


@pytest.mark.linux
@pytest.mark.parametrize("target", ["reference/echo/python/echo.py", "rubric/echo/hidden/test_more.py"])
def test_a_link_to_a_secret_is_refused(course, target):
    (course.folder / "student_template/echo/python/extra.py").symlink_to(course.folder / target)
    with pytest.raises(RubricError, match=f"is a link to {target}"):
        student_files(course.assignment("echo"))


def test_a_rubric_keeps_its_meaning_without_its_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(ROOT / "rubric/module02", tmp_path / "course/rubric/module02")
    edit(folder / "rubric.toml", 'stock = [{ check = "archive" }]', "hidden = true")
    original = find_course(tmp_path / "course").assignment("module02")
    (tmp_path / "bundle.zip").write_bytes(student_bundle(original))
    assert find_course(tmp_path / "bundle.zip").assignment("module02").rubric == original.rubric


def test_the_bundled_assignments_are_wholly_visible():
    assert [withheld_files(each) for each in bundled_course().assignments] == [[], [], []]
