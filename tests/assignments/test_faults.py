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

SUBMISSIONS = [
    pytest.param(
        entry["assignment"],
        entry["language"],
        entry["fault"],
        id="-".join([entry["assignment"], entry["language"], entry["fault"][0]["id"]]),
        marks=pytest.mark.java if entry["language"] == "java" else (),
    )
    for entry in tomllib.loads(Path(__file__).with_name("faults.toml").read_text("utf-8"))["submission"]
]
# What these checks call the actual value is not the last thing that their reproductions print.
SUMMARISED = re.compile(r"main\.|deck\.(constructor|shuffle|deal|to_)")


def paste(reproductions, language, folder):
    """What each reproduction prints when it is pasted beside the student's files."""
    if language == "python":
        (folder / "pasted.py").write_text("".join(f"{code}\nprint(end='\\f')\n" for code in reproductions), "utf-8")
        command = [sys.executable, "-B", "-X", "utf8", "pasted.py"]
    else:
        package = "package m02;" if (folder / "m02").is_dir() else ""
        body = "".join(f'{{\n{code}\n}} System.out.print("\\f");' for code in reproductions)
        source = f"{package} class Pasted {{ public static void main(String[] args) {{ {body} }} }}"
        (folder / "Pasted.java").write_text(source, "utf-8")
        sources = [str(path) for path in folder.rglob("*.java")]
        subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", folder, *sources], check=True)
        command = ["java", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "m02.Pasted" if package else "Pasted"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return done.stdout.split("\f")[:-1]


@pytest.mark.parametrize(("assignment", "language", "faults"), SUBMISSIONS)
def test_faults(tmp_path, assignment, language, faults):
    edits = [edit for fault in faults for edit in fault["edits"]]
    folder = copy_reference(assignment, language, tmp_path / "work", edits)
    result = evenhand.grade(folder, assignment)
    assert sorted(lost(result) - {"jar.sources"}) == sorted(name for fault in faults for name in fault["loses"])

    shown = []
    for fault in faults:
        checks = [check for criterion, check in result.failures() if criterion.id in fault["loses"]]
        assert fault.get("hint", "") in " ".join(check.hint or "" for check in checks), fault["id"]
        wrong = [check for check in checks if check.status is Status.WRONG_ANSWER]
        for check in wrong:
            assert None not in (check.expected, check.actual)
            # Chance cannot be shown again, a constant needs no call, and a circular list cannot be printed.
            is_excused = check.id.startswith(("deck.shuffle", "card.constants")) or "circle" in check.message
            assert check.reproduction or is_excused, check.id
        shown += [check for check in wrong if check.reproduction and not SUMMARISED.match(check.id)][:1]

    printed = paste([check.reproduction for check in shown], language, folder) if shown else []
    for check, text in zip(shown, printed, strict=True):
        assert f"\n{text}".endswith(f"\n{check.actual}\n"), check.reproduction


def test_a_cause_comes_before_its_larger_effects(tmp_path):
    edit = ("deck.py", "        self._size -= 1\n", "")
    result = evenhand.grade(copy_reference("gofish", "python", tmp_path / "work", [edit]))
    first, *others = result.fixes()
    criterion, check = first.checks[0]
    assert criterion.id == "deck.remove"
    assert "def remove" in (tmp_path / "work" / check.file).read_text("utf-8").splitlines()[check.line - 1]
    assert max(fix.points for fix in others) > first.points
