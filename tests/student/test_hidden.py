"""Hidden checks count for the instructor, and tell a student only their titles and points."""

import json
import shutil

import pytest

from student.courses import RIGHT, edit, write_work

ONLY_HI = 'return "HI!" if text == "hi" else {}'


@pytest.fixture
def grade(run, course, tmp_path):
    def grade(work):
        """The checks by id, and all that the student is given, in lower case."""
        done = run("grade", work, "--course", course.folder, "--all", "--out", "out", cwd=tmp_path)
        result, report = ((tmp_path / "out" / name).read_text("utf-8") for name in ("result.json", "report.html"))
        criteria = json.loads(result)["sections"][0]["criteria"]
        checks = {check["id"]: check for criterion in criteria for check in criterion["checks"]}
        return checks, "\n".join((done.out, done.err, result, report)).lower()

    return grade


def test_they_count_for_the_instructor(grade, tmp_path):
    checks, told = grade(
        write_work(
            tmp_path / "work", f'return "" if text.endswith("two") else {RIGHT[7:]}', "print('SE' + 'CRET LINE!')"
        )
    )
    scores = {key: check["score"] for key, check in checks.items()}
    assert scores == {"echo.shout.word": 4, "echo.shout.hidden-1": 5, "echo.shout.hidden-2": 2, "echo.main.hidden-1": 8}
    assert "score 19 / 20" in told
    assert "visible checks only" not in told


@pytest.mark.parametrize(
    "shout",
    [ONLY_HI.format("text"), ONLY_HI.format("int(text)"), ONLY_HI.format("print(text)"), ONLY_HI.format("exit(text)")],
)
def test_only_title_and_points_are_told(grade, tmp_path, shout):
    checks, told = grade(write_work(tmp_path / "work", shout))
    assert "secret" not in told
    assert {key: value for key, value in checks["echo.shout.hidden-1"].items() if value} == {
        "id": "echo.shout.hidden-1",
        "title": "A long text is shouted.",
        "status": "failed",
        "max_score": 5,
        "hidden": True,
    }
    assert checks["echo.shout.word"]["status"] == "passed"
    assert '"output": null' in told  # only a hidden check runs the program


def test_a_bug_in_a_hidden_check_is_no_zero_and_tells_nothing(grade, course, tmp_path):
    edit(course.folder / "rubric/echo/oracle.py", 'text.upper() + "!"', "{}[text]")
    checks, told = grade(write_work(tmp_path / "work"))
    assert (checks["echo.shout.hidden-1"]["status"], checks["echo.shout.hidden-1"]["score"]) == ("grader_fault", None)
    assert "secret" not in told


@pytest.mark.parametrize(
    ("reveal", "key", "expected"),
    [("message", "echo.shout.hidden-1", None), ("everything", "echo.shout.secret_text", "SECRET SPEECH!")],
)
def test_the_rubric_can_reveal_more(grade, course, tmp_path, reveal, key, expected):
    edit(course.folder / "rubric/echo/rubric.toml", "schema = 1", f'schema = 1\nreveal = "{reveal}"')
    checks, told = grade(write_work(tmp_path / "work", ONLY_HI.format("text")))
    assert (checks[key]["status"], checks[key]["hint"]) == ("wrong_answer", "SECRET advice")
    assert checks[key]["message"] == "Echo.shout gave the wrong answer."
    assert (checks[key]["expected"] or "").strip('"') == (expected or "")
    assert ("secret speech" in told) == bool(expected)


@pytest.mark.parametrize(
    "shout",
    [
        'import os; seen = os.environ["SEEN"] = os.environ.get("SEEN", "") + text; raise ValueError(seen)',
        'while text != "hi": pass',
    ],
    ids=["remembers its input", "hangs"],
)
def test_a_visible_check_says_the_same_with_and_without_them(grade, course, tmp_path, shout):
    work = write_work(tmp_path / "work", shout)
    checks, told = grade(work)
    assert "secret" not in told
    shutil.rmtree(course.folder / "rubric/echo/hidden")
    assert grade(work)[0] == {"echo.shout.word": checks["echo.shout.word"]}
