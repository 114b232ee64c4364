"""The class page in a real browser."""

import pytest

from evenhand.reports.pages.report import write_result
from evenhand.reports.summary import Notice
from reports.results import HOSTILE
from reports.views import COLOURS, OVERFLOW, graded, page_of, ungradable


@pytest.fixture
def results():
    return {
        "Bo": graded(True),
        "Cy 10": graded(False),
        "Cy 9": ungradable("Only a PDF."),
        "Zoë #1 50% 李/雷": graded(False),
    }


def names(page):
    return page.locator(".roster tbody tr:visible a").all_inner_texts()


def test_the_page_tells_who_needs_attention_the_spread_and_what_to_teach(open_page, results):
    page = open_page(page_of(results, [Notice("Left out", ["notes.txt"])]))
    assert page.locator(".figures dd").all_inner_texts() == ["9", "7", "3", "1"]
    assert page.locator(".histogram b").all_inner_texts() == ["", "", "", "1", "", "", "", "", "", "2"]
    assert page.locator("#attention li").all_inner_texts() == ["Cy 9 Only a PDF.", "Bo 3 out of 10", "Bo", "notes.txt"]
    assert page.locator(".shares li").all_inner_texts() == ["0%", "66%", "100%"]
    cells, lost = (page.locator(each).bounding_box() for each in (".cells", ".cells path.nil >> nth=1"))
    assert (lost["x"] - cells["x"]) / cells["width"] == pytest.approx(2 / 3, abs=0.01), "the weakest comes last"
    assert page.locator("#common summary .points").all_inner_texts() == ["3 of 3", "1 of 3"]
    assert page.inner_text("#common .actual dd") == "52"
    assert page.locator("#suspect summary .grow").all_inner_texts() == ["A deck has a size."]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(COLOURS)[0] >= 4.5


def test_the_table_sorts_filters_and_links(open_page, results, tmp_path):
    *_, odd = results
    write_result(results[odd].model_copy(update={"submission": odd}), tmp_path / "students" / odd.replace("/", ""))
    page = open_page(page_of(results))
    page.get_by_role("button", name="Score").press("Enter")
    assert names(page) == ["Cy 9", "Bo", "Cy 10", odd]
    page.get_by_role("button", name="Student").click()
    page.get_by_role("button", name="Student").click()
    assert names(page) == [odd, "Cy 10", "Cy 9", "Bo"]
    page.select_option("select", label="Lost points in: Criterion 1")
    assert names(page) == ["Bo"]
    page.select_option("select", "")
    page.fill("input", "ZOE graded")
    assert (names(page), page.inner_text("output")) == ([odd], "1 of 4")
    page.click(".roster a:visible")
    assert odd in page.inner_text("#score")


def test_hostile_text_stays_text_and_a_phone_needs_no_sideways_scroll(open_page):
    failing = graded(True)
    failing.criteria[0].checks[0].message = failing.criteria[0].checks[0].actual = HOSTILE
    name = HOSTILE.replace("\ud800", "")
    page = open_page(page_of({name: failing, "Cy": ungradable(HOSTILE)}, [Notice("Left out", [HOSTILE])]), width=320)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    for part in ("#attention", "#common", "#students"):
        assert "<script>alert(1)</script>" in page.inner_text(part)
    assert page.evaluate(OVERFLOW) == 0


def test_a_class_with_no_scores_still_has_a_page_that_needs_no_scripts(open_page):
    page = open_page(page_of({"Cy": ungradable("Only a PDF.")}), scripts=False)
    assert (names(page), page.is_visible(".filters")) == (["Cy"], False)


def test_a_thousand_students_make_a_light_page(open_page):
    kinds = graded(False), graded(True)
    html = page_of({f"Student {number}": kinds[number % 2] for number in range(1000)})
    assert len(html) < 1_000_000
    page = open_page(html)
    assert page.locator("*").count() < 20_000
    page.fill("input", "999")
    assert names(page) == ["Student 999"]
