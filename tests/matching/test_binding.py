"""Functions that belong to no declared class: where they are found, and what a student reads of them."""

import json
import re

import pytest

import evenhand
from rubrics import small_rubric

FUNCTIONS = """functions = [
    "int half(int number)",
    "String repeatText(String text, int times)",
    "int area(int side)",
    "int area(int width, int height)",
]"""
SUITE = '''
from evenhand.checks import criterion, outline, reaches

@criterion("half")
def test_half(work):
    """Halves."""
    assert work.half(8) == 4
    assert reaches(work.half)[0] is outline(work.half)

@criterion("repeat")
def test_repeat(work):
    """Repeats."""
    assert work.repeatText("ab", 2) == work.repeat_text("ab", 2) == "abab"

@criterion("area")
def test_area(work):
    """Multiplies."""
    assert (work.area(3), work.area(2, 5)) == (9, 10)
'''
HALF = "def half(number):\n    return number // 2\n"
REPEAT = "def repeat_text(text, times):\n    return text * times\n"
AREA = "def area(width, height=None):\n    return width * (height or width)\n"


@pytest.fixture
def grade(tmp_path):
    criteria = [(name, name, 1) for name in ("half", "repeat", "area")]
    criteria.append(("form", "Form", 1, 'stock = [{ check = "interface" }]'))
    criteria.append(("rules", "Rules", 1, 'stock = [{ check = "forbidden", names = ["divmod", "Math.floorDiv"] }]'))
    other = small_rubric(
        "Other", 'functions = ["int twice(int number)"]', ("a", "A", 1, 'stock = [{ check = "classes" }]')
    )
    course = {
        "rubric/drills/rubric.toml": small_rubric("Drills", FUNCTIONS, *criteria),
        "rubric/drills/test_drills.py": SUITE,
        "rubric/other/rubric.toml": other,
    }

    def grade(files, assignment=None):
        for name, text in (course | {f"work/{name}": text for name, text in files.items()}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return evenhand.grade(tmp_path / "work", assignment, course=tmp_path)

    return grade


def failures(result):
    return {criterion.id: check for criterion, check in result.failures()}


def test_they_are_found_in_several_files_and_name_the_assignment(grade):
    files = {
        "a.py": HALF,
        "a_old.py": "def half(n): return 0",
        "more/b.py": REPEAT + AREA,
        "notes.py": "divmod(1, 2) +",
    }
    result = grade(files)
    assert (result.score, [source.path for source in result.sources]) == (5, ["a.py", "more/b.py"])


@pytest.mark.java
def test_in_java_they_are_static_methods_of_any_class(grade):
    result = grade(
        {
            "A.java": "class A { static int area(int s) { return s * s; }\n"
            "  static class In { private static int half(int n) { return Math.floorDiv(n, 2); } } }",
            "B.java": "class B { static int area(int w, int h) { return w * h; }\n"
            "  static String repeatText(int times, String text) { return text.repeat(times); } }",
        }
    )
    lost = failures(result)
    assert set(lost) == {"form", "rules"}
    assert lost["form"].message == "repeatText should take its parameters in the order text, times."
    assert (lost["rules"].file, lost["rules"].line) == ("A.java", 2)


@pytest.mark.java
def test_a_forgotten_static_costs_only_the_interface(grade):
    lost = failures(grade({"A.java": "class A { int half(int n) { return n / 2; } }"}, "drills"))
    assert set(lost) == {"repeat", "area", "form"}
    assert lost["form"].findings[0].message == "half should be static."


def test_a_near_miss_costs_only_the_interface_and_a_broken_function_fails_alone(grade):
    lost = failures(grade({"a.py": HALF.replace("// 2", "// ") + AREA, "b.py": REPEAT.replace("repeat", "repaet")}))
    assert set(lost) == {"half", "form"}
    assert lost["form"].message == "repaet_text should be named repeat_text."


@pytest.mark.parametrize("text", [HALF.replace("2", "3"), "print('hello')"])
def test_no_student_reads_of_a_class(grade, text):
    result = grade({"a.py": text}, "drills")
    assert failures(result)["repeat"].message == "There is no function `repeat_text(text: str, times: int) -> str` yet."
    assert "Write the function repeat_text(text: str, times: int) -> str" in [item.message for item in result.todo]
    told = [*failures(result).values(), *result.todo, *result.notes, *result.problems]
    assert not re.findall(r".{30}\bclass.{30}", json.dumps([part.model_dump(mode="json") for part in told]))
    assert [(box.name, len(box.members)) for box in result.classes] == [("Functions", 4)]
