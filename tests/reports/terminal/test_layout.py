import re

import pytest
from rich.cells import cell_len

from evenhand.result import Finding, Status
from reports import results
from reports.results import check, only
from reports.views import printed

STYLE = re.compile(r"\x1b\[[\d;]*m")


def test_the_first_fix_is_told_in_full_and_the_others_in_a_line():
    text = printed(results.partly_right())
    assert "Score 40.75 / 50" in text
    assert re.search(r"UnoCard +██████░░░░ +7/11", text)
    assert "4 points wait on this" in text
    assert '  Actual    "UnoCard:·1··Red"\n' + " " * 24 + "^" in text
    assert text.count("new UnoCard(1") == 1
    assert "Threw an exception: No card equals null. (+1)" in text
    assert "NullPointerException" not in text


def test_everything_tells_each_failed_check():
    result = results.partly_right()
    text = printed(result, everything=True)
    assert all(each.title in text and each.message in text for _, each in result.failures())
    assert re.search(r"missing +\[8\] UnoCard: 9 Red\n", text)
    assert "m02/Card.java:15  Card.equals" in text


def test_a_compile_problem_leads():
    text = printed(results.not_compiling())
    order = ["3.5 points wait", "m02/UnoCard.java:7", "return color", "';' expected", "semicolon", "Costly"]
    assert sorted(order, key=text.index) == order


def many_failures():
    return only(*(check(f"Check {n}", Status.MISSING, reproduction="step();\n" * 50 + "last();") for n in range(60)))


@pytest.mark.parametrize("make", [results.partly_right, results.hostile, many_failures])
@pytest.mark.parametrize("width", [50, 80])
def test_it_fits_one_screen(make, width):
    lines = STYLE.sub("", printed(make(), width=width, force_terminal=True)).splitlines()
    assert len(lines) <= 24
    assert max(map(cell_len, lines)) <= width


def test_what_is_left_out_is_counted():
    text = printed(many_failures())
    assert "and 54 more to fix" in text
    assert re.search(r"… 37 earlier lines\n(.*step.*\n)+.*last\(\);", text)


def test_no_blank_line_follows_those_that_are_left_out():
    wrong = check("Long", Status.WRONG_ANSWER, reproduction="import a;\n" * 9 + "\n" + "step();\n" * 13)
    assert re.search(r"… 10 earlier lines\n +step", printed(only(wrong)))


def test_a_long_statement_is_folded_as_code_and_never_cut_in_two():
    last = "System.out.println(player.howManyColourShape(Colour.RED, Shape.CIRCLE));    // expected 0, got 3"
    wrong = check("Long", Status.WRONG_ANSWER, reproduction="step();\n" * 50 + last, hint="Look again.\n" * 50)
    text = re.sub(r"(?m)^ {12}", "", printed(only(wrong), force_terminal=True, color_system=None))
    assert "\nSystem.out.println(\n    player.howManyColourShape(Colour.RED, Shape.CIRCLE));\n// expected 0" in text


def test_a_failure_that_may_come_of_another_says_so():
    assert "calls `Deck.remove`" in printed(only(check("Dealing", Status.WRONG_ANSWER, relies_on="Deck.remove")))


def test_the_pointer_stays_under_a_difference_far_along_a_line():
    wrong = check("Long", Status.WRONG_ANSWER, expected="漢 " * 90 + "a end", actual="漢 " * 90 + "Z end")
    actual, pointer = re.search(r"(  Actual.*)Z.*\n( *)\^", printed(only(wrong))).groups()
    assert cell_len(actual) == len(pointer)


def test_colour_is_for_terminals_that_want_it():
    result, terminal = results.partly_right(), {"force_terminal": True, "color_system": "standard"}
    assert "\x1b[" in printed(result, **terminal)
    assert "\x1b" not in printed(result)
    assert "\x1b" not in printed(result, environ={"NO_COLOR": "1"}, **terminal)


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_hostile_text_stays_text(encoding):
    result = results.hostile(results.HOSTILE[:200])
    text = printed(result, everything=True, encoding=encoding, width=110, force_terminal=True, color_system="standard")
    text = STYLE.sub("", text)
    assert text.replace("\n", "").isprintable()
    for literal in ("[bold]x[/nope]", ":smile:", "<U+001B>[2J", "<U+D800>"):
        assert literal in text
    assert ("♠" if encoding == "utf-8" else "\\u2660") in text


@pytest.mark.parametrize("everything", [False, True])
def test_an_incomplete_score_says_so_and_hidden_checks_keep_their_secrets(everything):
    text = printed(results.incomplete(), everything=everything)
    for said in ("Pending: 5 points", "covers the visible checks only", "Ties are noticed.", "protections: network"):
        assert said in text
    assert not re.search("SECRET|exception|Card.java", text)


def test_a_grader_error_is_no_score():
    text = printed(results.grader_error())
    assert "No score" in text
    assert "not your mistake" in text
    assert "Fix this" not in text


def test_full_marks():
    assert "Score 1 / 1  Full marks" in printed(only(check("Fine")))


def test_an_exception_shows_the_line_that_threw():
    text = printed(results.partly_right(), everything=True)
    assert "threw NullPointerException.\n  Your line return toString().equals(other.toString());\n" in text


def test_a_long_sequence_gives_its_true_length():
    items = {"expected_items": ["hi"], "actual_items": [str(n) for n in range(200)], "actual_count": 1000}
    text = printed(only(check("Echo", Status.WRONG_ANSWER, **items)), everything=True)
    assert "Actual (1,000)" in text
    assert "the rest is not shown" in text


@pytest.mark.parametrize("width", range(50, 59))
def test_no_line_is_cut_in_mid_word(width):
    words = "elephant " * 150
    wrong = check("Words", Status.WRONG_ANSWER, 5, expected=f"{words}a {words}", actual=f"{words}Z {words}")
    text = printed(only(wrong, check(words, Status.UNMET), title=words, notes=[Finding(message=words)]), width=width)
    assert set(re.findall(r"(\w+)…|…(\w+)", text)) == {("elephant", "")}


def test_a_note_keeps_the_advice_at_its_end():
    result = only(check("Fine"))
    result.notes = [Finding(message="A long note. " * 8 + "Rename it.")]
    assert "Rename it." in printed(result, width=80)
