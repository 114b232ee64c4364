"""The students' bundle, and the wheel, hold nothing that students must not have."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from commands import ROOT, write
from evenhand.authoring.bundles.students import student_bundle, student_files, withheld_files
from evenhand.errors import InputError, RubricError
from evenhand.grading.archive import zipped
from evenhand.rubric.bundle import BUNDLE_MANIFEST
from evenhand.rubric.course import bundled_course, find_course
from evenhand.student.record import RECORD_FILE
from student.courses import FILES, edit, write_work

pytestmark = pytest.mark.usefixtures("own_cache")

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


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def bundle(course, tmp_path):
    path = tmp_path / "echo-students.zip"
    path.write_bytes(student_bundle(course.assignment("echo")))
    return path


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


def test_a_rubric_keeps_its_meaning_without_its_secrets(tmp_path):
    folder = shutil.copytree(ROOT / "rubric/module02", tmp_path / "course/rubric/module02")
    edit(folder / "rubric.toml", 'stock = [{ check = "archive" }]', "hidden = true")
    original = find_course(tmp_path / "course").assignment("module02")
    (tmp_path / "bundle.zip").write_bytes(student_bundle(original))
    assert find_course(tmp_path / "bundle.zip").assignment("module02").rubric == original.rubric


def test_the_bundled_assignments_are_wholly_visible():
    assert [withheld_files(each) for each in bundled_course().assignments] == [[], [], []]


def test_nothing_secret_is_in_the_wheel(tmp_path):
    for name in ("pyproject.toml", "README.md", "LICENSE", "graders/evenhand/__init__.py"):
        write(tmp_path, {name: (ROOT / name).read_text("utf-8")})
    write(tmp_path, FILES)
    [wheel] = WheelBuilder(str(tmp_path)).build(directory=str(tmp_path / "dist"), versions=["standard"])
    names = list(members(Path(wheel).read_bytes()))
    assert "evenhand/course/rubric/echo/test_echo.py" in names
    assert not [name for name in names if "hidden" in name or "reference" in name]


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
    assert set(members((work / "echo.zip").read_bytes())) == {"echo.py", "main.py"}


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


def test_a_changed_copy_in_the_cache_is_restored(bundle):
    suite = find_course(bundle).folder / "rubric/echo/test_echo.py"
    suite.write_text("")
    assert find_course(bundle).assignments
    assert suite.read_text("utf-8") == FILES["rubric/echo/test_echo.py"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "not a bundle"),
        (b"<html>Please sign in</html>", "not a bundle"),
        (zipped({"Card.java": b""}), "not a bundle"),
        (zipped({BUNDLE_MANIFEST: b'{"schema": 1}', "../outside.py": b""}), "damaged"),
        (zipped({BUNDLE_MANIFEST: b'{"schema": 2}'}), "newer Evenhand"),
    ],
    ids=["empty", "page", "other zip", "path outside", "newer"],
)
def test_a_bad_bundle_is_refused_whole(tmp_path, own_cache, content, said):
    (tmp_path / "bad.zip").write_bytes(content)
    with pytest.raises(InputError, match=said):
        find_course(tmp_path / "bad.zip")
    assert not list(own_cache.rglob("*.*"))
