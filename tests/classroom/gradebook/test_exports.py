import pytest

from commands import write
from evenhand.classroom.gradebook import fill, read_export
from evenhand.classroom.lms import Student
from evenhand.errors import InputError
from evenhand.reports.summary import StudentId, summarise
from reports.results import check, only

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Go Fish (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Byron, Ada",11,0123,abyron,A,4.00,{},80.0
"Byron, Ada",12,0124,abyron2,A,3.00,{},60.0
"Peña, José",13,0125,jpena,A,,{},
"""


@pytest.fixture
def filled(tmp_path):
    """The export's new text and what is listed, for students given as a name, an id and a score out of 100."""

    def run(export, system, *scores, column=None, **options):
        path = write(tmp_path, {"export.csv": export}) / "export.csv"
        students = [Student(name, [], name, number, system) for name, number, _ in scores]
        marks = [
            summarise(StudentId("", name, number), only(check("A"), score=score)) for name, number, score in scores
        ]
        outcome = fill(read_export(path, column, ["gofish"], **options), students, marks, 100)
        return outcome.content.decode(), {notice.heading: notice.items for notice in outcome.notices}

    return run


def test_canvas_is_scaled_and_never_rounded_up_to_full_marks(filled):
    scores = ("byronada", "12", 99.99), ("byronada", "11", 100), ("penajose", "99", 50)
    text, listed = filled(CANVAS.format("", "", ""), "Canvas", *scores)
    assert text == CANVAS.format("20", "19.99", "")
    assert listed == {
        "In the gradebook, but with no submission": ["Peña, José (13)"],
        "Submitted, but not found in the gradebook": ["penajose (99)"],
    }


def test_an_excuse_and_a_missing_score_leave_the_cell_and_a_replaced_grade_is_listed(filled):
    text, listed = filled(
        CANVAS.format("EX", "7", "3.00"),
        "Canvas",
        ("byronada", "11", 50),
        ("byronada", "12", None),
        ("peajos", "13", 0),
    )
    assert text == CANVAS.format("EX", "7", "0")
    assert list(listed.values()) == [["byronada (12)"], ["byronada (11)"], ["peajos (13): 3.00 became 0"]]


def test_folders_are_matched_by_any_id_or_by_a_name_that_is_not_shared(filled):
    text, listed = filled(CANVAS.format("", "", ""), "", ("Jose_Pena", "", 50), ("Ada Byron", "", 10))
    assert text == CANVAS.format("", "", "10")
    assert listed == {"Not entered, since the gradebook cannot tell them apart": ["Ada Byron"]}
    text, _ = filled(
        CANVAS.format("", "", ""), "", ("ABYRON2", "", 50), ("123", "", 5), ("jpena", "", 1), ("13", "", 2)
    )
    assert text == CANVAS.format("1", "10", ""), "two folders claim the last row"


def test_an_upload_with_nothing_to_grade_gives_way_to_work_that_came_by_email(filled):
    text, listed = filled(CANVAS.format("", "", ""), "", ("jpena", "", None), ("José Peña", "", 50))
    assert text == CANVAS.format("", "", "10")
    assert listed["Not entered, since there was nothing to grade, and another submission is theirs"] == ["jpena"]


def test_one_system_s_number_is_not_taken_for_another_s(filled):
    text, _ = filled(CANVAS.format("", "", ""), "Moodle", ("José Peña", "123", 50))
    assert text == CANVAS.format("", "", "10")


@pytest.mark.parametrize(
    ("system", "number", "export", "value"),
    [
        ("Moodle", "7", "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ada Byron,{},50.00\n", "43.75"),
        ("Canvas", "7", "Student,ID,Lab (1)\n,,8\nAda,7.0,{}", "7"),
        ("Moodle", "7", "identifier;full name;grade\nParticipant 7;Ada Byron;{}", "87,5"),
        (
            "Moodle",
            "7",
            'ID,Name,Status,Bewertung,Bestwertung,"Geändert (Abgabe)","Geändert (Bewertung)"\n'
            'Teilnehmer/in7,"Ada Byron",Offen,{},"10,00",-,-\n',
            '"8,75"',
        ),
        (
            "Brightspace",
            "51",
            "OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:8 Weight:5>,End-of-Line Indicator\n"
            "#51,Hopper,Grace,,#\n#900,Byron,Ada,{},#\n",
            "7",
        ),
        ("", "", "Username,Lab Points Grade,End-of-Line Indicator\r\n#ada byron,{},#\r\n", "87.5"),
        (
            "Blackboard",
            "AByron",
            '"Last Name"\t"Username"\t"Total [Total Pts: up to 90 Score] |1"\t"Lab [Total Pts: 40 Score] |2"\n'
            '"Byron"\t"abyron"\t""\t"{}"\n',
            "35",
        ),
    ],
)
def test_each_system_s_export(filled, system, number, export, value):
    assert filled(export.format(""), system, ("Ada Byron", number, 87.5))[0] == export.format(value)


def test_an_unclear_column_is_asked_for(filled):
    export = CANVAS.replace("Quiz (7)", "Go Fish 2 (7)").format("", "", "")
    with pytest.raises(InputError, match=r"--column:\n  Go Fish 2 \(7\)\n  Go Fish \(8\)$"):
        filled(export, "Canvas")
    with pytest.raises(InputError, match="no column 'Section'"):
        filled(export, "Canvas", column="Section")
    assert "jpena,A,,20," in filled(export, "Canvas", ("", "13", 100), column="go fish")[0]
    assert "jpena,A,,20," in filled(export, "Canvas", ("", "13", 100), filled_before=["Go Fish (8)"])[0]


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        ("name,score\nada,1\n", "not a gradebook"),
        (CANVAS.replace("20.00", "1.000"), "line 3: '1.000' is ambiguous"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Ada,,Pass\n", "on a scale"),
        ("Identifier,Grade,Maximum grade\nParticipant 1,,1E+01\n", "line 2: '1E.01' is not a number"),
        ("Student,ID,Section\nAda,1,A\n", "no column for a grade"),
    ],
)
def test_an_unusable_export_is_refused(filled, export, cause):
    with pytest.raises(InputError, match=cause):
        filled(export, "Canvas")
