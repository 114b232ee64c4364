"""`evenhand verify`, with and without `--mutants`, on a course that is small enough to be quick."""

import re
import textwrap
import tomllib

import pytest

from commands import ROOT, evenhand
from rubrics import small_rubric

RUBRIC = small_rubric(
    "Gate",
    'languages = ["python"]\n[classes.Gate]\nmembers = ["Gate(int limit)", "boolean admits(int age)"]',
    ("gate.state", "Private data", 1, 'stock = [{ check = "private_state", of = "Gate" }]'),
    ("gate.admits", "Who gets in", 3),
)
SUITE = '''\
from evenhand.checks import criterion


@criterion("gate.admits")
def test_admits(work):
    """A gate admits those who are old enough."""
    assert [work.Gate(18).admits(age) for age in (5, 40)] == [False, True]
'''
REFERENCE = """\
class Gate:
    def __init__(self, limit):
        self._limit = limit

    def admits(self, age):
        return age >= self._limit
"""
FILES = {
    "rubric": ("rubric/gate/rubric.toml", RUBRIC),
    "suite": ("rubric/gate/test_gate.py", SUITE),
    "reference": ("reference/gate/python/gate.py", REFERENCE),
    "template": ("student_template/gate/python/gate.py", "class Gate:\n    pass\n"),
    "marks": ("reference/gate/harmless.toml", None),
    "hidden": ("rubric/gate/hidden/test_hidden.py", None),
    "runner": ("student_template/gate/python/runner.py", None),
}
BOUND = "python Gate.admits: changed bound: `>=` to `>` in `return age >= self._limit`"


@pytest.fixture
def verify(tmp_path):
    """Write the course, with some files replaced or (by None) left out, and verify it."""

    def run(*arguments, **changes):
        for key, (path, text) in FILES.items():
            if (text := changes.get(key, text)) is not None:
                (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / path).write_text(text, "utf-8")
        return evenhand("verify", "--jobs", 1, "--runs", 1, *arguments, cwd=tmp_path)

    return run


def failed(done):
    assert done.returncode == 1, done.stdout + done.stderr
    return re.findall(r"FAILED  (.*)", done.stdout)


def marks(*names):
    return f'schema = 1\n[[harmless]]\nreason = "The task leaves it open."\nfaults = {list(names)}\n'


def test_a_sound_course_passes_even_with_a_manual_criterion_and_a_template_that_earns_stock_points(verify):
    manual = '\n[[section.criterion]]\nid = "essay"\ntitle = "Essay"\npoints = 2\nmanual = true\n'
    template = REFERENCE.replace("return age >= self._limit", "pass")
    done = verify("--runs", 2, rubric=RUBRIC.replace("points = 4", "points = 6") + manual, template=template)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "full marks, but for 2 points that a person scores" in done.stdout
    assert "2 runs of the Python reference agree" in done.stdout


@pytest.mark.parametrize(
    ("changes", "claim", "told"),
    [
        ({"rubric": RUBRIC.replace("points = 3", "points = 2")}, "points add up", "add up to 3 points, not 4"),
        ({"suite": ""}, "suite fits", "'gate.admits' has no check"),
        ({"reference": None}, "reference earns", "Put a model solution in reference/gate/python/"),
        (
            {"template": f"{REFERENCE}\n# To be finished.\n"},
            "no behaviour points",
            "gate.admits.admits gives it points",
        ),
        ({"runner": "print(\n"}, "template loads", "runner.py, line 1"),
    ],
)
def test_each_mistake_is_one_failure(verify, changes, claim, told):
    done = verify(**changes)
    [failure] = failed(done)
    assert claim in failure
    assert told in done.stdout


def test_no_fault_is_planted_in_a_reference_that_fails_already(verify):
    done = verify("--mutants", reference=REFERENCE.replace(">=", "<"))
    assert failed(done) == ["The Python reference earns full marks", "Faults are planted"]
    assert "expected '[False, True]', actual '[True, False]'" in done.stdout
    assert done.stdout.endswith("\n0 of 0 faults caught\n")


def test_an_author_is_told_why_a_hidden_check_broke(verify):
    done = verify(rubric=RUBRIC + "hidden = true\n", suite="", hidden=SUITE + "    1 / 0\n")
    assert failed(done) == ["The Python reference earns full marks"]
    assert "rubric/gate/hidden/test_hidden.py, line 8: ZeroDivisionError" in done.stdout


