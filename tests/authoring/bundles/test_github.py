"""The starter repository, and the workflows."""

import base64
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from authoring.bundles.courses import HIDDEN_WORD, REFERENCE_WORD, RIGHT, everything_in, secret_course
from commands import ROOT, copy_reference, evenhand, write
from evenhand.authoring.bundles.github import WORKFLOW, repository_files
from evenhand.rubric.course import bundled_course


def grade_as_the_workflow_does(repository):
    steps = yaml.safe_load((repository / WORKFLOW).read_bytes())["jobs"]["grade"]["steps"]
    install, grade = (shlex.split(step["run"]) for step in steps if "run" in step)
    assert (repository / install[-1]).is_file()
    done = evenhand(*grade[1:], cwd=repository, env={"GITHUB_ACTIONS": "true"})
    return done, json.loads((repository / steps[-1]["with"]["path"] / "result.json").read_bytes())


def test_a_starter_grades_the_visible_checks_and_holds_no_secret(tmp_path):
    course, starter = secret_course(tmp_path / "course"), tmp_path / "starter"
    done = evenhand("bundle", "counter", "--for", "github", "--out", starter, "--fail-under", "5", cwd=course)
    assert "left out rubric/counter/hidden/test_unseen.py" in done.stdout
    contents = [path.read_bytes() for path in starter.rglob("*") if path.is_file()]
    contents.append(base64.b64decode(json.loads((starter / ".evenhand.json").read_bytes())["bundle"]))
    held = b"".join(map(everything_in, contents)).decode("latin-1")
    assert "def test_small" in held
    assert HIDDEN_WORD not in held and REFERENCE_WORD not in held

    done, result = grade_as_the_workflow_does(starter)
    assert (done.returncode, result["score"]) == (1, 0)
    write(starter, {"counter.py": RIGHT})
    done, result = grade_as_the_workflow_does(starter)
    assert (done.returncode, result["score"], result["notes"]) == (0, 5, [])
    assert "visible checks only" in done.stdout
    assert evenhand("check", cwd=starter).returncode == 0


def test_a_repository_need_not_hold_the_archive_to_hand_in(tmp_path):
    starter = copy_reference("module02", "python", tmp_path / "starter")
    for name, content in repository_files(bundled_course().assignment("module02"), "python", None).items():
        if name.startswith(".github"):
            (starter / name).parent.mkdir(parents=True, exist_ok=True)
            (starter / name).write_bytes(content)
    assert grade_as_the_workflow_does(starter)[1]["score"] == 50


def test_bundling_again_renews_the_checks_and_keeps_the_rest(tmp_path):
    course, starter = secret_course(tmp_path), tmp_path / "evenhand-out/counter-github"
    evenhand("bundle", "counter", "--for", "github", cwd=course)
    write(starter, {"README.md": "mine", ".github/evenhand/checks.zip": "stale"})
    done = evenhand("bundle", "counter", "--for", "github", cwd=course)
    assert "kept your README.md" in done.stdout
    assert (starter / "README.md").read_text() == "mine"
    assert b"test_small" in everything_in((starter / ".github/evenhand/checks.zip").read_bytes())


@pytest.mark.parametrize(("audience", "out"), [("github", "."), ("gradescope", "README.md"), ("students", "README.md")])
def test_a_bundle_overwrites_nothing_of_the_users(tmp_path, audience, out):
    course, folder = secret_course(tmp_path / "course"), write(tmp_path / "mine", {"README.md": "mine"})
    done = evenhand("bundle", "counter", "--for", audience, "--out", out, "--course", course, cwd=folder)
    assert done.returncode == 2
    assert "choose another --out" in done.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


def test_actionlint_accepts_every_workflow(tmp_path):
    program = shutil.which("actionlint", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if not program:
        pytest.skip("needs actionlint")
    sleuth = bundled_course().assignment("sleuth")
    workflows = [repository_files(sleuth, *each)[WORKFLOW].decode() for each in (("java", None), ("python", 60))]
    workflows += re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.DOTALL)
    assert len(workflows) > 2
    write(tmp_path, {f"{n}.yml": text for n, text in enumerate(workflows)})
    paths = [*tmp_path.iterdir(), *ROOT.glob(".github/workflows/*.yml")]
    done = subprocess.run([program, *paths], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
