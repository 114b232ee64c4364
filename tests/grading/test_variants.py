"""Demo code costs nothing, and no point is lost to a line that was left out as demo code."""

import pytest

from grading.courses import grade, rubric

COURSE = {
    "rubric.toml": rubric("python", 'functions = ["int enrol(String name)", "String spell(int digit)"]', ""),
    "test_a.py": """
from evenhand.checks import criterion

@criterion("c0")
def test_both(work):
    assert work.spell(1) == "one"
    assert work.enrol("Ann") == 1
    assert work.enrol("Bo") == 2
""",
}
ENROL = "roll = []\ndef enrol(name):\n    roll.append(name)\n    return len(roll)\n"
SPELL = "WORDS = {}\ndef learn(digit, word): WORDS[digit] = word\ndef spell(digit): return WORDS[digit]\n"
SET_UP = "learn(1, 'one')\n"
DEMO = "enrol('Zed')\nenrol('Yan')\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": ENROL + SPELL + SET_UP + DEMO},
        {"a.py": ENROL + DEMO + SPELL + SET_UP},
        {"a.py": ENROL + "roll.append('Zed')\n", "b.py": SPELL + SET_UP},
        {
            "a.py": ENROL
            + SPELL
            + "def load():\n    print('loading')\n    WORDS[1] = 'one'\nload()\nprint(enrol('Zed'))"
        },
    ],
    ids=["below the set-up", "above it", "in another file", "below set-up that prints"],
)
def test_a_check_may_need_the_set_up_without_the_demo_code(tmp_path, files):
    result, _ = grade(tmp_path, COURSE, files)
    assert (result.score, result.problems) == (10, [])


def test_the_failure_that_is_shown_is_not_one_that_demo_code_caused(tmp_path):
    stuck_at_one = ENROL.replace("len(roll)", "len(roll) - ('Bo' in roll)")
    result, checks = grade(tmp_path, COURSE, {"a.py": stuck_at_one + SPELL + SET_UP + DEMO})
    [check] = checks.values()
    assert (result.score, check.expected, check.actual) == (0, "2", "1")


def test_what_only_the_running_module_shows_is_there(tmp_path):
    code = """
import importlib
class Roll(list):
    def add(self, name):
        self.append(name)
        return len(self)
enrol = Roll().add
spell = importlib.import_module("words").WORDS.get
"""
    result, _ = grade(tmp_path, COURSE, {"a.py": code, "words.py": "WORDS = {1: 'one'}"})
    assert (result.score, [member.state for member in result.classes[0].members]) == (10, ["found", "found"])


def test_leaving_set_up_out_does_not_turn_an_exception_into_a_wrong_answer(tmp_path):
    code = """
WORDS = {}
def learn(digit, word): WORDS[digit] = word
def spell(digit): return WORDS[digit].lowercase() if digit in WORDS else '?'
learn(1, 'ONE')
"""
    _, checks = grade(tmp_path, COURSE, {"a.py": ENROL + code})
    [check] = checks.values()
    assert (check.status, "lowercase" in check.message) == ("exception", True)
