import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.reports.difference import compare, line_up


def drawn(side):
    before, marked, after = ("".join(piece.text for piece in part) for part in side)
    return f"{before}[{marked}]{after}"


@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ("51", "52", ("[51]", "[52]")),
        ("1 Red", "1 Red ", ("1·Red[]", "1·Red[·]")),
        ("one two\n", "one\ttwo\n", ("one[·]two↵", "one[→]two↵")),
        ("1 Red", "1\u00a0Red", ("1[·]Red", "1[<U+00A0>]Red")),
        ("Card 1♠", "Card 1♠\ufe0f", ("Card·1♠[]", "Card·1♠[<U+FE0F>]")),
        ("a 1 b 2 c", "a 7 b 8 c", ("a·[1]·b·2·c", "a·[7]·b·8·c")),
        ("x", "", ("[x]", "[]")),
    ],
)
def test_the_first_difference_is_marked_and_visible(expected, actual, shown):
    compared = compare(expected, actual)
    assert (drawn(compared.expected), drawn(compared.actual)) == shown


def test_an_expectation_in_words_keeps_its_spaces():
    compared = compare("a number below thirteen", "40")
    assert drawn(compared.expected) == "[a number below thirteen]"
    assert compared.remark == ""


def test_letters_that_look_alike_are_told_apart():
    assert 'line 2: expected "a", got "\u0430" (U+0430)' in compare("One\nCard", "One\nC\u0430rd").remark


def test_a_difference_deep_in_long_text_is_kept():
    shown = drawn(compare("ab " * 50_000 + "yes" + " ab" * 999, "ab " * 50_000 + "no" + " ab" * 999).actual)
    assert "[no]" in shown
    assert len(shown) < 1000


def test_a_lost_item_does_not_put_the_rest_out_of_step():
    rows = line_up(list("abcdefghij"), list("abcdeghijk"))
    assert [row.kind for row in rows] == ["gap", *["same"] * 2, "missing", *["same"] * 4, "extra"]
    assert (rows[0].note, rows[3].expected) == ("3 matching items", (5, "f"))


def test_a_chance_match_does_not_pull_unlike_sequences_out_of_step():
    assert [row.kind for row in line_up(list("abcdx"), list("xefgh"))] == ["different"] * 5


def test_long_sequences_show_their_first_difference_and_admit_the_cut():
    items = [str(n) for n in range(5000)]
    rows = line_up(items, items[:3000] + items[3001:])
    assert [row.expected for row in rows if row.kind not in ("same", "gap")] == [(3000, "3000")]
    assert rows[-1].note == "the rest is not shown"


@settings(max_examples=40)
@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abc")))
def test_rows_differ_exactly_when_the_sequences_do(expected, actual):
    rows = line_up(expected, actual, limit=4)
    assert len(rows) <= 4
    assert any(row.kind not in ("same", "gap") for row in rows) == (expected != actual)
