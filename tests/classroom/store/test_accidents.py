"""The accidents of a real week, none of which may lose a grade or a decision unannounced."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from classroom.classes import RIGHT, RUBRIC, WRONG, to_xlsx, zipped
from commands import ROOT, evenhand, write
from evenhand.classroom.adjustments.decisions import Decision
from evenhand.classroom.store.roster import ROSTER
from evenhand.classroom.store.stored_class import StoredClass
from evenhand.errors import InputError
from evenhand.reports.summary import Concern
from evenhand.rubric.course import Assignment
from evenhand.storage import OUTPUT_MARKER


def scores(summaries):
    return {name: summary.score for name, summary in summaries.items()}


def told(desk):
    return "\n".join(f"{notice.heading}: {item}" for notice in desk.finished.notices for item in notice.items)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def ungraded(desk):
    """A class whose work cannot be graded, which is quick."""
    write(desk.submissions, {"ada.pdf": "", "bo.pdf": ""})
    desk.adjust("ada,,,7,,By hand")
    desk.run()
    return desk


def test_a_download_of_late_students_is_added_and_stays(desk):
    desk.hand_in(ada=RIGHT, bo=WRONG, cy=WRONG)
    desk.run()
    late = write(desk.home / "late", {"bo/counter.py": RIGHT, "di/counter.py": WRONG})
    before = snapshot(desk.out)
    with pytest.raises(InputError, match=r"lacks 2 of the 3 .* --add .* --replace"):
        desk.run(path=late)
    assert snapshot(desk.out) == before
    desk.graded()
    everybody = {"ada": 10, "bo": 10, "cy": 4, "di": 4}
    assert (scores(desk.run(path=late, add=True)), desk.graded()) == (everybody, ["bo", "di"])
    assert [str(change) for change in desk.finished.changes] == ["bo: 4 to 10 (+6), in two 0 to 6"]
    assert scores(desk.run()) == everybody
    assert "came with --add" in told(desk)

    write(desk.suite, {"rubric.toml": RUBRIC.replace("= 4", "= 3").replace("= 6", "= 7")})
    assert scores(desk.run(path=late, add=True)) == {**everybody, "cy": 3, "di": 3}
    assert "cy" in re.search(r'id="changes".*?</section>', (desk.out / "index.html").read_text("utf-8"), re.S)[0]
    assert scores(desk.run(path=late, replace=True)) == {"bo": 10, "di": 3}


def test_another_assignment_s_folder_is_replaced_only_on_request(ungraded):
    other = Assignment(shutil.copytree(ungraded.suite, ungraded.suite.with_name("other")))
    ungraded.adjust()
    with pytest.raises(InputError, match=r"holds the grades of counter.*--replace"):
        ungraded.run(assignment=other)
    assert scores(ungraded.run(assignment=other, replace=True)) == {"ada": None, "bo": None}


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_deleted_file_stops_the_run_and_its_copy_brings_it_back(ungraded, is_recorded):
    (ungraded.out / "adjustments.csv").unlink()
    if not is_recorded:
        (ungraded.out / ".evenhand-class/adjustments.json").unlink()
    with pytest.raises(InputError, match="has gone") as refusal:
        ungraded.run()
    shutil.copy(re.search(r"is in (\S+csv)", str(refusal.value))[1], ungraded.out / "adjustments.csv")
    assert ungraded.run()["ada"].score == 7


def test_doing_without_a_file_lists_what_no_longer_applies(ungraded):
    (ungraded.out / "adjustments.csv").unlink()
    assert ungraded.run(adjustments=[ungraded.out / "adjustments.csv"])["ada"].score is None
    assert 'ada: set 7, "By hand"' in told(ungraded)
    ungraded.run()
    assert told(ungraded) == ""


def test_a_damaged_run_json_forgets_no_file(ungraded):
    mine = (ungraded.out / "adjustments.csv").rename(ungraded.home / "mine.csv")
    ungraded.run(adjustments=[mine])
    write(ungraded.out, {".evenhand-class/run.json": "{"})
    assert ungraded.run()["ada"].score == 7
    assert "damaged" in told(ungraded)
    write(ungraded.out, {".evenhand-class/run.json": "", ".evenhand-class/run.spare.json": ""})
    with pytest.raises(InputError, match=r"mine\.csv, which has gone"):
        ungraded.run()


def test_assistants_copies_are_given_together(ungraded):
    shared = "student,id,criterion,set,add,comment\nada,,,7,,By hand\nada,,,,-1,Untidy\n"
    write(ungraded.home, {"kim.csv": shared + "bo,,,5,,\n", "lee.csv": shared + "bo,,,,-2,Thin\n"})
    files = [ungraded.home / "kim.csv", ungraded.home / "lee.csv"]
    assert scores(ungraded.run(adjustments=files)) == scores(ungraded.run()) == {"ada": 6, "bo": 3}
    for text, cause in (shared + "bo,,,4,,\n", "sets the same score"), (shared.replace("-1", "-2"), "both would count"):
        write(ungraded.home, {"lee.csv": text})
        with pytest.raises(InputError, match=rf"lee\.csv, line \d: .*kim\.csv, line \d, .*{cause}"):
            ungraded.run()


def test_a_workbook_beside_the_csv_counts(ungraded):
    rows = [["student", "set", "comment"], ["ada", 7, "By hand"], ["bo", 2.5, ""]]
    write(ungraded.out, {"adjustments.xlsx": to_xlsx(rows)})
    assert scores(ungraded.run()) == {"ada": 7, "bo": 2.5}
    assert "adjustments.xlsx" in told(ungraded)


def test_an_edited_grades_csv_is_kept_and_a_damaged_report_is_written_again(ungraded):
    edited, report = (ungraded.out / "grades.csv").read_bytes().replace(b",7,", b",9,"), ungraded.report("ada")
    write(ungraded.out, {"grades.csv": edited, "students/ada/report.html": report[:99]})
    ungraded.run()
    assert ((ungraded.out / "grades-edited-1.csv").read_bytes(), ungraded.report("ada")) == (edited, report)
    assert "grades-edited-1.csv" in told(ungraded)
    ungraded.run()
    assert told(ungraded) == ""


def test_a_file_that_is_open_in_excel_stops_the_run_before_it_writes(ungraded, monkeypatch):
    ungraded.adjust("ada,,,8,,")
    before, real = snapshot(ungraded.out), Path.open

    def as_on_windows(path, mode="r", *others, **named):
        if path.name == "grades.csv" and "+" in mode:
            raise PermissionError
        return real(path, mode, *others, **named)

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(InputError, match=r"grades\.csv is open in another program"):
        ungraded.run()
    assert snapshot(ungraded.out) == before


def test_an_adjustment_is_flagged_when_its_points_change(ungraded):
    ungraded.adjust("ada,,,7,,By hand", "bo,,,70%,,")
    write(ungraded.suite, {"rubric.toml": RUBRIC.replace("= 10", "= 20").replace("= 6", "= 16")})
    for _ in range(2):
        summaries = ungraded.run()
        assert "the full points were 10" in summaries["ada"].concerns[Concern.ADJUSTMENT]
        assert (summaries["bo"].score, summaries["bo"].concerns) == (14, {})


def test_a_renamed_student_keeps_their_adjustment_and_its_flag(desk):
    write(desk.home, {"class": zipped({"Ada Byron_7_assignsubmission_file/counter.py": WRONG})})
    desk.adjust("Ada Byron,7,,,-1,Untidy")
    desk.run()
    write(desk.home, {"class": zipped({"Ada King_7_assignsubmission_file/counter.py": RIGHT})})
    summary = desk.run()["Ada King"]
    assert (summary.score, Concern.ADJUSTMENT in summary.concerns, told(desk)) == (9, True, "")


@pytest.mark.parametrize("env", [{}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_every_name_in_the_template_is_accepted_back(desk, env):
    names = ["Jos\u00e9\u00a0Ruiz", "Ali\u200cReza", "=Bo", "'Cy", "everyone", "a  b", "A B", "\u674e"]
    write(desk.home, {"class": zipped({f"{name}/essay.pdf": "" for name in names})})
    assert desk.command(env=env).returncode == 0
    template = desk.out / "adjustments.csv"
    header, *rows = template.read_text("utf-8").splitlines()
    template.write_text("\n".join([header, *(row.replace(",,,", f",,,{n}", 1) for n, row in enumerate(rows))]), "utf-8")
    done = desk.command("--hand-back", env=env)
    assert done.returncode == 0, done.stderr
    assert [row["score"] for row in desk.grades().values()] == list("01234567")


def test_late_work_is_added_to_a_folder_of_the_first_release(tmp_path):
    home = shutil.copytree(ROOT / "tests/compatibility/0.1.0", tmp_path / "stored")
    shutil.copytree(home / "download/whole", home / "late/new")
    shutil.copytree(home / "download/slip", home / "late/slip")
    done = evenhand("batch", "late", "-a", "bank", "--course", "course", "--out", "class", "--add", "--json", cwd=home)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["students"]) == 4
    assert "Edited by hand" not in done.stderr
    assert "Scores that changed" not in done.stderr


def test_a_line_that_another_file_has_too_is_not_saved_to_count_for_nothing(ungraded):
    header = "student,id,criterion,set,add,comment\n"
    write(ungraded.home, {"kim.csv": header + "ada,,,7,,By hand\n", "lee.csv": header + "ada,,,,-1,\n"})
    ungraded.run(adjustments=[ungraded.home / "kim.csv", ungraded.home / "lee.csv"])
    stored = StoredClass(ungraded.out)
    seen = stored.snapshot()
    with pytest.raises(InputError, match="would count once"):
        stored.save(seen, {"ada": [*seen.decisions_of("ada"), Decision(add="-1")]})


def test_a_damaged_list_of_outputs_is_no_grader_error(ungraded):
    write(ungraded.out, {OUTPUT_MARKER: b"\xff\xfe"})
    with pytest.raises(InputError, match="was not written by Evenhand"):
        ungraded.run()


def test_reports_go_back_to_moodle_after_the_list_of_students_is_lost(desk):
    write(desk.submissions, {"Ada Byron_11_assignsubmission_file/a.pdf": ""})
    desk.run()
    next(desk.out.rglob(ROSTER)).unlink()
    shutil.rmtree(desk.submissions)
    write(desk.submissions, {"Bo Okri_12_assignsubmission_file/a.pdf": ""})
    assert desk.command("--add", "--hand-back").returncode == 0
    names = zipfile.ZipFile(desk.out / "reports.zip").namelist()
    assert sorted(name.partition("_assignsubmission_file")[0] for name in names) == ["Ada Byron_11", "Bo Okri_12"]


def test_a_line_that_a_named_copy_has_taken_over_can_be_changed(ungraded):
    usual, copy = ungraded.out / "adjustments.csv", ungraded.home / "kim.csv"
    copy.write_bytes(usual.read_bytes())
    ungraded.run(adjustments=[copy])
    write(ungraded.home, {"kim.csv": "student,set\nada,8\n"})
    assert ungraded.run()["ada"].score == 8
    ungraded.adjust("bo,,,5,,")
    with pytest.raises(InputError, match="would override"):
        ungraded.run()


def test_a_deduction_without_a_comment_is_not_doubled_by_two_assistants(ungraded):
    shared = "student,set,add,comment,marker,schema 2\nada,7,,By hand,,\nada,,-1,,me,\n"
    write(ungraded.home, {"kim.csv": shared + "ada,,-1,,kim,\n", "lee.csv": shared})
    assert ungraded.run(adjustments=[ungraded.home / "kim.csv", ungraded.home / "lee.csv"])["ada"].score == 5
    write(ungraded.home, {"lee.csv": shared + "ada,,-1,,lee,\n"})
    with pytest.raises(InputError, match="both would count"):
        ungraded.run()


def test_a_student_with_no_total_before_or_after_has_not_changed(ungraded):
    ungraded.adjust("ada,,,7,,By hand", "bo,,one,2,,")
    assert (ungraded.run()["bo"].score, ungraded.finished.changes) == (None, [])
