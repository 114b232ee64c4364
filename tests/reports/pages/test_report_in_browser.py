"""The report in a real browser. `open_page` also fails a test on any request, script error or dialogue."""

import pytest

from evenhand.classroom.adjustments.totals import adjust
from evenhand.reports.pages.report import render_report
from evenhand.result import Adjustment
from reports import results
from reports.views import BROKEN_LINKS, COLOURS, OVERFLOW


@pytest.fixture(scope="module")
def report():
    return render_report(results.partly_right())


def test_the_page_tells_the_score_the_first_fix_and_each_check(open_page, report):
    page = open_page(report)
    assert page.inner_text(".dial").split() == ["40.75", "out", "of", "50"]
    bar, earned = (page.locator(f".bars li:nth-child(6) {part}").bounding_box() for part in (".bar", ".bar span"))
    assert earned["width"] / bar["width"] == pytest.approx(6 / 8, abs=0.01)

    assert "4 points wait on this" in page.inner_text("#first")
    assert page.inner_text("#first .actual dd") == '"UnoCard:·1··Red"'
    assert page.inner_text("#first .actual mark") == "·"
    assert "super.toString()" in page.inner_text("#first .flagged")
    assert page.locator(".reproduction").count() == 1, "two checks share this cause"

    assert not page.get_by_text("Twenty cards.").is_visible()
    assert page.get_by_text("An identical card is equal.").is_visible()
    assert page.inner_text("tr.missing").split() == ["8", "UnoCard:", "9", "Red", "missing"]
    assert "PokerCard: 4♠" in page.inner_text("#output")
    assert "protections" not in page.inner_text("footer")
    assert page.evaluate(BROKEN_LINKS) == []


def test_two_unlike_sentences_keep_all_their_words(open_page):
    thrown = results.check("Equal", "exception", expected="it finishes normally", actual="it throws KeyError")
    page = open_page(render_report(results.only(thrown)))
    assert page.locator("#first .values dd").all_inner_texts() == ["it finishes normally", "it throws KeyError"]


def test_a_failure_that_may_come_of_another_says_so_before_the_details(open_page):
    dealing = results.check("Dealing", "wrong_answer", expected="51", actual="52", relies_on="Deck.remove")
    told = open_page(render_report(results.only(dealing))).inner_text("#first")
    assert told.index("calls Deck.remove, which fails") < told.index("51")


def test_a_compile_problem_leads(open_page):
    page = open_page(render_report(results.not_compiling()))
    assert page.inner_text("#first .compiler") == "';' expected"
    assert page.inner_text("#first .flagged").strip() == "return color"
    assert "3.5 points wait on this" in page.inner_text("#first")
    assert "cannot find symbol" in page.inner_text("#problems")
    assert page.locator("#checks a[href='#first']").count() == 2
    assert page.evaluate(BROKEN_LINKS) == []


def test_the_diagram_draws_inheritance_and_says_each_state(open_page, report):
    page = open_page(report)
    card, uno, poker, _ = (box.bounding_box() for box in page.locator(".box").all())
    arrow = page.locator(".box + .arrow").bounding_box()
    assert arrow["y"] == pytest.approx(card["y"] + card["height"], abs=1)
    assert arrow["y"] < uno["y"] == poker["y"]
    assert uno["x"] + uno["width"] < arrow["x"] + arrow["width"] / 2 < poker["x"]
    assert "Different: named getColour" in page.inner_text(".box .different")
    assert page.inner_text(".box .missing").split() == ["+", "getSuit():", "char", "Missing"]
    assert page.locator(".box li").get_by_role("img", name="Found").count() == 8


def test_the_keyboard_reaches_groups_and_follows_findings(open_page, report):
    page = open_page(report)
    page.keyboard.press("Tab")
    assert page.inner_text(":focus") == "Skip to the content"
    page.focus("#next li:last-child a")
    page.keyboard.press("Tab")
    assert page.locator(":focus").evaluate("node => getComputedStyle(node).outlineStyle") == "solid"
    page.keyboard.press("Enter")
    assert page.get_by_text("The classes are in package").is_visible()

    page.press("#file1 summary", "Enter")
    assert not page.is_visible("#file1-15")
    page.press(".trace a", "Enter")
    assert "other.toString()" in page.inner_text(":target")
    assert 0 < page.locator(":target").bounding_box()["y"] < 800
    page.press(":target + .remark", "Enter")
    assert "No card equals null." in page.inner_text(":target")


def test_light_and_dark_are_both_legible(open_page, report):
    page = open_page(report)
    contrast, brightness = page.evaluate(COLOURS)
    assert contrast >= 4.5
    assert brightness > 0.8
    page.emulate_media(color_scheme="dark")
    contrast, brightness = page.evaluate(COLOURS)
    assert contrast >= 4.5
    assert brightness < 0.1


def test_print_is_light_and_unfolded(open_page, report):
    page = open_page(report, scheme="dark")
    folded = page.locator("details:not([open])").count()
    page.evaluate(
        "addEventListener('beforeprint', () => seen = document.querySelectorAll('details:not([open])').length)"
    )
    page.pdf(page_ranges="1")
    assert page.evaluate("seen") == 0
    assert page.locator("details:not([open])").count() == folded > 0
    page.emulate_media(media="print")
    assert page.evaluate(COLOURS)[1] > 0.8


def test_a_phone_needs_no_sideways_scroll_and_no_scripts(open_page, report):
    page = open_page(report, width=320, scripts=False)
    assert page.evaluate(OVERFLOW) == 0
    page.click("#section1 summary")
    assert page.get_by_text("The classes are in package").is_visible()


def test_hostile_text_stays_text(open_page):
    page = open_page(render_report(results.hostile()))
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    for part in ("h1", "#first", "#checks", "#notes", "#classes", "#output", "#file1-1"):
        assert "<script>alert(1)</script>" in page.inner_text(part)
        assert "<U+0000><U+D800><U+001B>[2J" in page.inner_text(part)
    assert page.evaluate(BROKEN_LINKS) == []
    for width in (1200, 320):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(OVERFLOW) == 0


def test_an_incomplete_score_says_so(open_page):
    page = open_page(render_report(results.incomplete()))
    assert "Pending: 5 points" in page.inner_text("#score")
    assert "covers the visible checks only: 3 points" in page.inner_text("#score")
    assert "protections: network." in page.inner_text("footer")


def test_a_grader_error_is_no_score(open_page):
    page = open_page(render_report(results.grader_error()))
    assert page.inner_text(".dial") == "No score"
    assert "not your mistake" in page.inner_text("#score")
    assert page.locator("#first").count() == 0


def test_adjustments_stand_beside_the_automatic_score(open_page):
    lines = [Adjustment(criterion="Text", score=3, comment=results.HOSTILE), Adjustment(change=-1.5, outdated=True)]
    page = open_page(render_report(adjust(results.partly_right(), lines)), width=320)
    assert page.inner_text(".dial b") == "42.25"
    assert page.locator("#adjustments .points").all_inner_texts() == [
        "Automatic score 40.75 · final score 42.25",
        "automatic 0 · set to 3 / 3",
        "−1.5 points",
    ]
    assert "<script>alert(1)</script>" in page.inner_text("#adjustments")
    assert "has changed" in page.inner_text("#adjustments li:last-child")
    assert "Adjusted from 0" in page.inner_text("#section4")
    assert (page.evaluate(OVERFLOW), page.evaluate(BROKEN_LINKS)) == (0, [])
