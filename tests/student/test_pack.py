import subprocess
import zipfile

import pytest

from commands import copy_reference, write
from student.courses import edit, snapshot, write_work


def names(path):
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


@pytest.fixture
def work(run, course, own_cache, tmp_path):
    run("start", "echo", "work", "-l", "python", "--course", course.folder, cwd=tmp_path)
    return write_work(tmp_path / "work")


@pytest.mark.java
def test_module02_in_java_is_a_real_jar_that_earns_its_point(run, tmp_path):
    work = copy_reference("module02", "java", tmp_path / "work")
    done = run("pack", cwd=work)
    assert "Module02Test.jar (java)\nScore 50 / 50" in done.out
    listed = subprocess.run(["jar", "tf", work / "Module02Test.jar"], capture_output=True, text=True, check=True)
    sources = sorted(f"m02/{path.name}" for path in work.glob("m02/*.java"))
    assert listed.stdout.split() == ["META-INF/MANIFEST.MF", *sources]


def test_packing_inside_the_package_keeps_its_folder(run, tmp_path):
    package = copy_reference("module02", "python", tmp_path / "work") / "m02"
    said = run("pack", cwd=package).out
    assert "Score 50 / 50" in said
    assert all(name in said for name in names(package / "Module02Test.zip"))
    assert "m02/card.py" in names(package / "Module02Test.zip")


def test_only_the_work_and_its_data_go_in(run, work, tmp_path):
    litter = [".env", ".venv/lib/tool.py", ".tool/helper.py", "__pycache__/echo.pyc", "Old.java"]
    write(work, dict.fromkeys([*litter, "build/echo.py", "build/names.csv", "README.md"], ""))
    write(work, {"data/names.csv": "Ada", "build/names.csv": "stale", ".env": "secret"})
    run("start", "gofish", "next", "-l", "python", cwd=work)
    assert run("pack", "--out", tmp_path / "desk", cwd=work).code == 0
    assert names(tmp_path / "desk/echo.zip") == ["echo.py", "main.py", "data/names.csv", "README.md"]


def test_a_stale_archive_confuses_nothing(run, work):
    run("pack", cwd=work)
    assert "echo.zip is up to date" in run("check", cwd=work).out
    edit(work / "echo.py", '"!"', '"?"')
    done = run("check", cwd=work)
    assert "Score 0 / 20" in done.out
    assert "Run `evenhand pack` again" in done.out
    assert "Note" not in done.out
    assert "Score 4 / 20" in run("check", "echo.zip", cwd=work).out
    again = run("pack", cwd=work)
    assert (again.code, "echo.zip (python)\nScore 0 / 20" in again.out) == (0, True)


@pytest.mark.parametrize("was_ours", [False, True])
def test_an_archive_that_the_student_made_or_added_to_is_left_alone(run, work, was_ours):
    if was_ours:
        run("pack", cwd=work)
    with zipfile.ZipFile(work / "echo.zip", "a") as archive:
        archive.writestr("essay.txt", "my only copy")
    before = snapshot(work)
    done = run("pack", cwd=work)
    assert (done.code, "left alone" in done.err) == (2, True)
    assert run("pack", "--out", "echo.py", cwd=work).code == 2
    assert snapshot(work) == before
