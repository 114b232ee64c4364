import pytest

from evenhand.reports.terminal.console import Text


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("one two three", ["one two", "three"]),
        ("  an indented\n\nline", ["  an", "indente", "d", "", "line"]),
        ("漢字漢字漢 x", ["漢字漢", "字漢 x"]),
    ],
)
def test_wrapping(text, rows):
    assert [row.plain for row in Text(text).wrap(7)] == rows


def test_a_style_follows_its_words_into_the_next_row():
    rows = (Text("a ") + Text("red word", "bold red")).wrap(5)
    assert [row.coloured() for row in rows] == ["a \x1b[1;31mred\x1b[0m", "\x1b[1;31mword\x1b[0m"]
