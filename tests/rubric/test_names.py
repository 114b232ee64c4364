import pytest

from evenhand.rubric.names import edit_distance


@pytest.mark.parametrize(
    ("declared", "found", "expected"),
    [
        ("getColour", "getColor", 1),
        ("hasCard", "hascard", 0),
        ("howManyColourShape", "how_many_shape_colour", 0),
        ("containsDuplicates", "containsDuplicate", 1),
        ("shuffle", "shuflfe", 1),
        ("getNext", "setNext", None),
        ("deal", "dial", None),
        ("howManyColour", "howManyNumber", None),
    ],
)
def test_near_misses(declared, found, expected):
    assert edit_distance(declared, found) == expected
