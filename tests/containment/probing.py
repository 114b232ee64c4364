"""A course made to order, whose every check calls one method of the Probe in `submissions/`."""

import shutil
from pathlib import Path

from commands import evenhand
from evenhand.result import Result

SUBMISSIONS = Path(__file__).with_name("submissions")
METHODS = """behave read write delete connect start signal variable spin sleep hoard threads shout ramble quit halt
crash recurse stammer complain scribble forge patch"""
RUBRIC = """
schema = 1
title = "Probe"
points = {points}
limits = {{ {limits} }}
{classes}
[[section]]
id = "all"
title = "All"
points = {points}
"""
PROBE = [*(f"String {name}(String target)" for name in METHODS.split()), "Object odd(String target)"]


def call(method, target=""):
    """A check that passes if the method says "ok"."""
    return f"assert work.Probe('').{method}({str(target)!a}) == 'ok'"


def make_course(folder, checks, limits="", classes=None):
    """`checks` gives the body of each check, by its name."""
    classes = classes or f"classes.Probe.members = {['Probe(String how)', 'String toString()', *PROBE]}"
    rubric = RUBRIC.format(points=len(checks), limits=limits, classes=classes)
    suite = "from evenhand.checks import *\n"
    for name, body in checks.items():
        rubric += f'[[section.criterion]]\nid = "{name}"\ntitle = "{name}"\npoints = 1\n'
        suite += f'@criterion("{name}")\ndef test_{name}(work):\n    """{name}"""\n    {body}\n'
    assignment = folder / "rubric" / "probe"
    assignment.mkdir(parents=True)
    (assignment / "rubric.toml").write_text(rubric, "utf-8")
    (assignment / "test_probe.py").write_text(suite, "utf-8")
    return folder


def copy_probe(language, folder):
    return shutil.copytree(SUBMISSIONS / language, folder / "work", ignore=shutil.ignore_patterns("__pycache__"))


def graded(folder, *arguments, env=None):
    """Grade `folder`/work with the real command. Gives the result, and the finished command."""
    done = evenhand("grade", "work", "--out", "out", "--all", *arguments, cwd=folder, env=env)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return Result.model_validate_json((folder / "out" / "result.json").read_bytes()), done


def outcomes(result):
    return {criterion.id: criterion.checks[0] for criterion in result.criteria}


def statuses(result):
    return {name: check.status.value for name, check in outcomes(result).items()}
