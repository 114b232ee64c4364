"""Repairs and caveats, in every output."""

import pytest

from evenhand.reports.formats import gradescope
from evenhand.reports.formats.github_actions import annotate_result
from evenhand.reports.formats.junit import JUnit
from evenhand.reports.formats.markdown import class_row, result_blocks
from evenhand.reports.pages.report import render_report
from evenhand.reports.summary import ClassEntry, StudentId
from reports import results
from reports.views import BROKEN_LINKS, COLOURS, OVERFLOW, page_of, printed

TEXTS = {
    "terminal": lambda result: printed(result, force_terminal=True, color_system=None),
    "markdown": lambda result: "".join(result_blocks(result)),
    "gradescope": lambda result: gradescope.results(result, ())["output"],
    "actions": lambda result: "\n".join(map(str, annotate_result(result, None))),
}


@pytest.mark.parametrize("output", TEXTS)
@pytest.mark.parametrize(
    ("penalty", "worth"), [(None, "would score 10 / 10"), (3, "It earned 10 / 10, less a penalty of 3 points")]
)
def test_every_output_gives_the_edits_their_worth_and_the_caveats(output, penalty, worth):
    text = " ".join(TEXTS[output](results.mended(penalty)).split())
    for said in (worth, "at the end of this line", "may have cost you points", "No window can open"):
        assert said in text


def test_the_penalty_waits_on_all_the_errors_as_one():
    result = results.mended(3)
    result.problems = results.not_compiling().problems
    assert [fix.points for fix in result.fixes()] == [3]


def test_gradescope_adds_up_under_a_penalty_and_keeps_hidden_scores_hidden():
    page = gradescope.results(results.mended(3), ())
    assert page["score"] == sum(test["score"] for test in page["tests"]) == 7
    assert "Score: 7 / 10" in page["output"]
    assert "/ 10" not in gradescope.results(results.mended(), ["Fine"])["output"]


def test_code_that_was_mended_fails_a_junit_case():
    suites = JUnit()
    suites.add(ClassEntry(StudentId("ada", "Ada"), results.mended(3)))
    assert 'tests="4" failures="1"' in suites.render()


def test_a_class_table_has_both():
    row = class_row(ClassEntry(StudentId("ada", "Ada"), results.mended()))
    assert "2 as it is, 10 once mended." in row
    assert "No window can open" in row


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_report_adds_up_under_a_penalty(open_page, scheme):
    page = open_page(render_report(results.mended(3)), scheme=scheme, width=380)
    assert page.locator(".dial b, .bars b").all_inner_texts() == ["7", "10", "−3"]
    assert "UnoCard.java:7" in page.inner_text("#repairs")
    assert "No window can open" in page.inner_text("#caveats")
    assert (page.evaluate(BROKEN_LINKS), page.evaluate(OVERFLOW)) == ([], 0)
    assert page.evaluate(COLOURS)[0] >= 4.5


def test_the_class_page_asks_for_attention(open_page):
    page = open_page(page_of({"Ada": results.mended(), "Cy": results.mended(3)}))
    said = page.inner_text("#attention")
    for words in ("2 as it is, 10 once mended", "less a penalty of 3", "UnoCard.java:7", "No window can open"):
        assert words in said
    assert page.locator(".roster .tag.note").all_inner_texts() == ["10 if mended", "Mended"]
