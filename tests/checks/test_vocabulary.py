"""What a first-year course needs: each check passes right code, fails wrong code, and shows how to see that."""

import re
import subprocess
import sys

import pytest

import evenhand
from checks.first_year import SUITE, make_course, solution
from commands import LANGUAGES, ROOT, lost, write
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.intake import read_upload
from evenhand.rubric.course import Course

NAMES = re.findall(r"def test_(\w+)", SUITE)
STRUCTURE = ["Shape", "Polygon", "Square", "Circle", "Pile"]

# For each check of the wrong solution: a part of the message, and the end of what the reproduction prints.
# A pair holds Java's, then Python's.
FAILURES = {
    "mean": ("gave the wrong answer", "0.5"),
    "decimal": ("gave the wrong answer", "1.25"),
    "grid": ("gave the wrong answer", "[[1, 2], [3, 4]]"),
    "array_in_place": ("sort had the wrong effect", "[3, 1, 2]"),
    "list_in_place": ("had the wrong effect", ("[ccc]", "['ccc']")),
    "map_in_place": ("bump had the wrong effect", ("{a=5}", "{'a': 5}")),
    "map": ("counted gave", ("{a=10}", "{'a': 10}")),
    "set": ("shared gave", ("[1]", "{1}")),
    "overloads": ("kind gave", "other"),
    "data": ("lines gave", "3"),
    "nameless_class": ("area gave", "0.5"),
    "interface": ("A Square came back where a Circle was needed", "a square"),
    "abstract": ("describe gave", "4 edges"),
    "generics": ("at gave", "7"),
    "nothing_thrown": (("should throw IllegalArgumentException", "should throw ValueError"), ""),
    "another_thrown": (
        ("but should throw NoSuchElementException or IllegalState", "but should throw LookupError or RuntimeError"),
        ("ArithmeticException", "ZeroDivisionError"),
    ),
    # Python's is a NotImplementedError: a method still to write, which needs no reproduction.
    "slip_thrown": (("Pile.at threw", "Write Pile.at"), ("NullPointerException", "")),
    "message": ("threw Full with the wrong message", "Full: Oh no"),
    "after_throwing": ("gave the wrong answer", "2"),
    "main": ("printed the wrong text", "Name? Hi, Ann"),
    "main_dies": ("So the output is not complete", ("NoSuchElementException", "list index out of range")),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), SUITE, STRUCTURE)


@pytest.mark.parametrize("language", LANGUAGES)
def test_right_code_earns_everything(course, language, tmp_path):
    result = evenhand.grade(solution(tmp_path, language, 1), "all", course=course)
    assert [(check.id, check.message) for _, check in result.failures()] == []
    assert (result.score, result.problems, result.notes) == (len(NAMES) + len(STRUCTURE), [], [])


def follow_instructions(folder, instructions):
    """What a Python program prints when it is started, and typed to, as its reproduction says."""
    command, *typed = re.findall(r"^#     (.*)", instructions, re.MULTILINE)
    command = [sys.executable, *command.split()[1:]]
    done = subprocess.run(command, cwd=folder, input="\n".join(typed) + "\n", capture_output=True, text=True)
    return (done.stdout + done.stderr).strip()


