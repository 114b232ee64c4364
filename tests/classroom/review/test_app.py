"""Marking in Chromium, by keyboard alone."""

import time
from concurrent.futures import ThreadPoolExecutor

from classroom.classes import RIGHT, WITH_MANUAL
from classroom.review.desks import ADA, BEN, CYD, press
from commands import write


def test_decisions_outlast_a_kill_and_reach_the_reports_and_the_gradebook(server, open_tab):
    page = open_tab()
    press(page, "n")
    assert (page.inner_text("h1"), page.inner_text("#left")) == ("Ada Lovelace (101)", "4 left")
    press(page, "s", ["80%"], "Enter", "ArrowDown", "c", ["<i>Name</i> this better"], "Enter")
    press(page, "]", "ArrowDown", "e", ["=Say how"], "Enter")  # with nothing to edit, E begins a comment
    assert page.locator(".remarks .message").all_inner_texts() == ["<i>Name</i> this better", "=Say how"]
    press(page, "n", "d", ["Magic numbers"], "Tab", ["1"], "Enter", "n", "1", "w", ["See me"], "Enter")
    assert press(page, "n", "f", "a", ["2"], "Enter") == "The repaired score is accepted."
    assert page.inner_text("#left") == "0 left"
    press(page, "k")
    assert page.inner_text(".current h3").startswith("Counting to two")
    assert (page.inner_text("#left"), page.inner_text(".cursor").strip()) == ("2 failing, undecided", "def two(self)")

    server.kill()
    assert "Not saved" in press(page, "w", ["Too late"], "Enter")
    assert page.input_value("#editor textarea") == "Too late"
    server.start()
    page = open_tab()
    page.click("#deduction1 [data-edit]")
    assert press(page, "Tab", ["2"], "Enter") == "Changed for 2 students."
    assert "up to date" in press(page, "p")

    assert [float(row["Grade"]) for row in server.table("gradebook.csv")] == [14, 7, 7, 13]
    page = page.context.new_page()
    page.set_content(server.handed_back(ADA))
    assert "<i>Name</i> this better" in page.inner_text("#file1-2 + .remark")
    comments = page.inner_text("#adjustments")
    assert all(text in comments for text in ("set to 4 (80%)", "lovelace_notes.md:2", "I counted.", "=Say how"))
    assert "Magic numbers" in server.handed_back(BEN)
    assert "See me" in server.handed_back(CYD)


def test_a_group_is_decided_together_and_undone(server, open_tab):
    page = open_tab()
    page.fill("#marker input", "Grace H")
    press(page, "Enter")
    assert press(page, "g", "s", ["+3"], "Tab", ["Off by one"], "Enter") == "Saved for 2 students."
    assert server.decisions("criterion", "comment", "marker").count(("two", "Off by one", "Grace H")) == 2
    assert page.locator("#side .points").all_inner_texts() == ["3 / 6", "3 / 6"]
    press(page, "o", "n", "s", ["1"], "Enter", "s", ["2"], "Enter", "u")
    assert server.decisions("set") == [("1",)]
    assert press(page, "u", "u") == "Undone, for 2 students."
    assert server.decisions("set", "add", "comment") == []


def test_a_second_tab_overwrites_nothing(server, open_tab):
    first, second = open_tab(), open_tab()
    press(first, "n")
    press(second, "n")
    press(first, "s", ["4"], "Enter")
    assert "Not saved" in press(second, "s", ["1"], "Enter")
    assert server.decisions("set") == [("4",)]
    assert second.input_value(".current [data-key=s]") == "4"
    press(second, "s", ["2"], "Enter")
    assert "Not saved" in press(first, "u")
    press(second, "m", ["From the second"], "Enter")
    assert "Not saved" in press(first, "m", ["From the first"], "Enter")
    assert press(first, "Enter") == "Comment saved."
    assert server.decisions("set", "comment") == [("2", ""), ("", "From the second"), ("", "From the first")]


def test_a_wrong_score_is_refused_and_a_stale_spreadsheet_is_noticed(server, open_tab):
    page, sheet = open_tab(), server.out / "adjustments.csv"
    older = sheet.read_bytes()
    assert "Not saved" in press(page, "n", "s", ["9"], "Enter")
    assert sheet.read_bytes() == older
    press(page, "Backspace", ["3"], "Enter")
    sheet.write_bytes(older)
    press(page, "ArrowRight")
    assert "1 decision changed or removed" in page.inner_text(".lost")
    press(page, "r")
    assert server.decisions("set") == [("3",)]
    assert page.locator(".lost").count() == 0


def test_a_batch_that_changes_the_rubric_and_adds_a_student_loses_nothing(server, open_tab):
    desk, page, other = server.desk, open_tab(), open_tab()
    press(page, "n", "s", ["4"], "Enter")
    press(other, "n", "ArrowRight")
    write(desk.suite, {"rubric.toml": WITH_MANUAL.replace("= 5", "= 8").replace("= 15", "= 18")})
    write(desk.submissions, {"Abe New_105_assignsubmission_file/counter.py": RIGHT})
    desk.graded()
    held = write(desk.home, {"Abe New.wait": ""}) / "Abe New.wait"
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(desk.command, "--jobs", "1")
        try:
            while not (desk.home / "graded.log").exists() and not batch.done():
                time.sleep(0.02)
            during = press(page, "w", ["Well done"], "Enter")
        finally:
            held.unlink()
    assert batch.result().returncode == 0, batch.result().stderr
    assert during.startswith("Not saved. `evenhand batch`")
    assert "graded again" in press(page, "Enter")
    assert press(page, "Enter") == "Comment saved."
    assert "the full points were 5" in page.inner_text("#whole")
    assert press(page, "y") == "Saved."
    assert (page.locator("#whole .callout").count(), page.inner_text("#left")) == (0, "4 left")
    # This score was meant out of 5.
    assert "Not saved" in press(other, "s", ["5"], "Enter")
    assert other.inner_text(".current h3 .points").endswith("/ 8")
    press(page, "ArrowLeft", "f")
    assert (page.inner_text("h1"), server.decisions("set")) == ("Abe New (105)", [("4",), ("100%",)])


def test_hidden_names_are_nowhere_in_a_page_or_its_address(server, open_tab):
    page, seen = open_tab(), []
    press(page, "h")
    for key in ("g", "o", "n", *["ArrowRight"] * 3):
        press(page, key)
        seen.append(f"{page.url} {page.content()}".lower())
        if "_notes.md" in seen[-1]:
            press(page, "]", "c", ["Thanks"], "Enter")
    assert not [name for name in ("lovelace", "ada ", "okri", "charisse", "rees") if name in "".join(seen)]
    assert server.decisions("file") == [("lovelace_notes.md",)]


def test_a_search_that_finds_nobody_says_so(open_tab):
    page = open_tab()
    press(page, "/", ["Ada"])
    assert not page.is_visible("#nobody")
    press(page, ["m"])
    assert page.is_visible("#nobody")


def test_a_refused_undo_can_be_tried_again(server, open_tab):
    first, second = open_tab(), open_tab()
    press(first, "n", "s", ["4"], "Enter")
    press(second, "1", "ArrowLeft", "s", ["2"], "Enter")
    assert "Not saved" in press(first, "u")
    press(second, "u")
    assert press(first, "u") == "Undone."
