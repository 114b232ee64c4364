from fractions import Fraction

import pytest

from evenhand.errors import RubricError
from evenhand.rubric.loader import load_rubric

RUBRIC = """\
schema = 1
title = "Counter"
points = 0.3

[classes.Counter]
members = ["public int count()"]

[[section]]
id = "all"
title = "All"
points = 0.3

[[section.criterion]]
id = "first"
title = "First"
points = 0.1

[[section.criterion]]
id = "second"
title = "Second"
points = 0.2
stock = [{ check = "interface", of = "Counter" }]
"""


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "rubric.toml"
    path.write_bytes(text.encode(encoding))
    return load_rubric(path)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_points_add_up_exactly(tmp_path, encoding, newline):
    assert load(tmp_path, RUBRIC.replace("\n", newline), encoding).points == Fraction(3, 10)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('title = "First"', 'titel = "First"', "section[all].criterion[first].titel: unknown key"),
        ("points = 0.1", "points = 0.15", "section[all]: its criteria add up to 0.35 points, not 0.3"),
        ("points = 0.1", 'points = "one"', "section[all].criterion[first].points: points must be a number"),
        ("points = 0.1", "points = -1", "points must be a number, 0 or more"),
        ('id = "second"', 'id = "first"', "criterion 'first': the id is used twice"),
        ("int count()", "int count(", "classes.Counter.members[1].is: cannot read 'public int count('"),
        ('of = "Counter"', 'of = "Countr"', "`of` must name a declared class: Counter"),
        ('check = "interface"', 'check = "interfaces"', "stock[1].check: Input should be"),
        ("schema = 1", "schema = 2", "Upgrade Evenhand"),
        ("members = ", "functions = ", "classes.Counter.functions: unknown key. Move it above the first table"),
        ("[classes.Counter]\nmembers = [", 'functions = ["int size", ', "'size' needs a result type and brackets"),
        ('[classes.Counter]\nmembers = ["public int count()"]', "", "declare a class, or `functions`"),
        ('check = "interface", of = "Counter"', 'check = "forbidden"', "it needs `names`"),
        ('check = "interface", of = "Counter"', 'check = "forbidden", names = ["sort()"]', "not a name as code writes"),
        ('check = "interface", of = "Counter"', 'check = "junit"', "`of` must name a test class"),
        ("schema = 1", "", "schema: this key is missing"),
        ('title = "All"', "title = All", "is not valid TOML: Invalid value (at line 10"),
    ],
)
def test_a_mistake_is_refused_with_file_key_and_cause(tmp_path, old, new, told):
    with pytest.raises(RubricError) as refusal:
        load(tmp_path, RUBRIC.replace(old, new))
    assert "rubric.toml" in str(refusal.value)
    assert told in str(refusal.value)
