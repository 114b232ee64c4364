"""Grading with Landlock off. Root runs student code as a separate user; anybody else grades as before, and says so.

Each test asserts whichever holds for the user who runs it, so run them both ways.
"""

import errno
import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

from commands import LANGUAGES, write
from containment.probing import call, copy_probe, make_course, statuses
from evenhand.authoring.bundles.gradescope import gradescope_bundle
from evenhand.result import Result
from evenhand.rubric.course import Course

pytestmark = pytest.mark.linux
IS_ROOT = sys.platform == "linux" and os.geteuid() == 0
REFUSED_TO_ROOT = "exception" if IS_ROOT else "passed"
ANNOUNCEMENT = "closed to other users while grading lasts"


@pytest.fixture(scope="module")
def public():
    """A folder that everybody may enter, as pytest's are not, with a copy of this Python and a cache."""
    with tempfile.TemporaryDirectory() as name:
        folder, library = Path(name), Path(sysconfig.get_path("stdlib"))
        folder.chmod(0o755)
        home = folder / "python"
        unneeded = shutil.ignore_patterns("test", "site-packages", "config-*", "*.opt-?.pyc", "idlelib", "ensurepip")
        shutil.copytree(library, home / "lib" / library.name, ignore=unneeded, ignore_dangling_symlinks=True)
        for shared in library.parent.glob("*.so*"):
            shutil.copy(shared, home / "lib", follow_symlinks=False)
        shutil.copy(Path(sys._base_executable).resolve(), write(home / "bin", {}) / "python3")
        yield folder


@pytest.fixture
def folder(public):
    made = Path(tempfile.mkdtemp(dir=public))
    made.chmod(0o755)
    return made


def without_landlock():
    """As in a container that does not know the system call."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()


def run(folder, *command, status=0):
    home = folder.parent / "python"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")} | {
        "PATH": f"{home / 'bin'}:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": str(home / "lib"),
        "PYTHONPATH": ":".join(path for path in sys.path if not Path(path).name.startswith(("python3", "lib-dyn"))),
        "EVENHAND_CACHE": str(folder.parent / "cache"),
    }
    done = subprocess.run(
        command, cwd=folder, env=environment, preexec_fn=without_landlock, capture_output=True, text=True, umask=0o22
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def evenhand(folder, *arguments, status=0):
    return run(folder, "python3", "-m", "evenhand", *arguments, status=status)


def course_that_reads(folder, secrets):
    checks = {f"read_{index}": call("read", path) for index, path in enumerate(secrets)}
    make_course(folder, checks | {"data": call("read", "given.txt")})
    write(folder, {"rubric/probe/data/given.txt": "for everybody"})


def modes(*paths):
    return [stat.S_IMODE(path.stat().st_mode) for path in paths]


def read_result(path):
    return Result.model_validate_json(path.read_bytes())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_batch_keeps_the_course_the_results_and_the_uploads_private(folder, language):
    write(folder, {"reference/probe/answer": "42", "out/earlier.txt": "98"})
    upload = next(copy_probe(language, folder / "class").glob("*.*"))
    secrets = ["rubric/probe/test_probe.py", "reference/probe/answer", "out/earlier.txt", upload]
    course_that_reads(folder, [folder / secret for secret in secrets])
    closed = [folder / name for name in ("rubric", "reference", "out", "class")]
    before = modes(*closed)

    done = evenhand(folder, "batch", "class", "-a", "probe", "--out", "out")

    result = read_result(next(folder.glob("out/**/result.json")))
    assert statuses(result) == {f"read_{index}": REFUSED_TO_ROOT for index in range(4)} | {"data": "passed"}
    assert (result.protections["files"], result.protections.get("separate_user")) == (False, IS_ROOT or None)
    assert (ANNOUNCEMENT in done.stderr) is IS_ROOT
    assert modes(*closed) == before


def test_gradescope_keeps_its_source_and_results_private(folder):
    secrets = ["source/course/rubric/probe/test_probe.py", "results/results.json", "submission_metadata.json"]
    course_that_reads(folder / "course", [folder / secret for secret in secrets])
    write(folder, {"all.zip": gradescope_bundle(Course(folder / "course").assignments[0], None), secrets[2]: "{}"})
    with zipfile.ZipFile(folder / "all.zip") as archive:
        archive.extractall(folder / "source")
    copy_probe("python", folder).rename(folder / "submission")

    done = run(folder, "sh", "source/run_autograder")

    tests = json.loads((folder / secrets[1]).read_bytes())["tests"]
    assert [test["score"] for test in tests] == ([0, 0, 0, 1] if IS_ROOT else [1, 1, 1, 1])
    assert (ANNOUNCEMENT in done.stdout) is IS_ROOT
    assert modes(folder.parent / "cache/suites") == [0o700 if IS_ROOT else 0o755]


def test_a_python_in_a_closed_folder_grades_as_before_and_says_so(folder):
    course_that_reads(folder, [folder / "rubric/probe/test_probe.py"])
    copy_probe("python", folder)
    (folder.parent / "python").chmod(0o700)
    try:
        done = evenhand(folder, "grade", "work", "--out", "out")
    finally:
        (folder.parent / "python").chmod(0o755)
    assert read_result(folder / "out/result.json").score == 2
    assert f"protections: {'files, separate user' if IS_ROOT else 'files'}." in done.stdout


def test_a_folder_that_everybody_needs_is_left_open_and_named(folder):
    course_that_reads(folder, [])
    copy_probe("python", folder)
    write(folder / "shared", {}).chmod(0o1777)
    done = evenhand(folder, "grade", "work", "--out", "shared")
    assert (f"Student code can read {folder / 'shared'}" in done.stderr) is IS_ROOT


def test_a_refused_upload_leaves_no_folder_behind(folder):
    course_that_reads(folder, [])
    evenhand(folder, "grade", "nothing", "--out", "new/out", status=2)
    assert not (folder / "new").exists()
