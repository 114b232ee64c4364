"""`files(work)`: what a check puts into its working folder, and what the student's code leaves there."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest

import evenhand
from evenhand.proxy.call import Call
from evenhand.proxy.client.files import access, file_names
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import ReadFile, WriteFile
from evenhand.result import Status
from evenhand.sandbox import Folder
from rubrics import small_rubric

DECLARED = """functions = ["int shout(String source, String target)", "void makeFolder(String name)"]
[classes.Diary]
kind = "program"
"""
TOOLS = """
import os

def shout(source, target):
    with open(source) as text, open(target, "w", newline="\\r\\n") as out:
        return out.write(text.read().upper())

def make_folder(name):
    os.mkdir(name)
"""
DIARY = """
import sys
with open("diary.txt", "a") as diary:
    print(sys.argv[1], file=diary)
print(open("diary.txt").read())
sys.exit(0)
"""
SUITE = """
def test_round_trip(work):
    folder = files(work)
    folder["notes/in.txt"] = "a\\nb\\n"
    work.shout("notes/in.txt", "out.txt")
    assert dict(folder) == {"notes/in.txt": "a\\nb\\n", "out.txt": "A\\nB\\n"}
    del folder["out.txt"]
    assert "out.txt" not in folder
    assert folder.get("out.txt") is None

def test_fresh(work):
    assert list(files(work)) == []

def test_run(work):
    files(work)["diary.txt"] = "first\\n"
    run(work.Diary, "second")
    assert run(work.Diary, "third").lines == ["first", "second", "third"]
    assert files(work)["diary.txt"] == "first\\nsecond\\nthird\\n"

def test_runs(work):
    for start in "one", "two":
        files(work)["diary.txt"] = f"{start}\\n"
        assert [shared.lines for shared in runs(work.Diary, "more", most=2)] == [[start, "more"]] * 2

def test_missing(work):
    files(work)["in.txt"] = "a"
    work.shout("in.txt", "Out.text")
    assert files(work)["out.txt"] == "A"

def test_wrong(work):
    files(work)["in.txt"] = "a"
    work.shout("in.txt", "out.txt")
    assert files(work)["out.txt"] == "a"

def test_crashed(work):
    run(work.Diary)
    files(work)["out.txt"]

def test_unfinished(work):
    run(work.Diary)
    assert files(work)["diary.txt"] == "more"

def test_in_the_way(work):
    work.makeFolder("out.txt")
    files(work)["out.txt"]
"""


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    root = tmp_path_factory.mktemp("files")
    names = [line[9:-7] for line in SUITE.splitlines() if line.startswith("def test_")]
    suite = "from evenhand.checks import *\n" + SUITE
    for name in names:
        suite = suite.replace(f"def test_{name}(", f'@criterion("{name}")\ndef test_{name}(')
    texts = {
        "rubric/a/rubric.toml": small_rubric("A", DECLARED, *((name, name, 1) for name in names)),
        "rubric/a/test_a.py": suite,
        "work/tools.py": TOOLS,
        "work/diary.py": DIARY,
    }
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    result = evenhand.grade(root / "work", "a", course=root)
    return {criterion.id: criterion.checks[0] for criterion in result.sections[0].criteria}


@pytest.mark.parametrize("name", ["round_trip", "fresh", "run", "runs"])
def test_files_last_as_long_as_their_check(checks, name):
    assert checks[name].passed, checks[name].message


def test_a_missing_file_is_the_students_failure(checks):
    assert checks["missing"].status is Status.UNMET
    assert checks["missing"].message.startswith("Your code should have left a file named out.txt, but there is none.")
    assert "Out.text" in checks["missing"].message
    assert checks["in_the_way"].message == "out.txt is not an ordinary file that can be read."


@pytest.mark.parametrize("name", ["crashed", "unfinished"])
def test_a_crash_is_the_reason_for_a_missing_or_wrong_file(checks, name):
    assert "IndexError" in checks[name].message


def test_a_reproduction_shows_the_files(checks, tmp_path):
    assert checks["wrong"].message == "out.txt does not hold the right text."
    (tmp_path / "tools.py").write_text(TOOLS)
    done = subprocess.run(
        [sys.executable, "-c", checks["wrong"].reproduction], cwd=tmp_path, capture_output=True, check=True
    )
    assert done.stdout.strip() == b"A"


@pytest.mark.linux
@pytest.mark.parametrize("kind", ["link", "linked folder", "pipe"])
def test_no_link_is_followed_and_no_pipe_opened(kind, tmp_path):
    (tmp_path / "out.txt").write_text("secret")
    name = "sub/out.txt" if kind == "linked folder" else "out.txt"
    with Folder() as folder:
        if kind == "pipe":
            os.mkfifo(folder.working / name)
        elif kind == "link":
            (folder.working / name).symlink_to(tmp_path / name)
        else:
            (folder.working / "sub").symlink_to(tmp_path)
        assert file_names(folder) == []
        with pytest.raises(Fault, match="not an ordinary file"):
            access(Call(ReadFile(name=name), name), folder)
        with suppress(Fault):
            access(Call(WriteFile(name=name, text="new"), name), folder)
    assert (tmp_path / "out.txt").read_text() == "secret"
