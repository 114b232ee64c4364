"""A small course with hidden checks. Whatever students must not see holds the word SECRET, in some case."""

from commands import write
from evenhand.rubric.course import Course

RUBRIC = """\
schema = 1
title = "Echo “chamber”"
points = 20  # SECRET remark

[limits]
cpu_seconds = 0.2

[classes.Echo]
members = ["public Echo()", "public String shout(String text)"]

[classes.Main]
kind = "program"

[[section]]
id = "echo"
title = "Echo"
points = 20

[[section.criterion]]
id = "echo.shout"
title = "Shouting"
points = 12
checks = { word = 4 }
hidden_checks = { secret_text = 5, secret_cases = 3 }

[[section.criterion]]
id = "echo.main"
title = "The program"
points = 8
hidden = true
hint = "SECRET hint"
"""
VISIBLE = '''\
from evenhand.checks import criterion

from .words import WORD


@criterion("echo.shout")
def test_word(work):
    """A word is shouted."""
    assert work.Echo().shout(WORD) == "HI!"
'''
HIDDEN = '''\
from pathlib import Path

import pytest

from evenhand.checks import criterion, hint, note, run

from ..oracle import shouted


@criterion("echo.shout")
def test_secret_text(work):
    """A long text is shouted.

    SECRET reasons.
    """
    text = (Path(__file__).parents[1] / "data" / "speech.txt").read_text()
    note(work, "SECRET note")
    with hint("SECRET advice"):
        assert work.Echo().shout(text) == shouted(text)


@criterion("echo.shout")
@pytest.mark.parametrize("text", ["secret one", "secret two", "secret three"])
def test_secret_cases(work, text):
    """Any words are shouted."""
    assert work.Echo().shout(text) == shouted(text)


@criterion("echo.main")
def test_secret_input(work):
    """The program shouts its input."""
    assert run(work.Main, typed="secret line\\n").text.strip() == shouted("secret line")
'''
ECHO = "class Echo:\n    def shout(self, text):\n        {}\n"
MAIN = 'from echo import Echo\n\nif __name__ == "__main__":\n    {}\n'
RIGHT = 'return text.upper() + "!"'
FILES = {
    "rubric/echo/rubric.toml": RUBRIC,
    "rubric/echo/test_echo.py": VISIBLE,
    "rubric/echo/words.py": 'WORD = "hi"\n',
    "rubric/echo/oracle.py": 'def shouted(text):\n    return text.upper() + "!"  # SECRET answer\n',
    "rubric/echo/data/speech.txt": "secret speech",
    "rubric/echo/data/shared.txt": "for every submission",
    "rubric/echo/hidden/test_more.py": HIDDEN,
    "reference/echo/python/echo.py": ECHO.format(f"{RIGHT}  # SECRET solution"),
    "reference/echo/python/main.py": MAIN.format("print(Echo().shout(input()))"),
    "student_template/echo/python/echo.py": ECHO.format('return ""'),
    "student_template/echo/python/TASK.md": "Shout.\n",
}


def write_course(folder):
    return Course(write(folder, FILES))


def write_work(folder, shout=RIGHT, main="print(Echo().shout(input()))"):
    return write(folder, {"echo.py": ECHO.format(shout), "main.py": MAIN.format(main)})


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
