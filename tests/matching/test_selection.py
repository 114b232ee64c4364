"""A lone program or module is found under any name."""

import pytest

from commands import write
from evenhand.grading.identify import identify
from evenhand.intake import File, Upload
from evenhand.rubric.course import Course
from rubrics import small_rubric

HALVES = '[classes.Halves]\nmembers = ["public static int half(int number)"]'
DOUBLER = '[classes.Doubler]\nkind = "program"'
HALF = "def half(n):\n    return n // 2\n"
JAVA_MAIN = "public static void main(String[] words) { System.out.println(%s); }"


@pytest.mark.parametrize(
    ("declared", "files", "chosen"),
    [
        (HALVES, {"week3.py": HALF, "a_try.py": "from week3 import half\nprint(half(2))\n"}, ["week3"]),
        (HALVES, {"week3.py": HALF, "halves.py": "# Write your code here.\n"}, ["week3"]),
        (HALVES, {"Week3.java": "class Week3 { static int half(int n) { return n / 2; } }"}, ["Week3"]),
        (
            DOUBLER,
            {
                "Main.java": f"class Main {{ {JAVA_MAIN % 'Aid.twice(4)'} }}",
                "Aid.java": f"class Aid {{ static int twice(int n) {{ return 2 * n; }} {JAVA_MAIN % 0} }}",
            },
            ["Main"],
        ),
        (DOUBLER, {"a.py": "print(8)\n", "b.py": "print(9)\n"}, []),
    ],
)
def test_the_file_that_does_the_work_is_chosen_unless_two_do(tmp_path, declared, files, chosen):
    rubric = small_rubric("Small", declared, ("it", "It", 1, 'stock = [{ check = "classes" }]'))
    course = Course(write(tmp_path, {"rubric/small/rubric.toml": rubric}))
    upload = Upload("work", tuple(File(name, text.encode()) for name, text in files.items()))
    assert identify(upload, course, course.assignment("small"), None).selection.names == chosen


def test_it_is_graded_under_the_declared_name(grade):
    sums = "class Sums:\n    @staticmethod\n    def half(n):\n        return n // 2\n"
    condition = 'work.Halves.half(8) == 4 and run(work.Doubler).lines == ["8"]'
    result = grade(f"{HALVES}\n{DOUBLER}", condition, {"week3.py": sums, "week4.py": "print(2 * 4)\n"})
    assert result.score == 1
    assert [note.message.partition(",")[0] for note in result.notes] == [
        "Sums was graded as Halves",
        "week4 was graded as Doubler",
    ]


def test_an_assignment_of_tests_alone_is_told_by_what_they_import(tmp_path):
    for name in "pile", "queue_line":
        rubric = small_rubric(name, "", ("it", "It", 1, f'stock = [{{ check = "pytest", of = "{name}_tests.py" }}]'))
        (tmp_path / "rubric" / name / "python").mkdir(parents=True)
        (tmp_path / "rubric" / name / "rubric.toml").write_text(rubric)
        (tmp_path / "rubric" / name / "python" / f"{name}_tests.py").write_text(f"import {name}\ndef test_it(): ...\n")
    upload = Upload("work", (File("pile.py", b"size = 0"),))
    submission = identify(upload, Course(tmp_path), None, None)
    assert (submission.assignment.name, submission.selection.names) == ("pile", ["pile"])
