import pytest

from evenhand.errors import InputError, RubricError
from evenhand.rubric.course import Assignment, bundled_course


def test_a_supplied_file_that_is_no_source_is_refused_by_name(tmp_path):
    (tmp_path / "java").mkdir()
    (tmp_path / "java" / "acm.zip").write_bytes(b"PK\x03\x04\xca\xfe")
    with pytest.raises(RubricError, match=r"acm\.zip is not UTF-8 text.*source files"):
        Assignment(tmp_path).supplied("java")


def test_the_bundled_sections_have_the_right_points():
    totals = {each.name: [section.points for section in each.rubric.sections] for each in bundled_course().assignments}
    assert totals == {"gofish": [25, 55, 5, 15], "module02": [2, 5, 12, 11, 11, 8, 1], "sleuth": [10, 30, 60]}


def test_an_unknown_assignment_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'gofish'"):
        bundled_course().assignment("go-fish")
