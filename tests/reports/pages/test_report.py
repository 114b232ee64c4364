"""What can be told from the page's text, with no browser."""

import os
import re
import subprocess
import sys

from evenhand.reports.pages.diagram import arrange
from evenhand.reports.pages.report import render_report
from evenhand.result import Adjustment, Finding, Result, Source, Status
from reports import results
from reports.results import check, declared, only


def test_the_json_alone_gives_the_same_page():
    result = results.partly_right()
    assert render_report(Result.model_validate_json(result.to_json())) == render_report(result)


def test_a_hidden_check_gives_only_its_title_and_points():
    page = render_report(results.incomplete())
    assert "Ties are noticed." in page
    assert not re.search('SECRET|exception|class="remark', page)


def test_a_check_that_shares_a_cause_keeps_its_own_findings():
    finding = Finding(message="value is public", file="A.java", line=1)
    shared = check("Getter", Status.MISSING, cause="x"), check("Interface", Status.UNMET, cause="x", findings=[finding])
    page = render_report(only(*shared, sources=[Source(path="A.java", text="public int value;")]))
    assert "Same cause as" in page
    assert page.count("value is public") == 2, "under the check, and beside the line"


def test_the_thing_to_write_is_the_heading_and_what_waits_on_it_is_folded():
    gap = {"message": "Write Deck.size.", "cause": "gap", "unwritten": True}
    waiting = [check(title, Status.EXCEPTION, **gap) for title in ("A deck is a list.", "A deck has a size.")]
    page = render_report(only(*waiting, check("Text", Status.WRONG_ANSWER, 0.5)))
    assert "<h3>Write Deck.size. " in page
    assert re.findall('<details class="criterion"( open)?>', page) == ["", "", " open"]


def test_a_finding_beyond_what_is_shown_links_to_its_file():
    late = check("Late", Status.UNMET, findings=[Finding(message="Far down", file="Big.java", line=3500)])
    page = render_report(only(late, sources=[Source(path="Big.java", text="int a;\n" * 4000)]))
    assert '<a class="place" href="#file1">Big.java:3500</a>' in page
    assert "1000 more lines, not shown" in page


def test_classes_that_extend_each_other_are_each_drawn_once():
    (root,) = arrange([declared("A", extends="B"), declared("B", extends="A<T>")])
    assert (root.declared.name, [child.declared.name for child in root.children]) == ("B", ["A"])


def test_a_damaged_cache_costs_nothing(tmp_path):
    def render():
        code = "from evenhand.reports.pages.environment import render_page; print(render_page('base.html'))"
        environment = {**os.environ, "EVENHAND_CACHE": str(tmp_path), "PYTHONUTF8": "1"}
        return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True).stdout

    first, cached = render(), list(tmp_path.glob("*/*.cache"))
    assert cached
    for file in cached:
        file.write_bytes(file.read_bytes()[:30])
    assert render() == first


def test_a_late_penalty_and_a_stale_line_comment_are_shown_but_no_marker():
    result = results.partly_right()
    path = result.sources[0].path
    result.adjustments = [
        Adjustment(change=-20, percent=-20, days_late=2, comment="2 days at 10% each."),
        Adjustment(comment="<b>Why?</b>", file=path, line=1, outdated=True, marker="Grace H"),
    ]
    page = render_report(result)
    assert all(text in page for text in ("Late work", "−20 points (20%)", "2 days at 10% each."))
    at_the_line = page.partition('id="file1-1"')[2].partition('id="file1-2"')[0]
    assert f"&lt;b&gt;Why?&lt;/b&gt; {path} has changed since this was written." in at_the_line
    assert "Grace H" not in page
