import subprocess
import zipfile

import pytest

import evenhand
from commands import copy_reference, write
from student.courses import edit, snapshot


def names(path):
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


@pytest.fixture
def sleuth(run, tmp_path):
    work = copy_reference("sleuth", "python", tmp_path / "work")
    run("start", "sleuth", work, "-l", "python", cwd=tmp_path)
    return work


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


def test_only_the_work_goes_in(run, sleuth, tmp_path):
    litter = [".env", ".venv/lib/tool.py", ".tool/helper.py", "__pycache__/card.pyc", "build/card.py", "Old.java"]
    write(sleuth, dict.fromkeys([*litter, "README.md"], ""))
    run("start", "gofish", "next", "-l", "python", cwd=sleuth)
    assert run("pack", "--out", tmp_path / "desk", cwd=sleuth).code == 0
    assert names(tmp_path / "desk/sleuth.zip") == ["card.py", "player.py", "runner.py", "README.md"]


def test_a_stale_archive_confuses_nothing(run, sleuth):
    run("pack", cwd=sleuth)
    assert "sleuth.zip is up to date" in run("check", cwd=sleuth).out
    (sleuth / "player.py").unlink()
    edit(sleuth / "card.py", "class Card", "\nclass Card")
    done = run("check", cwd=sleuth)
    assert "Score 40 / 100" in done.out
    assert "Run `evenhand pack` again" in done.out
    assert "Note" not in done.out
    assert "Score 100 / 100" in run("check", "sleuth.zip", cwd=sleuth).out
    assert run("pack", cwd=sleuth).code == 0
    assert evenhand.grade(sleuth / "sleuth.zip", "sleuth").score == 40


@pytest.mark.parametrize("was_ours", [False, True])
def test_an_archive_that_the_student_made_or_added_to_is_left_alone(run, sleuth, was_ours):
    if was_ours:
        run("pack", cwd=sleuth)
    with zipfile.ZipFile(sleuth / "sleuth.zip", "a") as archive:
        archive.writestr("essay.txt", "my only copy")
    before = snapshot(sleuth)
    done = run("pack", cwd=sleuth)
    assert (done.code, "left alone" in done.err) == (2, True)
    assert run("pack", "--out", "card.py", cwd=sleuth).code == 2
    assert snapshot(sleuth) == before
