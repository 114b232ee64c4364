import json
import shutil

import pytest

from classroom.classes import RIGHT, WRONG
from commands import write
from evenhand.classroom.adjustments.decisions import adjustments_of
from evenhand.classroom.adjustments.file import AdjustmentFile, template
from evenhand.classroom.adjustments.lines import LineReader, merged
from evenhand.classroom.adjustments.names import Names
from evenhand.classroom.lms import Student
from evenhand.errors import InputError
from evenhand.grading.scoring import blank_result
from evenhand.result import Adjustment
from evenhand.rubric.course import Assignment

STUDENTS = [
    Student("Ada", [], "", "011", key="Ada_011"),
    Student("Ada", [], "", "12", key="Ada_12"),
    Student("=Bo", [], "", key="Bo"),
]


@pytest.fixture
def read(desk):
    desk.add_manual_criterion()
    blank = blank_result(Assignment(desk.suite))

    def read():
        files = [AdjustmentFile(desk.out / "adjustments.csv")]
        decisions = {owner: merged(own) for owner, own in LineReader(Names(STUDENTS), blank).read(files).items()}
        found = {
            student.key: [line for _, line in adjustments_of(decisions, student.key, blank)] for student in STUDENTS
        }
        return {key: lines for key, lines in found.items() if lines}

    return read


def test_the_template_can_be_filled_in_a_spreadsheet(desk, read):
    text = template(STUDENTS, blank_result(Assignment(desk.suite)))
    write(desk.out, {"adjustments.csv": text})
    assert read() == {}
    text = (
        text.replace(",", ";").replace("011;design;", "11;DESIGN;4,5").replace("Bo;;design;;;", "Bo;;;;-1;Late, sorry")
    )
    write(desk.out, {"adjustments.csv": text.encode("utf-16")})
    assert read() == {
        "Ada_011": [Adjustment(criterion="design", score=4.5)],
        "Bo": [Adjustment(change=-1, comment="Late, sorry")],
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Adda,,one,1,,", "no student 'Adda' in this class. Did you mean 'Ada'"),
        ("Ada,,one,1,,", "Write Ada_011 or Ada_12"),
        ("Bo,12,one,1,,", "'12' is not the id of 'Bo'"),
        (",,one,1,,", "names no student"),
        ("Bo,,tow,1,,", "no criterion 'tow'. Did you mean 'two'"),
        ("Bo,,one,5,,", "from 0 to 4"),
        ("Bo,,one,1,5,", "both `set` and `add`"),
        ("Bo,,,,1,5", "'1,5' is ambiguous"),
        ("Bo,,,,1,5,Good", "'Good' is in no column"),
        ('Bo,,,,"1,500",', "'1,500' is ambiguous"),
        ("Bo,,design,,1,", "Set its score"),
        ("Bo,,Counting to two,3,,", "line 2 sets the same score"),
    ],
)
def test_a_mistake_names_its_line(desk, read, line, cause):
    desk.adjust("Bo,,two,1,,", "", line)
    with pytest.raises(InputError, match=rf"adjustments\.csv, line 4: .*{cause}"):
        read()


def test_a_comma_typed_into_the_template_does_not_spill_into_the_marker(desk, read):
    text = template(STUDENTS, blank_result(Assignment(desk.suite)))
    write(desk.out, {"adjustments.csv": text.replace("Bo,,design,,,", "Bo,,design,3,,Good, but long")})
    with pytest.raises(InputError, match="line 4: it has more cells than the header"):
        read()


def test_a_member_s_number_does_not_adjust_the_group_that_has_the_same():
    names = Names([Student("Team Red", [], "", "12", key="Team-Red_12", group="Team Red")])
    assert names.owner("team red", "12") == "Team-Red_12"
    with pytest.raises(InputError, match="number of the group Team Red"):
        names.owner("Bravo", "12")


