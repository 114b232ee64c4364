"""Like is matched with like, and a lone program or module is found under any name."""

import pytest

import evenhand
from evenhand.grading.identify import identify
from evenhand.intake import File, Upload
from evenhand.rubric.course import Course
from rubrics import small_rubric

HALVES = '[classes.Halves]\nmembers = ["public static int half(int number)"]'
DOUBLER = '[classes.Doubler]\nkind = "program"'
JAVA_MAIN = "public static void main(String[] words) { System.out.println(%s); }"


@pytest.fixture
def grade(tmp_path):
    def grade(declared, condition, files):
        suite = f'from evenhand.checks import *\n@criterion("it")\ndef test_it(work):\n    assert {condition}\n'
        course = {"rubric.toml": small_rubric("Small", declared, ("it", "It", 1)), "test_it.py": suite}
        for folder, texts in ("course/rubric/small", course), ("work", files):
            (tmp_path / folder).mkdir(parents=True)
            for name, text in texts.items():
                (tmp_path / folder / name).write_text(text, "utf-8")
        return evenhand.grade(tmp_path / "work", "small", course=tmp_path / "course")

    return grade


@pytest.mark.parametrize(
    "files",
    [
        {"week3.py": "def half(n):\n    return n // 2\n", "a_try.py": "from week3 import half\nprint(half(2))\n"},
        {"week3.py": "def half(n):\n    return n // 2\n", "halves.py": "# Write your code here.\n"},
        {"week3.py": "class Sums:\n    @staticmethod\n    def half(n):\n        return n // 2\n"},
        pytest.param(
            {"Week3.java": "class Week3 { static int half(int n) { return n / 2; } }"}, marks=pytest.mark.java
        ),
    ],
)
def test_the_file_that_has_the_functions_is_the_module(grade, files):
    result = grade(HALVES, "work.Halves.half(8) == 4", files)
    assert result.score == 1
    assert any("was graded as Halves" in note.message for note in result.notes)


@pytest.mark.parametrize(
    "files",
    [
        {"week3.py": "print(2 * 4)\n"},
        pytest.param(
            {
                "Main.java": f"class Main {{ {JAVA_MAIN % 'Aid.twice(4)'} }}",
                "Aid.java": f"class Aid {{ static int twice(int n) {{ return 2 * n; }} {JAVA_MAIN % 0} }}",
            },
            marks=pytest.mark.java,
        ),
    ],
)
def test_the_only_program_is_the_program(grade, files):
    result = grade(DOUBLER, 'run(work.Doubler).lines == ["8"]', files)
    assert result.score == 1
    assert any("was graded as Doubler" in note.message for note in result.notes)


def test_one_of_two_unrelated_programs_is_not_guessed(grade):
    assert grade(DOUBLER, 'run(work.Doubler).lines == ["8"]', {"a.py": "print(8)\n", "b.py": "print(9)\n"}).score == 0


@pytest.mark.java
def test_a_constant_is_not_taken_for_a_field(grade):
    declared = '[classes.Box]\nmembers = ["Box()", { is = "private int size", free = ["name"] }]'
    box = "class Box { static final int SIZE_LIMIT = 9; static final int SIZE = 8; private int held = 2; }"
    assert grade(declared, 'outline(work.Box, "size").name == "held"', {"Box.java": box}).score == 1


def test_a_constant_and_a_method_of_one_name_stay_apart(grade):
    declared = '[classes.Box]\nmembers = ["Box()", "static final int CAPACITY", "int capacity()"]'
    box = "class Box:\n    CAPACITY = 9\n    def capacity(self):\n        return 2\n"
    assert grade(declared, "(work.Box.CAPACITY, work.Box().capacity()) == (9, 2)", {"box.py": box}).score == 1


def test_an_assignment_of_tests_alone_is_told_by_what_they_import(tmp_path):
    for name in "pile", "queue_line":
        rubric = small_rubric(name, "", ("it", "It", 1, f'stock = [{{ check = "pytest", of = "{name}_tests.py" }}]'))
        (tmp_path / "rubric" / name / "python").mkdir(parents=True)
        (tmp_path / "rubric" / name / "rubric.toml").write_text(rubric)
        (tmp_path / "rubric" / name / "python" / f"{name}_tests.py").write_text(f"import {name}\ndef test_it(): ...\n")
    upload = Upload("work", (File("pile.py", b"size = 0"),))
    submission = identify(upload, Course(tmp_path), None, None)
    assert (submission.assignment.name, submission.selection.names) == ("pile", ["pile"])


def test_a_declared_parameter_may_go_by_keyword_only(grade):
    declared = '[classes.Sums]\nmembers = ["static int minus(int first, int takenAway)"]'
    source = "def minus(first, *, taken_away):\n    return first - taken_away\n"
    result = grade(declared, "work.Sums.minus(5, takenAway=2) == 3", {"sums.py": source})
    assert (result.score, result.classes[0].members[0].state) == (1, "found")
