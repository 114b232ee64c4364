"""JUnit XML, Markdown, annotations and Gradescope's JSON, drawn from made-up results."""

import io
import json
import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evenhand.cli.outputs import guard_log, open_outputs
from evenhand.reports.formats import gradescope
from evenhand.reports.formats.github_actions import Annotation, annotate_result
from evenhand.reports.formats.markdown import class_heading, class_row, join_blocks, result_blocks
from evenhand.reports.summary import ClassEntry, StudentId
from evenhand.result import Status
from reports import results

MARKUP = (
    "x\n\n# H\n```\n</pre></code>\n\n![i](http://a.test/i) [l](http://a.test) www.a.test me@a.test **b** _e_ ~~s~~ "
    "| c \\| `q` <b>]]> &lt;\ufffe\n::error::forged\n  ::stop-commands::t\r::debug::r ##[error]old %0A"
)
NASTY = [results.HOSTILE, MARKUP]


@pytest.fixture
def written(tmp_path, monkeypatch, capsys):
    """Writes every format as if under Actions, and returns the text of each."""
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))

    def write(subject):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", sys.stdout)  # put back once the guard has replaced them
            patch.setattr(sys, "stderr", sys.stderr)
            with open_outputs(tmp_path / "junit", tmp_path / "markdown", True) as outputs:
                if isinstance(subject, list):
                    outputs.write_class("module02", "Cards", iter(subject))
                else:
                    outputs.write_result(subject, tmp_path)
        printed = capsys.readouterr()
        files = {name: (tmp_path / name).read_text("utf-8") for name in ("junit", "markdown", "summary")}
        return files | {"json": printed.out, "log": printed.err}

    return write


def tags_in(markdown):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: found.append(tag)
    parser.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    return found


def test_junit_counts_each_way_of_ending(written):
    root = ElementTree.fromstring(written(results.incomplete())["junit"])
    assert root.attrib == {"name": "evenhand", "tests": "4", "failures": "1", "errors": "0", "skipped": "2"}
    root = ElementTree.fromstring(written(results.grader_error())["junit"])
    assert (root.get("failures"), root.get("errors")) == ("0", "1")
    assert root.find(".//property[@name='score']").get("value") == ""


def test_junit_says_why_a_check_failed(written):
    told = [each.text for each in ElementTree.fromstring(written(results.partly_right())["junit"]).iter("failure")]
    assert any("m02/Card.java:15  Card.equals" in text for text in told)
    assert any('"UnoCard:·1··Red"' in text and "0 of 3 points" in text for text in told)
    assert any("missing [8] UnoCard: 9 Red" in text for text in told)
    assert "';' expected" in written(results.not_compiling())["junit"]


@pytest.mark.parametrize("text", NASTY, ids=["hostile", "markup"])
def test_students_text_is_never_markup_or_a_command(written, text):
    plain = written(results.hostile("plain"))
    nasty = written(results.hostile(text))
    assert len(ElementTree.fromstring(nasty["junit"]).findall(".//testcase")) == 2
    assert [each for each in tags_in(nasty["markdown"]) if each != "code"] == [
        each for each in tags_in(plain["markdown"]) if each != "code"
    ]
    assert len(nasty["log"].splitlines()) == len(plain["log"].splitlines()) == 6
    assert all(re.match(r"::(error|warning|notice) title=", line) for line in nasty["log"].splitlines())
    assert "##[" not in nasty["log"] + nasty["json"]
    assert json.loads(nasty["json"])["submission"] == text.replace("\ud800", "?")


def test_a_name_in_a_table_stays_one_cell_and_no_link():
    page = class_heading("Cards", 1, []) + class_row(ClassEntry(StudentId("key", MARKUP), None, MARKUP))
    assert tags_in(page)[-6:] == ["tr", "td", "code", "td", "td", "code"]
    assert not re.search(r"http:|www\.|me@a", page)


def test_a_hidden_check_shows_only_its_title(written):
    result = results.incomplete()
    texts = written(result) | {"gradescope": json.dumps(gradescope.results(result, ()), ensure_ascii=False)}
    del texts["json"]  # a real result holds nothing of a hidden check, but this one does on purpose
    for name, text in texts.items():
        assert "Ties are noticed." in text, name
        assert not re.search(r"SECRET|(?i:exception)|Card\.java", text), name


