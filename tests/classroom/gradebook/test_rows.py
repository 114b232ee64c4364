"""From a download and an export to the right rows, without grading: each submission's only file holds its score."""

import csv
import io
from datetime import datetime

import pytest

from commands import write
from evenhand.classroom.gradebook import add_times, fill, read_export
from evenhand.classroom.gradebook.headings import Heading
from evenhand.classroom.lms import open_download
from evenhand.errors import InputError
from evenhand.reports.summary import StudentId, summarise
from reports.results import check, only

ENGLISH = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (submission),"
    "Last modified (grade)"
)
GERMAN = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung)"
RUSSIAN = "Номер,Полное имя,Статус,Группа,Оценка,Максимум,Можно изменить,Изменение (ответ),Изменение (оценка)"
CANVAS = "Student,ID,SIS Login ID,Section,Go Fish (8)\nPoints Possible,,,,100\n"
FOUR = (
    CANVAS + '"Byron, Ada",2,ada,A,\n"Hopper, Grace",40,grace,A,\n"Liskov, Barbara",41,barb,A,\n"Kay, Alan",42,al,A,\n'
)


def worksheet(header, *groups):
    """Participants 1, 2, 3..., each in a group."""
    names = ["Ada Byron", "Grace Hopper", "Alan Kay", "Barbara Liskov"]
    rows = [f'Nr. {n},{names[n - 1]},Done,"{group}",,100.00,Yes,-,-' for n, group in enumerate(groups, 1)]
    return "\n".join([header, *rows])


@pytest.fixture
def enter(tmp_path):
    """The grade of each row, and what is listed under each heading's name."""

    def run(export, scores, groups=None, **options):
        files = {f"class/{name}": str(score) for name, score in scores.items()}
        write(tmp_path, {"export.csv": export, "groups.csv": groups or "", **files})
        table = groups and tmp_path / "groups.csv"
        read = read_export(tmp_path / "export.csv", options.pop("column", None), ["gofish"], groups=table, **options)
        with open_download(tmp_path / "class", None, tmp_path / "out") as download:
            run.students = download.students
            marks = [
                summarise(StudentId("", one.name, one.id), only(check("A"), score=float(one.read().files[0].text)))
                for one in download.students
            ]
        add_times(read, run.students)
        filled = fill(read, run.students, marks, 100)
        run.description = filled.description
        rows = list(csv.reader(io.StringIO(filled.content.decode())))
        names = {heading.value.format(display=read.column.display): heading.name for heading in Heading}
        listed = {names[notice.heading]: notice.items for notice in filled.notices}
        return [rows[person.row.line - 1][read.column.index] for person in read.sheet.people], listed

    return run


@pytest.mark.parametrize("header", [ENGLISH, GERMAN, RUSSIAN])
@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_a_moodle_group_fills_each_member_and_not_the_row_with_its_number(enter, header, joint):
    export = worksheet(header, "Équipe_7", "A/B: 2", "Idle", "Équipe_7")
    scores = {f"Équipe 7_2_assignsubmission_file{joint}a.py": 70, f"AB 2_3_assignsubmission_file{joint}a.py": 80}
    assert enter(export, scores) == (["70", "80", "", "70"], {"NO_WORK": ["Alan Kay (3)"]})


@pytest.mark.parametrize("header", [ENGLISH, RUSSIAN])
def test_a_group_that_the_worksheet_lacks_or_has_twice_fills_nothing(enter, header):
    scores = {"Hopper Fans_2_assignsubmission_file/a.py": 70, "Red 1_1_assignsubmission_file/a.py": 80}
    grades, listed = enter(worksheet(header, "Red 1", "Blue", "Red_1"), scores)
    assert grades == ["", "", ""]
    assert (listed["NO_GROUP"], listed["UNCLEAR"]) == (["Hopper Fans (2)"], ["Red 1 (1)"])


def test_the_default_group_is_filled_and_listed(enter):
    scores = {"Standardgruppe_assignsubmission_file_a.py": 60, "Rot_1_assignsubmission_file_a.py": 90}
    grades, listed = enter(worksheet(GERMAN, "Standardgruppe", "Rot", "Standardgruppe", ""), scores)
    assert grades == ["60", "90", "60", ""]
    assert listed["DEFAULT_GROUP"] == ["Ada Byron (1), for Standardgruppe", "Alan Kay (3), for Standardgruppe"]


