from datetime import datetime

import pytest

from classroom.classes import RIGHT
from commands import write
from evenhand.classroom.adjustments.decisions import Decision
from evenhand.classroom.adjustments.late import LateRule
from evenhand.classroom.lms import Student
from evenhand.errors import InputError

RULE = LateRule().changed("2026-10-24 23:59 Europe/Berlin", 10)  # the clocks go back that night


def student(time="", late=False):
    found = Student("Ada", [], "", key="Ada", late=late)
    found.set_time(time)
    return found


@pytest.mark.parametrize(
    ("time", "own", "days"),
    [
        ("2026-10-24 23:59:59", "", 0),
        ("2026-10-25 00:00", "", 1),
        ("2026-10-25 23:59", "", 1),
        ("2026-10-26 00:00", "", 2),
        ("2026-10-24 21:59Z", "", 0),
        ("2026-10-24 15:00-07:00", "", 1),
        ("2026-10-27 22:30Z", "2026-10-27T23:59", 0),
        ("2026-10-27 23:30Z", "2026-10-27T23:59", 1),
        ("2026-12-24 12:00", "", 61),
    ],
)
def test_each_day_begun_costs_its_share(time, own, days):
    lateness = RULE.judge(student(time), {"Ada": [Decision(due=own)]}, 50)
    assert (lateness.is_late, lateness.penalty and lateness.penalty.change) == (days > 0, -min(50, 5 * days) or None)


@pytest.mark.parametrize(
    ("rule", "who", "own", "change", "heading"),
    [
        (RULE, student(late=True), "", -5, "Counted as one day late"),
        (RULE, student(late=True), "2026-10-30T12:00", None, "a due date of their own"),
        (RULE, student("03/11/2026 10:00", late=True), "", None, "cannot be read"),
        (RULE, student(), "", None, "gives no time"),
        (LateRule(percent=10), student("2026-10-25 00:00"), "", None, "no --due"),
    ],
)
def test_what_is_not_known_is_listed_and_never_guessed(rule, who, own, change, heading):
    decisions = {"Ada": [Decision(due=own)]}
    penalty = rule.judge(who, decisions, 50).penalty
    [notice] = rule.notices([who], decisions)
    assert (penalty and penalty.change, heading in notice.heading) == (change, True)


@pytest.mark.parametrize("due", ["31/10/2026", "2026-02-30", "2026-10-31 23:59 Mars/Base", "2026-10-31 25:00", ""])
def test_a_due_date_that_cannot_be_read_is_refused(due):
    with pytest.raises(InputError, match="--due cannot read"):
        LateRule().changed(due, None)


def test_a_due_date_with_no_zone_gets_this_machine_s():
    due = LateRule().changed("2026-10-31", None)
    on_time, late = (datetime(2026, *when).astimezone().isoformat() for when in ((10, 31, 23, 59), (11, 1, 0, 0)))
    assert [due.judge(student(time), {}, 1).is_late for time in (on_time, late)] == [False, True]
    assert due.changed("none", None) == LateRule()


def test_the_rule_is_remembered_and_the_report_shows_the_sum(desk):
    attempts = {"ada": "2026-10-31-23-59-30", "bo": "2026-11-02-08-00-00"}
    write(desk.submissions, {f"Lab_{name}_attempt_{when}_counter.py": RIGHT for name, when in attempts.items()})
    done = desk.command("--due", "2026-10-31 23:59", "--late-penalty", "12.5", env={"TZ": "Asia/Tokyo"})
    assert "Due 2026-10-31 23:59 (Asia/Tokyo)" in done.stdout
    assert [summary.score for summary in desk.run().values()] == [10, 7.5]
    assert "2 days late × 12.5% of 10 points = 2.5 points." in desk.report("bo")
    assert "Asia/Tokyo" in (desk.out / "index.html").read_text("utf-8")
    assert [row["late"] for row in desk.grades().values()] == ["", "late"]
    write(desk.out, {"adjustments.csv": "student,due,schema 2\nbo,2026-11-02,\n"})
    assert desk.run()["bo"].score == 10
    assert str(*desk.finished.changes) == "bo: 7.5 to 10 (+2.5), in adjustments or penalties on the total +2.5"


def test_an_old_worksheet_does_not_excuse_work_that_was_added_later(desk):
    header = "Identifier,Full name,Grade,Last modified (submission),Last modified (grade)"
    for name, day in ("class", 24), ("late", 26):
        work = {f"{name}/Ada_1_assignsubmission_file/counter.py": f"{RIGHT}# {name}\n"}
        write(desk.home, {**work, f"{name}.csv": f"{header}\nParticipant 1,Ada,,2026-10-{day} 12:00,-\n"})
    desk.run(gradebook=desk.home / "class.csv", due="2026-10-24", late_penalty=10)
    assert desk.run(path=desk.home / "late", gradebook=desk.home / "late.csv", add=True)["Ada"].score == 8
    assert desk.run(gradebook=desk.home / "class.csv")["Ada"].score == 8


def test_namesakes_are_listed_with_their_ids():
    [notice] = RULE.notices([Student("smithjo", [], "", "103", late=True)], {})
    assert notice.items == ["smithjo (103)"]
