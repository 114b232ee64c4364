import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.reports.terminal.wrap import fold

TEXTS = st.text("a ,#/()[\"'\\", max_size=12)
VALUES = st.recursive(TEXTS | st.integers(0, 99), lambda inner: st.lists(inner, max_size=4), max_leaves=12)


@given(VALUES, TEXTS, st.integers(18, 60))
def test_a_folded_statement_means_the_same(value, remark, width):
    line = f"a, b = show({value!r}, other())  # expected {remark}, got something else"
    assert ast.dump(ast.parse("\n".join(fold(line, width)))) == ast.dump(ast.parse(line))


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("deal(); // short", ["deal(); // short"]),
        ('say("a // b");    // expected one, got two', ['say("a // b");', "// expected one, got two"]),
        ("print(first(1, 2), second(3, 4), 5)", ["print(first(1, 2),", "    second(3, 4), 5)"]),
        ("    # This remark is too long for it.", ["    # This remark is too", "    # long for it."]),
    ],
)
def test_where_a_line_is_folded(line, rows):
    assert fold(line, 25) == rows
