import json
import shutil

import pytest

from authoring.bundles.courses import RIGHT, secret_course
from commands import ROOT, evenhand, write
from evenhand import __version__

EXAMPLE = ROOT / "examples/submissions/module02-python"


def test_grade_prints_a_plain_summary_and_writes_both_files(tmp_path):
    run = evenhand("grade", EXAMPLE, cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    assert "Score 41.5 / 50" in run.stdout
    assert "\x1b" not in run.stdout
    result = json.loads((tmp_path / "evenhand-out/result.json").read_text("utf-8"))
    top = {key: result[key] for key in ("schema", "assignment", "language", "score", "max_score", "problems")}
    assert list(top.values()) == [1, "module02", "python", 41.5, 50, []]
    assert {"id", "title", "status", "message"} <= result["sections"][0]["criteria"][0]["checks"][0].keys()
    assert "41.5" in (tmp_path / "evenhand-out/report.html").read_text("utf-8")


@pytest.mark.parametrize(("points", "code"), [("8", 0), ("8.01", 1)])
def test_fail_under(tmp_path, points, code):
    work = write(secret_course(tmp_path) / "work", {"counter.py": RIGHT})
    assert evenhand("grade", work, "--fail-under", points, cwd=tmp_path).returncode == code


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["nowhere"], "nowhere"),
        (["empty"], "nothing to grade"),
        ([EXAMPLE, "-a", "modul2"], "Did you mean 'module02'?"),
        ([EXAMPLE, "--language", "cobol"], "must be java or python"),
        (["unclear"], "Name it with -a: gofish, module02, sleuth"),
        (["both", "-a", "sleuth"], "Choose with --language"),
        ([EXAMPLE, "--out", "mine"], "was not written by Evenhand"),
        ([EXAMPLE, "--course", "empty"], "is not a course"),
    ],
)
def test_an_unusable_call_gets_one_clear_message(tmp_path, arguments, told):
    for name in "empty", "unclear", "mine":
        (tmp_path / name).mkdir()
    (tmp_path / "unclear/hello.py").write_text("print('hello')")
    (tmp_path / "mine/report.html").write_text("mine")
    shutil.copytree(ROOT / "reference/sleuth", tmp_path / "both")
    run = evenhand("grade", *arguments, cwd=tmp_path)
    assert run.returncode == 2
    assert told in run.stderr
    assert len(run.stderr.splitlines()) == 1
    assert (tmp_path / "mine/report.html").read_text() == "mine"


def test_a_missing_jdk_is_the_machines_fault(tmp_path):
    without = {"PATH": str(tmp_path), "JAVA_HOME": ""}
    run = evenhand("grade", ROOT / "reference/sleuth/java", cwd=tmp_path, env=without)
    assert run.returncode == 3
    assert "install" in run.stderr.lower()
    assert not (tmp_path / "evenhand-out/result.json").exists()


def test_list_and_version(tmp_path):
    listed = evenhand("list", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[:2] for line in listed] == [["gofish", "100"], ["module02", "50"], ["sleuth", "100"]]
    assert evenhand("--version", cwd=tmp_path).stdout == f"evenhand {__version__}\n"


def test_help_has_examples_and_imports_nothing_heavy(tmp_path):
    run = evenhand("--help", cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "evenhand grade submission.zip" in run.stdout
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"pytest", "pydantic", "jinja2", "tree_sitter"}


def test_the_shell_completes_an_assignment(tmp_path):
    asked = {"_EVENHAND_COMPLETE": "complete_bash", "COMP_WORDS": "evenhand grade work -a go", "COMP_CWORD": "4"}
    assert evenhand(cwd=tmp_path, env=asked).stdout.split() == ["gofish"]


def test_a_module_in_the_current_folder_is_never_imported(tmp_path):
    (tmp_path / "typer.py").write_text("raise SystemExit(9)\n")
    assert evenhand("--version", cwd=tmp_path).returncode == 0