def test_a_check_that_passes_only_now_and_then_is_found(verify, tmp_path):
    fickle = f"    import pathlib\n    trace = pathlib.Path({str(tmp_path / 'trace')!r})\n"
    fickle += "    assert not trace.exists()\n    trace.touch()\n"
    done = verify("--runs", 2, suite=SUITE + fickle)
    assert "2 runs of the Python reference agree" in failed(done)
    assert "gate.admits.admits differs from run to run: passed (3), wrong answer (0)." in done.stdout


@pytest.mark.parametrize("arguments", [["gaet"], ["--language", "c"], ["--only", "x"], ["--mutants", "--only", "nil"]])
def test_an_unusable_call_exits_with_2(verify, arguments):
    done = verify(*arguments)
    assert (done.returncode, done.stderr[:6]) == (2, "Error:")


def test_a_missing_jdk_is_the_machines_fault(tmp_path):
    done = evenhand("verify", "sleuth", "--runs", 1, "--course", ROOT, cwd=tmp_path, env={"PATH": "", "JAVA_HOME": ""})
    assert done.returncode == 3
    assert "JDK" in done.stderr


def test_a_survivor_is_shown_with_a_mark_that_outlives_other_edits(verify):
    done = verify("--mutants")
    assert failed(done) == ["The rubric catches 7 of the 8 faults in Python"]
    assert done.stdout.endswith("\n7 of 8 faults caught\n")
    assert re.search(r"- +return age >= self._limit\n *\+ +return age > self._limit\n", done.stdout)
    assert re.search(r"gate.state +4\n +gate.admits +6\n", done.stdout)
    assert "Planting faults in Python: 8/8" in done.stderr

    mark = textwrap.dedent(re.search(r" *\[\[harmless]]\n.*\n.*\n", done.stdout)[0])
    assert tomllib.loads(mark)["harmless"][0]["faults"] == [BOUND]
    edited = '"""A gate."""\n' + REFERENCE.replace("        return", "        # By age alone.\n        return")
    done = verify("--mutants", marks="schema = 1\n" + mark.replace('""', '"Either will do."'), reference=edited)
    assert done.returncode == 0, done.stdout
    assert done.stdout.endswith("\n7 of 7 faults caught\n")


def test_stale_marks_and_marks_on_caught_faults_fail(verify):
    done = verify("--mutants", "--only", "bound", suite=SUITE.replace("40", "18"), marks=marks(BOUND, "python Old: x"))
    assert failed(done) == ["The marks for Python in reference/gate/harmless.toml are right"]
    assert re.search(rf"yet caught by gate.admits.*\n +{BOUND}\n *Stale.*\n +python Old: x\n", done.stdout)


def test_a_criterion_that_nothing_fails_is_named(verify):
    idle = '\n[[section.criterion]]\nid = "gate.idle"\ntitle = "Idle"\npoints = 0\n'
    suite = SUITE.replace("40", "18") + '\n@criterion("gate.idle")\ndef test_idle(work):\n    pass\n'
    done = verify("--mutants", rubric=RUBRIC + idle, suite=suite)
    assert failed(done) == ["Every criterion catches a fault in Python"]
    assert "No fault makes gate.idle fail." in done.stdout


def test_a_check_that_breaks_on_a_fault_has_not_caught_it_even_if_hidden(verify):
    brittle = SUITE + "    1 / work.Gate(18).admits(18)\n"
    done = verify("--mutants", "--only", "bound", rubric=RUBRIC + "hidden = true\n", suite="", hidden=brittle)
    assert failed(done) == ["Faulty Python is graded without an error in a check"]
    assert "test_hidden.py, line 8: ZeroDivisionError" in done.stdout
    assert done.stdout.endswith("\n0 of 1 faults caught\n")


def test_an_import_left_unused_does_not_catch_a_dropped_statement(verify):
    rubric = RUBRIC.replace('"private_state", of = "Gate"', '"conventions"')
    reference = "import gc\n" + REFERENCE.replace("        return", "        gc.enable()\n        return")
    done = verify("--mutants", "--only", "gc.enable", "--only", "unused import", rubric=rubric, reference=reference)
    assert re.findall("Survived: (.*)", done.stdout) == ["dropped statement in Gate.admits"]
    assert done.stdout.endswith("\n1 of 2 faults caught\n")