def test_a_class_has_every_student_in_every_format(written):
    rows = [
        ClassEntry(StudentId("key", "ada"), results.not_compiling()),
        ClassEntry(StudentId("key", "bo"), None, "Found: report.pdf."),
        ClassEntry(StudentId("key", "cy"), None, "No JDK.", has_grader_error=True),
        ClassEntry(StudentId("key", "di"), results.grader_error(), has_grader_error=True),
    ]
    texts = written(rows)
    students = json.loads(texts["json"])["students"]
    assert [(each["student"], each["score"]) for each in students] == [
        ("ada", 0),
        ("bo", None),
        ("cy", None),
        ("di", None),
    ]
    assert [each["status"] for each in students] == ["graded", "ungradable", "grader_fault", "grader_fault"]
    assert students[0]["result"] == json.loads(rows[0].result.to_json())
    suites = ElementTree.fromstring(texts["junit"])
    assert [(each.get("failures"), each.get("errors")) for each in suites] == [("3", "0"), ("1", "0")] + [
        ("0", "1")
    ] * 2
    assert "1 of 4 students scored" in texts["summary"]
    assert [line.split()[0] for line in texts["log"].splitlines()] == ["::warning"] * 2 + ["::error"] * 2
    assert json.loads(written([])["json"])["students"] == []


def test_the_summary_and_the_annotations_keep_to_githubs_limits(written, tmp_path):
    (tmp_path / "summary").write_text("x" * 1_000_000)
    checks = [results.check(f"Check {n}", Status.WRONG_ANSWER, printed="♠" * 1_500) for n in range(40)]
    texts = written(results.only(*checks))
    assert 1_030_000 < (tmp_path / "summary").stat().st_size <= 1024 * 1024
    assert "The rest is left out" in texts["summary"]
    assert "Check 39" in texts["markdown"]
    assert len(texts["log"].splitlines()) == 10


def test_markdown_leads_with_the_score_and_the_first_fix():
    page = join_blocks(list(result_blocks(results.not_compiling())))
    assert page.index("0 / 13.5") < page.index("Fix this first") < page.index("';' expected") < page.index("Costly")


def test_a_flaw_of_structure_is_a_warning_even_where_it_is_the_only_one():
    result = results.only(results.check("Private", Status.UNMET), results.check("Right", Status.WRONG_ANSWER))
    assert [each.level for each in annotate_result(result, None)] == ["warning", "error"]


def test_an_annotation_is_escaped():
    annotation = Annotation("error", "a: b, 5%", "one\ntwo %0A", "x,y.py", 3)
    assert str(annotation) == "::error title=a%3A b%2C 5%25,file=x%2Cy.py,line=3::one%0Atwo %250A"


@pytest.mark.parametrize(
    ("repository", "graded", "wanted"),
    [(".", "a/b", "a/b/m02/UnoCard.java"), ("a", "a/b", "b/m02/UnoCard.java"), (".", "a/b.zip", "m02/UnoCard.java")],
)
def test_an_annotation_has_the_path_from_the_top_of_the_repository(tmp_path, monkeypatch, repository, graded, wanted):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    (tmp_path / "a/b/m02").mkdir(parents=True)
    (tmp_path / "a/b/m02/UnoCard.java").touch()
    (tmp_path / repository / ".git").mkdir()
    first = next(annotate_result(results.not_compiling(), tmp_path / graded))
    assert (first.file, first.line) == (wanted, 7)


@given(st.lists(st.text(":#[ \t\r\n\u00a0a", max_size=6), max_size=6))
def test_no_command_gets_past_the_guard_however_it_is_written(pieces):
    log = io.StringIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GITHUB_ACTIONS", "true")
        patch.setattr(sys, "stdout", log)
        patch.setattr(sys, "stderr", io.StringIO())
        guard_log()
        for piece in pieces:
            print(piece, end="")
    assert "##[" not in log.getvalue()
    assert not any(line.lstrip().startswith("::") for line in log.getvalue().splitlines())
    assert log.getvalue().replace(" ", "") == "".join(pieces).replace(" ", "")
