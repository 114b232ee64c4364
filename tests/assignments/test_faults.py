"""A fault costs points where it shows, and its reproduction really shows it."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import evenhand
from commands import copy_reference, lost
from evenhand.result import Status

FAULTS = tomllib.loads(Path(__file__).with_name("faults.toml").read_text("utf-8"))["fault"]


def paste(reproduction, language, folder):
    """What a reproduction prints when it is pasted beside the student's files."""
    if language == "python":
        (folder / "pasted.py").write_text(reproduction, "utf-8")
        command = [sys.executable, "-B", "-X", "utf8", "pasted.py"]
    else:
        package = "package m02;" if (folder / "m02").is_dir() else ""
        source = f"{package} class Pasted {{ public static void main(String[] args) {{\n{reproduction}\n}} }}"
        (folder / "Pasted.java").write_text(source, "utf-8")
        sources = [str(path) for path in folder.rglob("*.java")]
        subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", folder, *sources], check=True)
        command = ["java", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "m02.Pasted" if package else "Pasted"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(fault, id=fault["id"], marks=pytest.mark.java if "-java-" in fault["id"] else ())
        for fault in FAULTS
    ],
)
def test_fault(tmp_path, fault):
    assignment, language, _ = fault["id"].split("-", 2)
    folder = copy_reference(assignment, language, tmp_path / "work", fault["edits"])
    result = evenhand.grade(folder, assignment)
    assert lost(result) - {"jar.sources"} == set(fault["loses"])
    checks = [check for _, check in result.failures()]
    assert fault.get("hint", "") in " ".join(check.hint or "" for check in checks)

    wrong = [check for check in checks if check.status is Status.WRONG_ANSWER]
    assert all(None not in (check.expected, check.actual) for check in wrong)
    # Chance cannot be shown again, and a circular list cannot be printed.
    assert all(
        check.reproduction or check.id.startswith("deck.shuffle") or "circle" in check.message for check in wrong
    )
    wrong = [check for check in wrong if check.reproduction]
    if shown := next(
        (check for check in wrong if not re.match(r"main\.|deck\.(constructor|shuffle|deal|to_)", check.id)), None
    ):
        assert paste(shown.reproduction, language, folder).splitlines()[-1] == shown.actual


def test_a_cause_comes_before_its_larger_effects(tmp_path):
    edit = ("deck.py", "        self._size -= 1\n", "")
    result = evenhand.grade(copy_reference("gofish", "python", tmp_path / "work", [edit]))
    first, *others = result.fixes()
    criterion, check = first.checks[0]
    assert criterion.id == "deck.remove"
    assert "def remove" in (tmp_path / "work" / check.file).read_text("utf-8").splitlines()[check.line - 1]
    assert max(fix.points for fix in others) > first.points
