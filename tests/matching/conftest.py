import pytest

import evenhand
from commands import write
from rubrics import small_rubric


@pytest.fixture
def grade(tmp_path):
    """Grade some files on one condition, with these declarations in the rubric."""

    def grade(declared, condition, files):
        suite = f'from evenhand.checks import *\n@criterion("it")\ndef test_it(work):\n    assert {condition}\n'
        rubric = small_rubric("Small", declared, ("it", "It", 1))
        write(tmp_path / "course/rubric/small", {"rubric.toml": rubric, "test_it.py": suite})
        return evenhand.grade(write(tmp_path / "work", files), "small", course=tmp_path / "course")

    return grade
