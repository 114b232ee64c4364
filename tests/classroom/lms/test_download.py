"""Who handed in what. Each download is read both as a zip and as a folder."""

import os
import zipfile

import pytest

from commands import ROOT, write
from evenhand.classroom.lms import open_download
from evenhand.errors import InputError
from evenhand.intake import tree
from evenhand.rubric.course import Assignment
from evenhand.storage import claim_output
from intake.packing import zipped

RUBRIC = Assignment(ROOT / "rubric" / "module02").rubric


def read(path, out=None):
    """The download, and each student's upload by their key."""
    with open_download(path, RUBRIC, out or path.parent / "out") as download:
        return download, {student.key: student.read() for student in download.students}


def texts(upload):
    return {file.path: file.text for file in upload.files}


@pytest.fixture(params=["zip", "folder", "zip of a folder"])
def download_of(request, tmp_path):
    def make(files):
        if request.param == "folder":
            return read(write(tmp_path / "class", files))
        prefix = "" if request.param == "zip" else "export/"
        content = zipped({"__MACOSX/._x": "", **{prefix + name: data for name, data in files.items()}})
        return read(write(tmp_path, {"class.zip": content}) / "class.zip")

    return make


def test_canvas(download_of):
    download, uploads = download_of(
        {
            "byronada_11_500_Card.java": "old",
            "byronada_11_900_Card-1.java": "new",
            "byronada_11_501_2_Uno_Card.java": "uno",
            "byronada_LATE_12_502_work.zip": zipped({"m02/card.py": "zipped"}),
            "de_la_peñajosé_13_text.html": "see my email",
            "LATE_anon_aB3xZ_503_card.py": "anonymous",
        }
    )
    assert [(student.name, student.id, student.late) for student in download.students] == [
        ("anon", "aB3xZ", True),
        ("byronada", "11", False),
        ("byronada", "12", True),
        ("de_la_peñajosé", "13", False),
    ]
    assert texts(uploads["byronada_11"]) == {"Card-1.java": "new", "2_Uno_Card.java": "uno"}
    assert download.students[1].remarks == ["Card.java was set aside for the later Card-1.java."]
    assert uploads["byronada_11"].flattened
    assert uploads["de_la_peñajosé_13"].describe() == "text.html"
    archives = {key: {file.archives for file in uploads[key].files} for key in ("byronada_11", "byronada_12")}
    assert archives == {"byronada_11": {()}, "byronada_12": {("work.zip",)}}, "only the student's own zip counts"


def test_moodle(download_of):
    download, uploads = download_of(
        {
            "Ada Byron_7_assignsubmission_file/m02/card.py": "folder",
            "Ada Byron_7_assignsubmission_onlinetext/onlinetext.html": "hello",
            "Ada Byron_8_assignsubmission_file_/card.py": "before 4.1",
            "李 雷_9_assignsubmission_file_uno_card.py": "flat",
        }
    )
    assert download.system == "Moodle"
    assert {key: (texts(each), each.flattened) for key, each in uploads.items()} == {
        "Ada-Byron_7": ({"m02/card.py": "folder"}, False),
        "Ada-Byron_8": ({"card.py": "before 4.1"}, False),
        "李-雷_9": ({"uno_card.py": "flat"}, True),
    }


@pytest.mark.parametrize("has_receipt", [True, False])
def test_blackboard(download_of, has_receipt):
    files = {
        "Lab_2_a_byron_attempt_2026-03-09-23-59-00_Card.java": "first",
        "Lab_2_a_byron_attempt_2026-03-09-23-59-00_UnoCard.java": "first",
        "Lab_2_a_byron_attempt_2026-03-10-08-00-00_Card.java": "second",
        "Lab_2_g_hopper_attempt_2026-03-01-10-00-00.txt": "",
    }
    receipt = {"Lab_2_a_byron_attempt_2026-03-10-08-00-00.txt": "Name: Ada Byron (a_byron)\r\nAssignment: Lab_2\r\n"}
    download, uploads = download_of(files | receipt if has_receipt else files)
    ada, grace = download.students
    assert (ada.name, ada.id, grace.id) == ("Ada Byron" if has_receipt else "a_byron", "a_byron", "g_hopper")
    assert texts(uploads[ada.key]) == {"Card.java": "second"}
    assert ada.doubts == ["Only the latest attempt was graded. An earlier one has UnoCard.java."]
    assert str(ada.submitted) == "2026-03-10 08:00:00"
    assert uploads[grace.key].describe() == "no files"


