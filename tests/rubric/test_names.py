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


def test_each_single_edit_of_a_long_name_is_a_near_miss():
    name = "duplicates"
    for at in range(len(name)):
        edited = [name[:at] + name[at + 1 :], name[:at] + "z" + name[at:], name[:at] + "z" + name[at + 1 :]]
        assert [edit_distance(name, other) for other in edited] == [1, 1, 1]
    assert edit_distance(name, "dzplicatez") == 2
