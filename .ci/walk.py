"""Goes through the student's guide, `grade` and `batch` with the installed command, on any system.

Usage: python .ci/walk.py [LANGUAGE...]
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import psutil

REFERENCES = Path(__file__).resolve().parents[1] / "reference"
EVENHAND = str(Path(sysconfig.get_path("scripts"), "evenhand"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}

RUBRIC = """schema = 1
title = "Diary"
points = 2
classes.Diary = { kind = "program" }

[[section]]
id = "diary"
title = "Diary"
points = 2
criterion = [{ id = "entry", title = "An entry", points = 2, checks = { first = 1, second = 1 } }]
"""
SUITE = '''from evenhand.checks import criterion, run

@criterion("entry")
def test_first(work):
    """What is typed is added to the diary."""
    assert run(work.Diary, typed="rain\\n").lines == ["sun rain"]

@criterion("entry")
def test_second(work):
    """Each check starts with the diary as it was given."""
    assert run(work.Diary, typed="snow\\n").lines == ["sun snow"]
'''
DIARIES = {
    "python": (
        "diary.py",
        """def main():
    with open("diary.txt", "a") as diary:
        diary.write(open(0).read())
    print(open("diary.txt").read(), end="")

if __name__ == "__main__":
    main()
""",
    ),
    "java": (
        "Diary.java",
        """import java.io.*;
import java.nio.file.*;

public class Diary {
    public static void main(String[] args) throws IOException {
        Path diary = Path.of("diary.txt");
        Files.write(diary, new BufferedInputStream(System.in).readAllBytes(), StandardOpenOption.APPEND);
        System.out.print(Files.readString(diary));
    }
}
""",
    ),
}


def evenhand(*arguments: str, cwd: Path, status: int = 0) -> str:
    print("evenhand", *arguments, flush=True)
    done = subprocess.run([EVENHAND, *arguments], cwd=cwd, env=ENVIRONMENT, input=b"", capture_output=True)
    assert done.returncode == status, (done.returncode, done.stdout, done.stderr)
    return done.stdout.decode("utf-8", "replace")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def score(folder: Path) -> float:
    return json.loads((folder / "result.json").read_bytes())["score"]


def as_a_student(top: Path, language: str) -> None:
    assert "sleuth" in evenhand("list", cwd=top)
    evenhand("start", "sleuth", "--language", language, cwd=top)
    work = top / "sleuth"
    assert "To do" in evenhand("check", cwd=work, status=1)
    print("evenhand check --watch", flush=True)
    command = [EVENHAND, "check", "--watch", "--only", "card.getters"]
    with psutil.Popen(command, cwd=work, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as watcher:
        try:
            assert any(b"atching" in line for line in watcher.stdout)
            for solved in (REFERENCES / "sleuth" / language).glob("*.*"):
                shutil.copyfile(solved, work / solved.name)
            assert any(b"Gained" in line for line in watcher.stdout)
        finally:
            watcher.kill()
    assert "100 / 100" in evenhand("pack", cwd=work)


def as_an_instructor(top: Path, language: str) -> None:
    write(top / "rubric/diary/rubric.toml", RUBRIC)
    write(top / "rubric/diary/test_diary.py", SUITE)
    write(top / "rubric/diary/data/diary.txt", "sun ")
    name, source = DIARIES[language]
    write(top / "class/Zoë" / name, source)
    write(top / "class/Ben" / name, source.replace("diary.txt", "other.txt"))
    evenhand("grade", "class/Zoë", "-a", "diary", "--out", "one", cwd=top)
    assert score(top / "one") == 2
    for _ in range(2):  # the second run finds the results of the first
        students = json.loads(evenhand("batch", "class", "-a", "diary", "--out", "all", "--json", cwd=top))["students"]
        assert [student["result"]["score"] for student in students] == [0, 2]


if __name__ == "__main__":
    for language in sys.argv[1:] or DIARIES:
        for walk in (as_an_instructor, as_a_student):
            with tempfile.TemporaryDirectory(prefix="a walk ", ignore_cleanup_errors=True) as folder:
                walk(Path(folder), language)
    print("All is well.")
