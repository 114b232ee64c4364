"""A suite under the author's own pytest, in a course that has no pytest configuration."""

import re
import shutil

import pytest

from commands import evenhand, write
from grading.plain_pytest_run import run_pytest

RUBRIC = """\
schema = 1
title = "Doubling"
points = 4
languages = {languages}
[classes.Twice]
members = ["static int of(int value)"]
[[section]]
id = "all"
title = "All"
points = 4
[[section.criterion]]
id = "twice"
title = "Twice"
points = 4
stock = [{{ check = "interface", of = "Twice", points = 1 }}]
checks = {{ small = 1, fixture = 1 }}
hidden_checks = {{ secret = 1 }}
"""
SUITE = """\
import pytest
from evenhand.checks import criterion
from .helpers import FACTOR

@criterion("twice")
@pytest.mark.parametrize("value", [1, 2])
def test_small(work, value):
    assert work.Twice.of(value) == FACTOR * value

@criterion("twice")
def test_fixture(work, ten):
    assert work.Twice.of(ten) == FACTOR * ten
"""
HIDDEN = """\
from evenhand.checks import criterion
from ..helpers import FACTOR

@criterion("twice")
def test_secret(work, ten):
    assert work.Twice.of(-ten) == FACTOR * -ten
"""
CONFTEST = """\
import pytest
from .helpers import TEN

@pytest.fixture(scope="session")
def ten(work):
    return TEN
"""


@pytest.fixture
def course(tmp_path):
    """Two assignments whose files have the same names. Only the second has Java."""
    for name, factor, languages in ("one", 2, ["python"]), ("week-2", 3, ["java", "python"]):
        suite = {
            "rubric.toml": RUBRIC.format(languages=languages),
            "test_twice.py": SUITE,
            "hidden/test_twice.py": HIDDEN,
            "conftest.py": CONFTEST,
            "helpers.py": f"FACTOR, TEN = {factor}, 10",
            "data/test_data.py": "raise SystemExit",
        }
        references = {
            "python/twice.py": f"def of(value):\n    return {factor} * value\n",
            "python/test_it.py": "raise SystemExit",
            "java/Twice.java": f"class Twice {{ static int of(int value) {{ return {factor} * value; }} }}",
        }
        write(tmp_path / "course/rubric" / name, suite)
        write(tmp_path / "course/reference" / name, references)
    return tmp_path / "course"


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.java
def test_a_whole_course_runs_against_every_reference(course):
    assert "= 15 passed in" in run_pytest(cwd=course).stdout


@pytest.mark.parametrize(
    ("folder", "arguments", "outcome"),
    [
        ("rubric/one", [], "5 passed"),
        ("rubric/one/hidden", ["test_twice.py"], "1 passed"),
        ("..", ["course/rubric/week-2/test_twice.py::test_small", "-k", "python and 1"], "1 passed, 3 deselected"),
    ],
)
def test_any_part_runs_from_anywhere(course, folder, arguments, outcome):
    assert f"= {outcome} in" in run_pytest(*arguments, cwd=course / folder).stdout


def test_a_submission_changes_neither_the_root_nor_the_configuration(course, tmp_path):
    files = {"twice.py": "def of(value):\n    return 1 // 0\n", "conftest.py": "1 / 0", "test_own.py": "1 / 0"}
    write(tmp_path / "upload", files | {"pytest.ini": "[pytest]\naddopts = --collect-only"})
    done = run_pytest("--submission", tmp_path / "upload", "-x", "-k", "small", cwd=course / "rubric/one")
    assert f"rootdir: {course}\n" in done.stdout
    assert "= 1 failed, 3 deselected in" in done.stdout
    assert re.search(r"twice\.of threw ZeroDivisionError: .* by zero \(twice\.py, line 2\)", done.stdout)
    assert "test_twice.py:8: Fault" in done.stdout
    assert "evenhand/proxy" not in done.stdout
    assert done.returncode == 1


def test_the_debugger_stops_in_the_check_with_the_submission_alive(course):
    edit(course / "reference/one/python/twice.py", "2 * value", "7 // (value - 1)")
    done = run_pytest("rubric/one", "--pdb", "-k", "small", cwd=course, typed="p value, work.Twice.of(2)\nq\n")
    assert "(Pdb) (1, 7)" in done.stdout


def test_a_bug_in_a_check_is_the_authors(course):
    edit(course / "rubric/one/test_twice.py", "of(ten)", "off(ten)")
    shown = run_pytest("rubric/one", cwd=course).stdout
    assert "rubric/one/test_twice.py:12: AttributeError" in shown
    assert "A bug in the check" in shown
    assert "proxies.py" not in shown
    graded = evenhand("grade", "reference/one/python", "-a", "one", cwd=course)
    assert graded.returncode == 3
    assert "test_twice.py, line 12: AttributeError: The rubric declares no off" in " ".join(graded.stdout.split())


def test_a_machine_without_a_jdk_skips_the_java_half(course):
    done = run_pytest("rubric/week-2", cwd=course, PATH="", JAVA_HOME="")
    assert "= 5 passed, 5 skipped in" in done.stdout
    assert "The Java checks were skipped. Java work needs a JDK" in done.stdout


def test_a_faulty_course_gets_a_sentence_and_no_traceback(course):
    shutil.rmtree(course / "reference/one")
    edit(course / "rubric/week-2/rubric.toml", "title = ", "tilte = ")
    for name, words in ("one", "There is no reference in"), ("week-2", "rubric.toml: tilte: unknown key"):
        done = run_pytest(f"rubric/{name}", cwd=course)
        assert done.returncode != 0
        assert words in done.stdout + done.stderr
        assert ".py:" not in done.stdout + done.stderr


def test_another_project_keeps_its_own_submission_option(tmp_path):
    (tmp_path / "conftest.py").write_text('def pytest_addoption(parser):\n    parser.addoption("--submission")\n')
    (tmp_path / "test_own.py").write_text(
        'def test_own(request):\n    assert request.config.option.submission == "x"\n'
    )
    assert "1 passed" in run_pytest("--submission", "x", cwd=tmp_path).stdout
