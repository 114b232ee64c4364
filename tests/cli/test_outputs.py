"""What a CI job gets from `evenhand grade`."""

import json
from xml.etree import ElementTree

import pytest

from authoring.bundles.courses import HIDDEN_WORD, ONLY_SMALL, RIGHT, secret_course
from commands import evenhand, write

ACTIONS = {"GITHUB_ACTIONS": "true"}
FORGER = RIGHT.replace("return number * 2", r'raise ValueError("\n::error::forged\n##[error]forged")')


@pytest.fixture
def course(tmp_path):
    return secret_course(tmp_path)


def test_every_format_at_once_and_again_in_the_graded_folder(course):
    work = write(course / "work", {"counter.py": ONLY_SMALL})
    arguments = "grade", ".", "--json", "--junit", "junit.xml", "--markdown", "ci/score.md", "--fail-under", "6"
    first = evenhand(*arguments, cwd=work, env=ACTIONS | {"GITHUB_STEP_SUMMARY": str(course / "summary")})
    second = evenhand(*arguments, cwd=work)
    assert (first.returncode, second.returncode) == (1, 1)
    assert first.stdout == second.stdout
    assert json.loads(first.stdout) == json.loads((work / "evenhand-out/result.json").read_bytes())
    assert "Score 5 / 10" in first.stderr
    assert "::error title=Not passed%3A A large number is doubled.::" in first.stderr
    assert "::error" not in second.stderr
    assert ElementTree.parse(work / "junit.xml").getroot().get("failures") == "1"
    texts = [path.read_text("utf-8") for path in (work / "junit.xml", work / "ci/score.md", course / "summary")]
    assert "5 / 10" in texts[1] and texts[1] in texts[2]
    for text in (*texts, first.stdout, first.stderr):
        assert HIDDEN_WORD not in text and "98765" not in text


@pytest.mark.linux
def test_only_our_own_commands_reach_the_log(course):
    write(course / "work", {"a,b ##[group]/counter.py": FORGER})
    done = evenhand("grade", "work", "--all", cwd=course, env=ACTIONS)
    commands = [line for line in (done.stdout + done.stderr).splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == 2  # one for each check
    assert commands[0].startswith("::error title=Threw an exception")
    assert "file=work/a%2Cb ## [group]/counter.py,line=3::" in commands[0]
    assert ": :error::forged" in done.stdout
    assert "##[" not in done.stdout + done.stderr


@pytest.mark.linux
def test_an_error_message_holds_no_command(course):
    done = evenhand("grade", "gone\n::error::x ##[error]", "--json", cwd=course, env=ACTIONS)
    assert (done.returncode, done.stdout) == (2, "")
    assert "\n: :error::x ## [error]" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--out", "notes.txt"], "is not a folder"),
        (["--out", "mine"], "was not written by Evenhand"),
        (["--junit", "notes.txt"], "is not a report that Evenhand wrote"),
        (["--markdown", "mine"], "is not an ordinary file"),
        (["--junit", "notes.txt/junit.xml"], "is not a folder"),
        (["--junit", "same", "--markdown", "same"], "a file of its own"),
    ],
)
def test_an_unusable_place_is_refused_before_the_submission_is_read(tmp_path, arguments, complaint):
    write(tmp_path, {"notes.txt": "mine", "mine/report.html": "mine"})
    done = evenhand("grade", "no-such-work", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine", "mine"]