def test_brightspace(download_of):
    download, uploads = download_of(
        {
            "51-900 - Ada Byron-King - Mar 29, 2026 1205 PM - card.py": "noon",
            "51-900 - Ada Byron-King - Mar 29, 2026 105 PM - card.py": "latest",
            "51-900 - Ada Byron-King - Mar 29, 2026 1159 AM - card.py": "morning",
            "52-900 - Grace Hopper - Apr 2, 2026 900 AM/card - final.py": "April",
            "52-900 - Grace Hopper - Mar 30, 2026 900 AM/card - final.py": "March",
            "53-900 - Emmy Noether - 1 marca 2026 1400 - card.py": "",
            "53-900 - Emmy Noether - 2 lutego 2026 1400 - card.py": "",
            "index.html": "",
        }
    )
    assert texts(uploads["Ada-Byron-King_51"]) == {"card.py": "latest"}
    assert texts(uploads["Grace-Hopper_52"]) == {"card - final.py": "April"}
    assert [bool(student.doubts) for student in download.students] == [False, True, False]
    assert download.left_out == ["index.html"]
    assert [str(student.submitted) for student in download.students[:2]] == ["2026-03-29 13:05:00", "None"]
    assert download.students[1].submitted_text == "2 lutego 2026 1400"


@pytest.mark.parametrize(
    ("code", "afterthought", "time"),
    [
        (
            "7-9 - Ada - Mar 2, 2026 900 AM - card.py",
            "7-9 - Ada - Mar 3, 2026 900 AM - read.me.md",
            "Mar 2, 2026 900 AM",
        ),
        ("L_ada_attempt_2026-03-02-09-00-00_card.py", "L_ada_attempt_2026-03-03-09-00-00.txt", "2026-03-02-09-00-00"),
    ],
)
def test_a_later_attempt_with_no_code_replaces_none(tmp_path, code, afterthought, time):
    download, uploads = read(write(tmp_path / "class", {code: "work", afterthought: "I forgot to say"}))
    [student] = download.students
    assert (texts(uploads[student.key]), str(student.submitted)) == ({"card.py": "work"}, "2026-03-02 09:00:00")
    assert student.doubts == [f"The latest attempt has no code, so that of {time} was graded."]


METADATA = """---
submission_1:
  :submitters:
  - :name: Ada Byron
    :sid: 0123
    :email: ada@example.edu
  - :name: "Jos\\u00E9: O'Neil"
    :sid:
    :email: jose@example.edu
  :created_at: &when 2026-03-01 10:00:00.000000000 Z
  :results:
    tests: [{name: not a student, sid: 5}]
  :history:
  - :created_at: *when
    :submitters: [{":name": Nobody}]
submission_2:
  :submitters:
  - :name: Ada Byron
    :sid: '0123'
    :email: ada@example.edu
  :created_at: 2026-02-01 10:00:00.000000000 Z
submission_3:
  :submitters:
  - :name: Lost Folder
    :sid: 9
"""


def test_gradescope(download_of):
    folders = {f"submission_{number}/card.py": str(number) for number in (1, 2, 4)}
    download, uploads = download_of({"submission_metadata.yml": METADATA, **folders})
    assert [(student.name, student.id, texts(uploads[student.key])) for student in download.students] == [
        ("Ada Byron", "0123", {"card.py": "1"}),
        ("José: O'Neil", "jose@example.edu", {"card.py": "1"}),
        ("Lost Folder", "9", {}),
        ("submission_4", "", {"card.py": "4"}),
    ]
    assert [student.group for student in download.students] == ["submission_1", "submission_1", "", ""]
    assert str(download.students[0].submitted) == "2026-03-01 10:00:00+00:00"


def test_a_plain_folder_drops_nothing_silently(download_of):
    files = {"ada/card.py": "a", "ada.zip": zipped({"card.py": "b"}), "bo.tar.gz": "", "cy.py": "c", "di.pdf": ""}
    download, uploads = download_of({**files, "ed_2026_03_draft/card.py": "", "notes.txt": "", "Card.java": ""})
    assert [student.name for student in download.students] == ["ada", "ada", "bo", "cy", "di", "ed_2026_03_draft"]
    assert len(uploads) == 6
    assert download.left_out == ["Card.java", "notes.txt"]


def test_work_that_was_added_to_a_download_is_graded_and_its_own_zip_is_not(tmp_path):
    files = {"ada_1_10_card.py": "", "bo_2_11_card.py": ""}
    download, uploads = read(write(tmp_path / "class", {**files, "all.zip": zipped(files), "emailed/card.py": ""}))
    assert (list(uploads), download.left_out) == (["ada_1", "bo_2", "emailed"], ["all.zip"])
    assert list(read(write(tmp_path / "lone", {"all.zip": zipped(files)}))[1]) == ["ada_1", "bo_2"]


