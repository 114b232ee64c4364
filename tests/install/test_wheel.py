"""The sdist, the wheel that is built from it, and the wheel that a bundle carries. None of this needs a network."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from authoring.bundles.courses import HIDDEN_WORD, REFERENCE_WORD, everything_in, secret_course
from commands import LANGUAGES, ROOT, copy_reference, write
from evenhand.authoring.bundles.wheel import own_wheel
from evenhand.rubric.course import bundled_course

pytestmark = pytest.mark.linux


def run(*command, cwd, statuses=(0,)):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "PYTHON"))}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode in statuses, done.stdout + done.stderr
    return done.stderr if done.returncode == 2 else done.stdout


def build(kind, project, folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder, cwd=project)
    [built] = folder.iterdir()
    return built


def install(wheel, folder):
    """The new environment borrows this one's libraries. A plain path in a .pth file brings no editable Evenhand."""
    venv.create(folder, symlinks=True)
    options = "--no-deps", "--no-index", "--no-compile"
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", *options, wheel, cwd=folder)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    assert str(packages) in run(folder / "bin/python", "-c", "import evenhand; print(evenhand.__file__)", cwd=folder)
    return folder / "bin/evenhand"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the checkout, to which an assignment with secrets is added."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("graders", "rubric", "student_template", "reference"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return write(secret_course(folder), {"rubric/counter/data/hidden/words.txt": HIDDEN_WORD})


@pytest.fixture(scope="module")
def wheel(project, tmp_path_factory):
    return build("wheel", project, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("environment"))


def test_the_wheel_holds_no_reference_and_no_hidden_check(wheel):
    held = everything_in(wheel.read_bytes())
    assert b"evenhand/course/rubric/counter/test_seen.py" in held
    assert HIDDEN_WORD.encode() not in held and REFERENCE_WORD.encode() not in held
    solutions = [path for path in ROOT.glob("reference/**/*") if path.suffix in (".java", ".py")]
    assert solutions
    assert [path for path in solutions if path.stat().st_size > 300 and path.read_bytes() in held] == []


def test_the_sdist_holds_no_secret_and_builds_the_same_wheel(project, wheel, tmp_path):
    with tarfile.open(build("sdist", project, tmp_path / "sdist")) as archive:
        files = {each.name.partition("/")[2]: archive.extractfile(each).read().decode() for each in archive}
    assert [name for name, text in files.items() if HIDDEN_WORD in text or REFERENCE_WORD in text] == []
    rebuilt = build("wheel", write(tmp_path / "unpacked", files), tmp_path / "wheel")
    assert everything_in(rebuilt.read_bytes()) == everything_in(wheel.read_bytes())


def test_the_installed_command_has_the_assignments_but_cannot_verify_them(installed, tmp_path):
    assert {"gofish", "module02", "sleuth"} <= set(run(installed, "list", cwd=tmp_path).split())
    assert "without its reference solutions" in run(installed, "verify", cwd=tmp_path, statuses=[2])


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_installed_command_starts_checks_and_grades(installed, tmp_path, language):
    # Go Fish needs the most beside Python modules: its rubric supplies Java sources.
    run(installed, "start", "gofish", "--language", language, cwd=tmp_path)
    assert "/ 100" in run(installed, "check", cwd=tmp_path / "gofish", statuses=[1])
    copy_reference("gofish", language, tmp_path / "done")
    assert json.loads(run(installed, "grade", "done", "--json", cwd=tmp_path))["score"] == 100


def test_an_installed_copy_bundles_a_wheel_that_installs_and_grades(installed, tmp_path):
    run(installed, "bundle", "sleuth", "--for", "github", "-l", "python", "--out", "starter", cwd=tmp_path)
    [carried] = tmp_path.glob("starter/.github/evenhand/*.whl")
    (tmp_path / "from-checkout.zip").write_bytes(own_wheel(bundled_course().assignment("sleuth")))
    assert described(carried) == described(tmp_path / "from-checkout.zip")
    second = install(carried, tmp_path / "environment")
    assert [line.split()[0] for line in run(second, "list", cwd=tmp_path).splitlines()] == ["sleuth"]
    assert "/ 100" in run(second, "check", cwd=tmp_path / "starter", statuses=[1])


def described(wheel):
    """A wheel's files and dependencies."""
    with zipfile.ZipFile(wheel) as archive:
        [about] = (archive.read(name).decode() for name in archive.namelist() if name.endswith("/METADATA"))
        return set(archive.namelist()), set(re.findall(r"Requires-Dist: ([\w-]+)", about))


def test_every_library_that_is_imported_is_declared():
    """The borrowed libraries include the developers' own, which would hide such a gap."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = project["dependencies"] + project["optional-dependencies"]["dask"]
    declared = {re.match(r"[\w-]+", each)[0] for each in needs} | {"evenhand"}
    imported = set()
    for path in ROOT.glob("graders/evenhand/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {each.name.partition(".")[0] for each in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    owners = metadata.packages_distributions()
    used = {each.lower().replace("_", "-") for name in imported for each in owners.get(name, [])}
    assert "pydantic" in used
    assert used - declared <= {"dask", "pydantic-core"}  # each comes with one that is declared