def test_a_misspelt_column_does_not_turn_a_criterion_s_score_into_the_total(desk, read):
    write(desk.out, {"adjustments.csv": "student,criterium,set\nBo,one,1"})
    with pytest.raises(InputError, match="line 1: 'criterium' is no known column"):
        read()


def test_adjustments_apply_without_a_regrade_survive_one_and_are_flagged_after_a_change(desk):
    desk.hand_in(ada=WRONG, bo=WRONG)
    desk.run()
    desk.graded()
    desk.adjust("ada,,,,-0.5,=late", "ada,,two,5,,Nearly", "bo,,,,-9,", "bo,,one,,3,")
    written = (desk.out / "adjustments.csv").read_bytes()
    assert {name: mark.score for name, mark in desk.run().items()} == {"ada": 8.5, "bo": 0}
    assert desk.graded() == []
    ada = desk.grades()["ada"]
    assert [ada[each] for each in ("two", "automatic_score", "comment")] == ["5", "4", "'=late / Nearly"]
    assert "Automatic score <b>4</b>" in desk.report("ada")
    assert "1 point waits on this" in desk.report("ada")

    assert desk.run(regrade=True)["ada"].score == 8.5
    assert "has changed" not in desk.report("ada")
    desk.hand_in(ada=RIGHT)
    for _ in range(2):
        assert desk.run()["ada"].score == 8.5
        assert desk.report("ada").count("has changed") == 2
        assert "has changed" in (desk.out / "index.html").read_text("utf-8")
    assert (desk.out / "adjustments.csv").read_bytes() == written

    desk.adjust("ada,,,,-0.5,Still late")
    assert desk.run()["ada"].score == 9.5
    assert "has changed" not in desk.report("ada")
    assert json.loads((desk.out / "students/bo/result.json").read_bytes())["score"] == 4


def test_a_person_s_criterion_is_pending_and_stays_out_of_the_gradebook_until_it_is_scored(desk):
    desk.add_manual_criterion()
    desk.hand_in(ada=RIGHT, bo=RIGHT)
    export = write(desk.home, {"e.csv": "Username,Lab Points Grade\nada,\nbo,\n"}) / "e.csv"
    desk.adjust("ada,,design,3,,")
    marks = desk.run(gradebook=export)
    assert [(each.status, each.score) for each in marks.values()] == [("graded", 13), ("pending", 10)]
    assert ("Pending" in desk.report("ada"), "Pending" in desk.report("bo")) == (False, True)
    assert (desk.out / "gradebook.csv").read_text() == "Username,Lab Points Grade\nada,13\nbo,\n"


def test_work_that_could_not_be_graded_gets_a_total_only_when_a_person_gives_one(desk):
    write(desk.submissions, {f"{name}.pdf": "" for name in ("ada", "bo", "cy", "di")})
    desk.adjust("ada,,,7,,By hand", "bo,,,,-1,", "cy,,one,4,,", "di,,one,4,,", "di,,two,1,,")
    assert [(each.status, each.score) for each in desk.run().values()] == [
        ("graded", 7),
        ("ungradable", None),
        ("ungradable", None),
        ("graded", 5),
    ]


def test_a_named_file_is_remembered_and_none_passes_to_another_assignment(desk):
    write(desk.submissions, {"ada.pdf": "", "bo.pdf": ""})
    own = write(desk.home, {"mine.csv": "student,set\nada,7"}) / "mine.csv"
    desk.run(adjustments=[own])
    assert desk.run()["ada"].score == 7
    own.unlink()
    with pytest.raises(InputError, match="which has gone"):
        desk.run()
    desk.adjust("ada,,,3,,")
    assert desk.run(adjustments=[desk.out / "adjustments.csv"])["ada"].score == 3
    with pytest.raises(InputError, match="holds adjustments for counter"):
        desk.run(assignment=Assignment(shutil.copytree(desk.suite, desk.suite.with_name("other"))))