def test_an_older_moodle_names_each_member_after_the_group(enter):
    scores = {"Red-Grace Hopper_2_assignsubmission_file_/a.py": 60, "Red-Ada Byron_1_assignsubmission_file_/a.py": 50}
    assert enter(worksheet(ENGLISH, "Red", "Red"), scores) == (["50", "60"], {})


def test_a_number_under_another_name_is_not_trusted_but_a_new_surname_is(enter):
    rows = [f"Participant {n},{name}," for n, name in enumerate(["Ada King", "李雷", "?? ?", "Alan Kay"], 1)]
    export = "\n".join(["Identifier,Full name,Grade", *rows])
    grades, listed = enter(export, {f"{name}_assignsubmission_file/a.py": 5 for name in ("Ada Byron_1", "红队_2")})
    assert (grades, len(listed["OTHER_NAME"])) == (["", "", "", ""], 2), "no name fits, so these may be groups"
    grades, listed = enter(export, {f"{name}_assignsubmission_file/a.py": 5 for name in ("韩梅 梅_3", "Alan Kay_4")})
    assert (grades, listed["OTHER_NAME"]) == (["5", "", "5", "5"], ["红队 (2)"])


@pytest.mark.parametrize(
    ("header", "no", "most", "grade"),
    [
        ("Identifier,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)", "No", "10.000", "8.75"),
        ("ID,Stand,Bewertung,Bestwertung,Änderbar,Geändert (Bewertung)", "Nein", '"10,000"', "8,75"),
    ],
)
def test_moodle_s_blind_marking_three_decimals_locks_and_maximum(enter, header, no, most, grade):
    rows = [f"Participant {n},Sent {n},,{most},{no if n == 2 else 'Ja'},-" for n in (1, 2, 3, 4)]
    scores = {f"Participant_{n}_assignsubmission_file/a.py": score for n, score in enumerate((87.5, 50, 105), 1)}
    assert enter("\n".join([header, *rows]), scores) == (
        [grade, "", "", ""],
        {"NO_WORK": ["4"], "LOCKED": ["Participant (2)"], "ABOVE_MAXIMUM": [f"Participant (3): 10{grade[1]}5"]},
    )
    assert "export the worksheet again" in enter.description


def test_moodle_s_worksheet_gives_the_times(enter):
    export = worksheet(GERMAN, "A", "B").replace("Yes,-", 'Yes,"Friday, 2 October 2026, 12:05 AM"', 1)
    enter(export.replace("Yes,-", "Yes,02/10/26 10:00"), {f"{g}_{ord(g)}_assignsubmission_file/a.py": 1 for g in "AB"})
    assert [student.submitted for student in enter.students] == [datetime(2026, 10, 2, 0, 5), None]
    assert [student.group for student in enter.students] == ["A", "B"]
    assert enter.students[1].submitted_text == "02/10/26 10:00"


def test_a_canvas_group_goes_to_its_sender_and_asks_for_the_members(enter):
    grades, listed = enter(FOUR, {"lab_2_40_700_a.py": 70, "kayalan_42_701_a.py": 80})
    assert grades == ["", "70", "", "80"]
    assert listed["PERHAPS_A_GROUP"] == ["Hopper, Grace (40), for lab_2 (40)"]


@pytest.mark.parametrize(
    "groups",
    [
        "group,student\nLab 2,Grace Hopper\nLab 2,barb\nOwls,2\nOwls,42\nOwls,Nobody",
        "name;canvas_user_id;group_name\nG;40;Lab 2\nB;41;Lab 2\nA;2;Owls\nA;42;Owls\nN;9;Owls",
    ],
)
def test_the_table_of_groups_names_the_members(enter, groups):
    grades, listed = enter(FOUR, {"lab_2_40_700_a.py": 70, "kayalan_42_701_a.py": 80}, groups)
    assert grades == ["80", "70", "70", "80"]
    assert list(listed) == ["UNKNOWN_MEMBER"]
    assert listed["UNKNOWN_MEMBER"][0].startswith("Line 6 ")