def run_reproductions(folder, language, reproductions):
    """What each prints, and then any exception."""
    if language == "java":
        body = "".join(
            f'try {{\n{each}\n}} catch (Throwable e) {{ System.out.println(e); }}\nSystem.out.print("\\f");\n'
            for each in reproductions
        )
        write(folder, {"Again.java": f"class Again {{ public static void main(String[] a) {{\n{body}}} }}"})
        subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", *folder.glob("*.java")], check=True)
        command = ["java", "-cp", folder, "Again"]
    else:
        script = f"for each in {reproductions!r}:\n try: exec(each, {{}})\n"
        script += " except Exception as e: print(f'{type(e).__name__}: {e}'.strip(': '))\n print(end='\\f')"
        command = [sys.executable, "-c", script]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return [each.strip() for each in printed.split("\f")[:-1]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_wrong_code_fails_with_reproductions_that_run(course, language, tmp_path):
    folder = write(solution(tmp_path, language, 2), {"poem.txt": "one\ntwo\n"})
    result = evenhand.grade(folder, "all", course=course)
    assert lost(result) == set(NAMES)
    checks = {criterion.id: check for criterion, check in result.failures()}
    printed = run_reproductions(folder, language, [checks[name].reproduction or "" for name in NAMES])
    for name, text in zip(NAMES, printed, strict=True):
        if language == "python" and name.startswith("main"):
            text = follow_instructions(folder, checks[name].reproduction)
        said, shown = (each if isinstance(each, str) else each[language == "python"] for each in FAILURES[name])
        assert said in checks[name].message, name
        assert checks[name].reproduction or (name, language) == ("slip_thrown", "python")
        assert text.endswith(shown) if shown else not text, checks[name].reproduction
    assert checks["mean"].expected == "0.433333, give or take 0.00005"
    assert checks["slip_thrown"].expected == ("it throws an exception on purpose" if language == "java" else None)
    assert (checks["decimal"].expected, checks["decimal"].actual) == ("about 2.5", "1.25")
    assert (checks["message"].expected, checks["message"].actual) == ("a message with “FULL” in it", "Oh no")


def grade_python(tmp_path, suite, **more):
    course = make_course(tmp_path / "course", suite, **more)
    return evenhand.grade(solution(tmp_path / "work", "python", 1), "all", course=course)


def test_a_class_of_static_methods_may_be_a_class_in_python_too(tmp_path):
    source = "class ListTools:\n    @staticmethod\n    def half(value):\n        return value / 2\n"
    course = make_course(tmp_path / "course", "def test_half(work):\n    assert work.ListTools.half(3) == 1.5\n")
    assert evenhand.grade(write(tmp_path / "work", {"list_tools.py": source}), "all", course=course).score == 1


def test_an_authors_slips_are_not_charged_to_the_student(tmp_path):
    slips = {
        "assert work.Pile(1).size == 0": "Pile.size is a method. Call it",
        "assert work.Pile(1).size": "Pile.size is a method. Call it",
        "work.Pile(1).radius()": "declares no radius in Pile",
        "work.Pile.size()": "does not declare Pile.size as static",
        "work.Pile(1, 2)": "no constructor of Pile that takes 2",
        "after(work.ListTools.half, 2)": "`after` needs at least 1",
        "with raises('argument'): work.Pile(-1)": "takes `work` first",
        "with raises(work, 'bad'): work.Pile(-1)": "takes an exception's class or its name, or one of 'argument'",
        "with raises(work): pass": "calls none of the student's code",
    }
    result = grade_python(tmp_path, "".join(f"def test_{i}(work):\n    {slip}\n" for i, slip in enumerate(slips)))
    assert result.score is None
    for (_, check), words in zip(result.failures(), slips.values(), strict=True):
        assert check.status == "grader_fault"
        assert words in check.message


def test_the_report_never_shows_a_run_that_a_hidden_check_made(tmp_path):
    hidden = "def test_secret(work):\n    run(work.Greeter, 'Secret', 1, typed='Bo')\n"
    shown = "def test_shown(work):\n    run(work.Greeter, 'Hi', 1, typed='Al')\n"
    assert grade_python(tmp_path / "a", "def test_other(work): pass\n", hidden=hidden).output is None
    assert grade_python(tmp_path / "b", shown, hidden=hidden).output.text == "Name? Hi, Al\n"


def test_the_report_never_shows_a_run_that_only_learnt_a_choice():
    upload = read_upload(ROOT / "reference/module02/python", [".py"])
    submission = identify(upload, Course(ROOT), Course(ROOT).assignment("module02"), "python")
    assert grade_submission(submission, only="card.value").output is None
    assert grade_submission(submission, only="main.sort").output.text
