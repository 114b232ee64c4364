"""The autograder zip, unpacked into a stand-in for /autograder."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from authoring.bundles.courses import (
    HIDDEN_WORD,
    ONLY_SMALL,
    REFERENCE_WORD,
    RIGHT,
    everything_in,
    secret_course,
)
from commands import copy_reference, evenhand, write
from evenhand.authoring.bundles.autograder import write_results
from evenhand.authoring.bundles.github import WORKFLOW, repository_files
from evenhand.authoring.bundles.gradescope import gradescope_bundle
from evenhand.rubric.course import Course, bundled_course
from evenhand.storage import cache_folder

pytestmark = pytest.mark.linux
# These stand for what setup.sh leaves: a Python with Evenhand, and our compiled Java.
SET_UP = os.environ | {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "EVENHAND_CACHE": str(cache_folder()),
}


def unpack(assignment, root):
    """As Gradescope lays it out."""
    (root / "source").mkdir(parents=True)
    (root / "autograder.zip").write_bytes(gradescope_bundle(assignment, None))
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    return root


@pytest.fixture
def root(tmp_path):
    return unpack(Course(secret_course(tmp_path / "course", "everything")).assignments[0], tmp_path / "a root")


def run(root):
    done = subprocess.run([root / "run_autograder"], cwd="/", env=SET_UP, capture_output=True, text=True, check=True)
    return read_results(root), done.stdout + done.stderr


def grade(root):
    """What `run_autograder` does, without its processes."""
    write_results(root, ["java", "python"])
    return read_results(root)


def read_results(root):
    results = json.loads((root / "results/results.json").read_bytes())
    assert results["score"] == pytest.approx(sum(test.get("score", 0) for test in results["tests"]))
    assert (results["visibility"], results["stdout_visibility"]) == ("visible", "hidden")
    assert (results["output_format"], results["test_output_format"]) == ("text", "text")
    assert all(test["status"] in ("passed", "failed") and test["name"] for test in results["tests"])
    return results


def test_the_zip_has_the_hidden_checks_and_no_reference(tmp_path):
    done = evenhand("bundle", "counter", "--for", "gradescope", cwd=secret_course(tmp_path))
    assert "worth 8 points" in done.stdout
    path = tmp_path / "evenhand-out/counter-gradescope.zip"
    with zipfile.ZipFile(path) as archive:
        assert [archive.getinfo(name).external_attr >> 16 for name in ("setup.sh", "run_autograder")] == [0o100755] * 2
    held = everything_in(path.read_bytes())
    assert HIDDEN_WORD.encode() in held
    assert REFERENCE_WORD.encode() not in held


@pytest.mark.parametrize("reveal", ["title", "message", "everything"])
def test_a_hidden_check_counts_but_shows_nothing_until_grades_are_published(tmp_path, reveal):
    root = unpack(Course(secret_course(tmp_path / "course", reveal)).assignments[0], tmp_path / "root")
    write(root / "submission", {"counter.py": ONLY_SMALL})
    failing = grade(root)
    write(root / "submission", {"counter.py": RIGHT})
    passing = grade(root)
    assert (failing["score"], passing["score"]) == (5, 8)
    assert [test["visibility"] for test in failing["tests"]] == ["visible", "after_published"]
    told = failing["tests"][1]["output"]
    assert (HIDDEN_WORD in told, "197530" in told) == (reveal != "title", reveal == "everything")
    assert (failing["output"], failing["tests"][0]) == (passing["output"], passing["tests"][0])


def test_a_broken_suite_fails_while_the_image_is_built(root):
    command = [sys.executable, "-m", "evenhand.authoring.bundles.autograder", "try", root, "python"]
    assert "ready" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    (root / "source/course/rubric/counter/test_seen.py").unlink()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "no test_small" in done.stderr


def test_an_upload_with_no_source_is_the_students_to_mend(root):
    write(root / "submission", {"essay.pdf": "%PDF"})
    results = grade(root)
    assert "essay.pdf" in results["output"]
    assert results["output"].count("Hand in") == 1
    assert results["tests"][0]["max_score"] == 8  # a person gives the other two
    assert (results["score"], results["extra_data"]) == (0, {"grader_fault": False})


@pytest.mark.parametrize(
    ("files", "logged"),
    [
        ({"runtime/venv/bin/python": "#!/bin/sh\nkill -9 $$\n"}, "exit status 137"),
        ({"source/course/rubric/counter/hidden/test_unseen.py": f"import {HIDDEN_WORD}"}, HIDDEN_WORD),
        ({"source/course/rubric/counter/conftest.py": "import os\nos._exit(0)"}, ""),
    ],
    ids=["killed", "broken suite", "silent exit"],
)
def test_a_fault_of_ours_is_reported_as_one(root, files, logged):
    write(root, {"submission/counter.py": RIGHT, "results/results.json": "stale", **files})
    (root / next(iter(files))).chmod(0o755)
    results, log = run(root)
    assert results["extra_data"] == {"grader_fault": True}
    assert "not your mistake" in results["output"]
    assert logged in log
    assert HIDDEN_WORD not in json.dumps(results)


def test_work_in_two_languages_gets_advice_that_a_student_can_follow(tmp_path):
    root = unpack(bundled_course().assignment("sleuth"), tmp_path)
    for language in ("java", "python"):
        copy_reference("sleuth", language, root / "submission" / language)
    output = grade(root)["output"]
    assert "more than one language" in output
    assert "--language" not in output
    assert "Hand in" in output


def test_a_zip_that_gradescope_has_unpacked_keeps_its_point(tmp_path):
    root = unpack(bundled_course().assignment("module02"), tmp_path)
    copy_reference("module02", "python", root / "submission")
    assert grade(root)["score"] == 50


@pytest.mark.java
def test_java_that_hoards_memory_is_graded_in_768_mb(tmp_path):
    root = unpack(bundled_course().assignment("sleuth"), tmp_path)
    hoard = "var all = new java.util.ArrayList<long[]>(); while (all != null) all.add(new long[100_000]);"
    copy_reference("sleuth", "java", root / "submission", [("Card.java", "toString() {", "toString() {" + hoard)])
    peak = 0
    with psutil.Popen([root / "run_autograder"], env=SET_UP) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in process.children(recursive=True)))
            time.sleep(0.05)
    results = read_results(root)
    assert 50 <= results["score"] < 100
    assert any("too much memory" in test["output"] for test in results["tests"])
    assert 100e6 < peak < 768e6


@pytest.mark.parametrize(("archive_works", "python"), [(True, "python3.12"), (False, "python3.11")])
def test_setup_gets_a_newer_python_and_a_jdk_on_ubuntu_22_04(tmp_path, archive_works, python):
    """Every program that setup.sh runs is a stand-in, which notes how it was called."""
    root, tools = unpack(bundled_course().assignment("sleuth"), tmp_path / "root"), tmp_path / "bin"
    note = f'#!/bin/sh\necho "${{0##*/}} $*" >>{tmp_path}/log\n'
    scripts = {
        "python3": "#!/bin/sh\nexit 1\n",
        "new": note + 'if [ "$2" = venv ]; then mkdir -p "$3/bin" && cp "$0" "$3/bin/python"; fi\n',
        "apt-get": note + f'case "$*" in *3.12*) [ -e {tmp_path}/archive ] || exit 100;; esac\n'
        f'for name; do case $name in python3.1?) cp {tools}/new "{tools}/$name";; esac; done\n',
        "add-apt-repository": note + (f": >{tmp_path}/archive\n" if archive_works else "exit 1\n"),
    }
    for name in write(tools, scripts).iterdir():
        name.chmod(0o755)
    for name in ("cp", "mkdir", "ln", "dirname", "basename"):
        (tools / name).symlink_to(shutil.which(name))
    subprocess.run(["/bin/sh", root / "source/setup.sh"], env={"PATH": str(tools)}, check=True)
    log = (tmp_path / "log").read_text()
    assert "jdk-headless" in log or (root / "runtime/jdk/bin/javac").exists()  # this machine may have that JDK
    assert f"{python} -m venv {root}/runtime/venv" in log
    [wheel] = root.glob("source/*.whl")
    assert f"pip install --quiet --no-cache-dir {wheel}\n" in log
    assert log.endswith(f"autograder try {root} java python\n")


def test_setup_says_when_an_image_has_no_apt(root, tmp_path):
    tools = write(tmp_path / "bin", {})
    for name in ("dirname", "basename"):
        (tools / name).symlink_to(shutil.which(name))
    done = subprocess.run(
        ["/bin/sh", root / "source/setup.sh"], env={"PATH": str(tools)}, capture_output=True, text=True
    )
    said = (
        "Error: this image lacks Python 3.11 or newer, and has no apt to install it with. Choose an Ubuntu base image."
    )
    assert (done.returncode, done.stderr.strip()) == (3, said)


def test_both_bundles_install_the_rubrics_libraries(tmp_path):
    course = secret_course(tmp_path / "course")
    rubric = course / "rubric/counter/rubric.toml"
    rubric.write_text(rubric.read_text().replace("\nreveal", '\nlibraries = ["psutil"]\nreveal'))
    assignment = Course(course).assignments[0]
    setup = (unpack(assignment, tmp_path / "root") / "source/setup.sh").read_text()
    for script in (setup, repository_files(assignment, "python", None)[WORKFLOW].decode()):
        assert re.search(rf"pip install .* psutil=={psutil.__version__}\b", script)


def test_gradescope_and_github_ask_for_the_same_python_and_jdk(tmp_path):
    sleuth = bundled_course().assignment("sleuth")
    setup = (unpack(sleuth, tmp_path) / "source/setup.sh").read_text()
    python, jdk = re.findall(r'-version: "(.+)"', repository_files(sleuth, "java", None)[WORKFLOW].decode())
    assert f"wanted=python{python}\n" in setup
    assert f"find_jdk || {{ add openjdk-{jdk}-jdk-headless" in setup