def test_a_member_of_two_groups_and_a_sender_of_none_are_left(enter):
    groups = "group,id\nRed,2\nRed,40\nBlue,40\nBlue,41\nOwls,42"
    grades, listed = enter(FOUR, {"red_2_700_a.py": 70, "blue_41_701_a.py": 80}, groups)
    assert (grades, len(listed["SHARED_ROW"])) == (["70", "", "80", ""], 2)
    grades, listed = enter(FOUR, {"owls_41_702_a.py": 90}, groups)
    assert (grades, listed["NOT_A_MEMBER"]) == (["70", "", "", ""], ["owls (41)"])


def test_a_group_s_number_is_no_user_even_if_its_sender_has_left(enter):
    grades, listed = enter(FOUR, {"lab_2_99_700_a.py": 70})
    assert (grades, listed["NO_ROW"]) == (["", "", "", ""], ["lab_2 (99)"])


def test_a_folder_for_each_group(enter):
    assert enter(FOUR, {"2/a.py": 70, "team-b/a.py": 80}, "group,id\n2,40\n2,41\nTeam B,2")[0] == ["80", "70", "70", ""]


def test_a_name_in_the_gradebook_settles_which_number_is_the_user_s(enter):
    assert enter(FOUR, {"byronada_2_40_2026_a.py": 70}) == (
        ["70", "", "", ""],
        {"NO_WORK": ["Hopper, Grace (40)", "Liskov, Barbara (41)", "Kay, Alan (42)"]},
    )


def test_canvas_s_n_a_and_anonymous_work_are_left(enter):
    export = CANVAS + '"Byron, Ada",2,ada,A,N/A\n"Kay, Alan",12345,al,A,'
    scores = {"byronada_2_700_a.py": 70, "anon_12345_701_a.py": 80}
    assert enter(export, scores) == (["N/A", ""], {"ANONYMOUS": ["anon (12345)"], "NOT_APPLICABLE": ["byronada (2)"]})


@pytest.mark.parametrize(
    ("points", "grade"),
    [("20 Score", "10"), ("20", "10"), ("100 Percentage", "50"), ("20 Percentage", ""), ("20 Letter", "")],
)
def test_blackboard_is_filled_only_where_it_reads_points(enter, points, grade):
    export = f"Username,Go Fish [Total Pts: {points}] |1\nada,"
    grades, listed = enter(export, {"Go_ada_attempt_2026-01-02-03-04-05_a.py": 50})
    assert (grades, list(listed)) == ([grade], [] if grade else ["DISPLAY"])


def test_brightspace_s_numbers_never_choose_a_row(enter):
    scores = {"51-9 - Ada Byron - Mar 2, 2026 900 AM/a.py": 50}
    assert enter("OrgDefinedId,Go Fish Points Grade\n#0051,", scores) == ([""], {"NO_NAMES": ["Ada Byron (51)"]})
    namesakes = "OrgDefinedId,First Name,Last Name,Go Fish Points Grade\n#51,Ada,Byron,\n#52,Ada,Byron,"
    assert enter(namesakes, scores) == (["", ""], {"UNCLEAR": ["Ada Byron (51)"]})


@pytest.mark.parametrize("old", ["88", "B+"])
def test_another_assignment_s_column_is_refused_unless_it_is_meant(enter, tmp_path, old):
    export, scores = f'Student,ID,Midterm (3)\n"Byron, Ada",2,{old}', {"byronada_2_700_a.py": 70}
    with pytest.raises(InputError, match=r'holds 1 grade already.* --column "Midterm"'):
        enter(export, scores)
    for meant in ({"column": "Midterm"}, {"filled_before": ["Midterm (3)"]}, {"earlier": tmp_path / "export.csv"}):
        assert enter(export, scores, **meant)[0] == ["70"]
    assert enter(export.replace("Midterm", "HW2: Go Fish!"), scores)[0] == ["70"]
    assert enter(export.replace(old, ""), scores)[0] == ["70"]


def test_a_letter_grade_that_is_replaced_is_listed(enter):
    grades, listed = enter(FOUR.replace("al,A,", "al,A,B+"), {"kayalan_42_701_a.py": 80}, column="Go Fish (8)")
    assert (grades[3], listed["REPLACED"]) == ("80", ["kayalan (42): B+ became 80"])