@pytest.mark.parametrize("paths", [["Card.java", "Notes.java"], ["m02/card.py"], ["src/m02/Card.java", "bin/x.class"]])
def test_one_submission_is_not_a_class(tmp_path, paths):
    files = dict.fromkeys(paths, "")
    with pytest.raises(InputError, match="evenhand grade"):
        read(write(tmp_path / "work", files))
    assert list(read(write(tmp_path / "class" / "ada", files).parent)[1]) == ["ada"]


def test_output_is_no_student_but_a_student_may_have_some(tmp_path):
    folder = write(tmp_path / "class", {"ada/card.py": "", "bo/card.py": "", "new/adjustments.csv": ""})
    for place in ("old", "results/lab1", "ada"):
        claim_output(folder / place, ["index.html"])
        write(folder / place, {"index.html": ""})
    download, uploads = read(folder, folder / "new")
    assert (list(uploads), download.left_out) == (["ada", "bo"], ["old", "results"])
    assert "results" not in read(folder, folder / "results" / "lab1")[0].left_out


def test_wrappers_are_taken_off_and_what_lies_beside_them_is_listed(tmp_path):
    files = {"a.txt": "", "x/b.txt": "", "x/y/ada/card.py": "", "x/y/bo/card.py": ""}
    download, uploads = read(write(tmp_path / "class", files))
    assert (list(uploads), download.left_out) == (["ada", "bo"], ["b.txt", "a.txt"])


@pytest.mark.linux
def test_links_are_not_followed_and_pipes_are_not_opened(tmp_path):
    elsewhere = write(tmp_path / "elsewhere", {"card.py": "secret"})
    folder = write(tmp_path / "class", {"Ada_1_assignsubmission_file/uno.py": ""})
    (folder / "Ada_1_assignsubmission_file/card.py").symlink_to(elsewhere / "card.py")
    (folder / "Bo_2_assignsubmission_file").symlink_to(elsewhere)
    (folder / "cy").symlink_to(elsewhere)
    os.mkfifo(folder / "di.zip")
    _, uploads = read(folder)
    assert [list(texts(upload)) for upload in uploads.values()] == [["uno.py"], [], [], []]
    assert ["a link" in upload.notes[0] for upload in uploads.values()] == [True, True, True, False]
    with pytest.raises(InputError, match="not an ordinary file"):
        read(folder / "di.zip")


def test_a_bomb_or_damage_costs_only_its_own_student(tmp_path):
    path = tmp_path / "class.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("ada/card.py", "fine")
        archive.writestr("bo/card.py", "#" * 6_000_000, zipfile.ZIP_DEFLATED)
        archive.writestr("cy/card.py", "checksummed")
        archive.writestr("di/card.py", "unbounded", zipfile.ZIP_BZIP2)
    path.write_bytes(path.read_bytes().replace(b"checksummed", b"checksumMED"))
    with open_download(path, RUBRIC, tmp_path / "out") as download:
        ada, bo, cy, di = download.students
        with pytest.raises(InputError, match="more than 5 MB"):
            bo.read()
        assert texts(ada.read()) == {"card.py": "fine"}
        assert "damaged" in cy.read().describe()
        assert "unusual method" in di.read().describe()


def test_an_archive_in_an_unpacked_download_need_not_fit_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.intake.limits.MAX_INNER_ARCHIVE_BYTES", 10)
    _, uploads = read(write(tmp_path / "class", {"ada_1_10_work.zip": zipped({"card.py": "work"})}))
    assert texts(uploads["ada_1"]) == {"card.py": "work"}


def test_a_student_in_a_zip_can_be_read_twice(tmp_path):
    write(tmp_path, {"class.zip": zipped({"ada_1_10_work.zip": zipped({"card.py": "work"})})})
    with open_download(tmp_path / "class.zip", RUBRIC, tmp_path / "out") as download:
        assert [texts(download.students[0].read()) for _ in range(2)] == [{"card.py": "work"}] * 2


def test_an_unusable_download_is_refused_with_its_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "_MAX_MEMBERS", 3)
    files = {
        "cut.zip": zipped({"ada/card.py": ""})[:-9],
        "many.zip": zipped({f"{number}/card.py": "" for number in range(4)}),
        "empty/notes.txt": "",
        "yaml/submission_metadata.yml": "a: [",
    }
    write(tmp_path, files)
    causes = {"cut.zip": "cut off", "many.zip": "too many", "empty": "notes.txt", "yaml": "line 2", "no": "not exist"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read(tmp_path / name)


def test_keys_are_safe_and_distinct(tmp_path):
    names = ["a#b", "a%b", "CON", "Ada", "ada", "?", "देवी", "x" * 300]
    _, uploads = read(write(tmp_path, {"c.zip": zipped({f"{name}/card.py": name for name in names})}) / "c.zip")
    assert len({key.casefold() for key in uploads}) == len(names)
    assert "देवी" in uploads
    assert not any(set(key) & set("#%?") or key == "CON" or len(key) > 60 for key in uploads)
