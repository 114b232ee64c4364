"""What version 0.1.0 offered still works, and what it stored still opens.

The folder `0.1.0` was written by that version, from its example course, and must never be renewed. Only the HTML pages
are left out. Its submissions are model-written.
"""

import base64
import csv
import inspect
import json
import pkgutil
import shutil
from pathlib import Path

import pytest
import typer

from commands import evenhand
from evenhand import Result
from evenhand.cli import app

RELEASED = Path(__file__).with_name("0.1.0")
INTERFACE = json.loads((RELEASED / "interface.json").read_text("utf-8"))


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "stored")


def is_part_of(old, new):
    """Whether every field of `old` is in `new`, with the same value."""
    if isinstance(old, dict):
        return all(key in new and is_part_of(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_part_of, old, new))
    return old == new


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_public_names_keep_their_arguments_and_attributes():
    for name, arguments in INTERFACE["arguments"].items():
        assert list(inspect.signature(pkgutil.resolve_name(name)).parameters)[: len(arguments)] == arguments, name
    for name, attributes in INTERFACE["attributes"].items():
        module, _, last = name.rpartition(".")
        assert last in pkgutil.resolve_name(module).__all__
        if attributes:
            kind = pkgutil.resolve_name(name)
            assert set(attributes) <= {*dir(kind), *inspect.get_annotations(kind)}, name


def test_commands_keep_their_flags():
    commands = typer.main.get_command(app).commands
    for name, flags in INTERFACE["flags"].items():
        assert set(flags) <= {flag for option in commands[name].params for flag in option.opts}, name


def test_a_result_opens_whole():
    text = (RELEASED / "class/students/slip/result.json").read_text("utf-8")
    result = Result.model_validate_json(text)
    assert is_part_of(json.loads(text), json.loads(result.to_json()))
    assert (result.score, result.automatic_score) == (16.5, 16)
    assert [criterion.id for fix in result.fixes() for criterion, _ in fix.checks] == ["account.interest"]


@pytest.mark.java
def test_the_course_verifies(stored):
    done = evenhand("verify", "--runs", "1", cwd=stored / "course")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.java
def test_a_class_keeps_its_grades_and_adjustments(stored):
    done = evenhand("batch", "download", "-a", "bank", "--course", "course", "--out", "class", cwd=stored)
    assert done.returncode == 0, done.stdout + done.stderr
    assert is_part_of(rows(RELEASED / "class/grades.csv"), rows(stored / "class/grades.csv"))
    assert (stored / "class/adjustments.csv").read_bytes() == (RELEASED / "class/adjustments.csv").read_bytes()
    old, new = (json.loads((each / "class/students/slip/result.json").read_bytes()) for each in (RELEASED, stored))
    assert is_part_of({key: old[key] for key in ("schema", "digest", "score", "adjustments")}, new)


def test_a_students_folder_and_bundle_work(stored):
    shutil.copytree(stored / "download/whole", stored / "student", dirs_exist_ok=True)
    assert evenhand("check", "--out", stored / "out", cwd=stored / "student").returncode == 0
    assert json.loads((stored / "out/result.json").read_bytes())["score"] == 17  # all but the manual and hidden points
    assert evenhand("pack", cwd=stored / "student").returncode == 0

    bundle = json.loads((stored / "student/.evenhand.json").read_bytes())["bundle"]
    (stored / "bank.zip").write_bytes(base64.b64decode(bundle))
    assert evenhand("start", "bank.zip", "--language", "python", cwd=stored).returncode == 0
    assert (stored / "bank/account.py").read_bytes() == (RELEASED / "student/account.py").read_bytes()
