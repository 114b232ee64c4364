import json
import re
import shutil
import webbrowser

import pytest

from commands import LANGUAGES, ROOT, copy_reference, write
from evenhand.student.record import RECORD_FILE
from student.courses import edit, write_work


@pytest.fixture
def started(run, tmp_path):
    def started(assignment, language="python", *, solved=False):
        run("start", assignment, "--language", language, cwd=tmp_path)
        if solved:
            shutil.copytree(ROOT / "reference" / assignment / language, tmp_path / assignment, dirs_exist_ok=True)
        return tmp_path / assignment

    return started


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("assignment", "classes"),
    [
        ("sleuth", "Shape Colour Card Player"),
        ("module02", "Card UnoCard PokerCard Module02"),
        ("gofish", "Card Deck GoFishHand TestDeck"),
    ],
)
def test_an_untouched_template_is_a_list_of_things_to_write(run, started, assignment, language, classes):
    done = run("check", cwd=started(assignment, language))
    assert re.findall(r"\[ \] (\w+)", done.out) == classes.split()
    assert not re.search("(?i)error|exception|fix|stops", done.out)
    assert len(done.out.splitlines()) < 24
    assert done.code == 1


def test_the_list_shrinks_and_a_mistake_comes_before_it(run, started):
    work = started("sleuth")
    shutil.copy(ROOT / "reference/sleuth/python/card.py", work)
    assert re.findall(r"\[ \] (\w+)", run("check", cwd=work).out) == ["Player"]
    edit(work / "card.py", "return self._number", "return 0")
    done = run("check", cwd=work)
    assert re.search(r"to fix, and 1 to write\n(?s:.*)Wrong answer: get_number returns", done.out)
    assert "--only card.getters" in done.out
    edit(work / "card.py", "return 0", "return 0 +")
    assert "1 thing to fix, and 1 to write" in run("check", cwd=work).out


def test_a_member_with_other_parameters_is_to_fix_and_not_to_write(run, started):
    work = started("sleuth", solved=True)
    edit(work / "player.py", "def has_card(self, ", "def has_card(self, extra, ")
    said = run("check", cwd=work).out
    assert "Fix this first" in said
    assert "to write" not in said


@pytest.mark.parametrize("assignment", ["sleuth", "module02"])
def test_grade_says_plainly_that_none_of_the_classes_is_there(run, tmp_path, assignment):
    work = write(tmp_path / "work", {"hello.py": "print('hello')"})
    said = run("grade", work, "-a", assignment, "--markdown", "out.md", cwd=tmp_path).out
    assert "Fix this first\n  None of the task's classes was found.\n  The task asks for" in said
    assert "Not found: There is no Card yet. (+" in said
    page = (tmp_path / "evenhand-out/report.html").read_text("utf-8")
    assert not re.search("stops your code|waits? on this", said + page)
    assert "was found.</code>\n\n<pre>\nThe task asks for" in (tmp_path / "out.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("body", "said"),
    [("raise NotImplementedError", "Write Echo.shout  echo.py:3"), ("raise ValueError(text)", "Threw an exception")],
)
@pytest.mark.usefixtures("own_cache")
def test_any_course_can_mark_its_gaps(run, course, tmp_path, body, said):
    edit(course.folder / "student_template/echo/python/echo.py", 'return ""', body)
    run("start", "echo", "-l", "python", "--course", course.folder, cwd=tmp_path)
    assert said in run("check", cwd=write_work(tmp_path / "echo", body)).out


def test_a_folder_with_no_source_yet_is_no_error(run, started):
    work = started("sleuth")
    (work / "runner.py").unlink()
    assert "4 things to write" in run("check", cwd=work).out
    assert "no .py file" in run("pack", cwd=work).err


def test_it_works_from_below_and_leaves_the_archive_to_pack(run, started):
    work = started("module02", solved=True)
    done = run("check", cwd=work / "m02")
    assert "Score 50 / 50" in done.out
    assert "Run `evenhand pack` to make Module02Test.zip" in done.out
    assert done.code == 0
    assert json.loads((work / "evenhand-out/result.json").read_text("utf-8"))["score"] == 50


def test_it_detects_work_that_start_never_made(run, tmp_path):
    done = run("check", cwd=copy_reference("sleuth", "python", tmp_path / "homework"))
    assert (done.code, "Score 100 / 100" in done.out) == (0, True)


def test_a_student_may_change_languages(run, started):
    work = started("sleuth", "java")
    shutil.copytree(ROOT / "reference/sleuth/python", work, dirs_exist_ok=True)
    assert "(python)\nScore 100 / 100" in run("check", cwd=work).out


def test_the_flags(run, started, monkeypatch):
    work, opened = started("sleuth", solved=True), []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    edit(work / "card.py", "return self._number", "return 0")
    one = run("check", "--only", "card.getters", cwd=work)
    assert (one.code, "Score 7 / 10" in one.out) == (1, True)
    assert not (work / "evenhand-out").exists()
    assert run("check", "--only", "enums.sh", cwd=work).code == 0
    assert "player.how_many_colour only" in run("check", "--only", "how_many_colour", cwd=work).out
    assert "card.getters" in run("check", "--only", "nothing", cwd=work).err
    everything = run("check", "--all", "--open", cwd=work)
    assert everything.out.count("Try it") > 1
    assert opened == [(work / "evenhand-out/report.html").as_uri()]


def test_a_report_that_is_not_ours_is_kept_and_the_result_still_shown(run, course, tmp_path):
    work = write(write_work(tmp_path / "work"), {"evenhand-out/report.html": "mine"})
    done = run("check", "--course", course.folder, cwd=work)
    assert "No report was written" in done.err
    assert "Score 20 / 20" in done.out
    assert (work / "evenhand-out/report.html").read_text() == "mine"


@pytest.mark.parametrize("command", ["check", "pack"])
def test_in_the_wrong_folder_it_says_where_to_go(run, started, tmp_path, monkeypatch, command):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write(tmp_path, {"stray.py": "class Card: ...", "Pictures/cat.png": ""})
    assert "holds all your files" in run(command, cwd=tmp_path).err
    assert "There is no .java or .py file" in run(command, cwd=tmp_path / "Pictures").err
    started("sleuth")
    done = run(command, cwd=tmp_path)
    assert (done.code, done.err.endswith("  cd sleuth\n")) == (2, True)
    assert {path.name for path in tmp_path.iterdir()} == {"stray.py", "Pictures", "sleuth"}


@pytest.mark.parametrize(
    ("record", "said"),
    [("", "damaged"), ("[]", "damaged"), ('{"schema": 1, "assignment": 3}', "damaged"), ('{"schema": 2}', "newer")],
)
def test_a_bad_record_is_explained(run, tmp_path, record, said):
    done = run("check", cwd=write(tmp_path, {RECORD_FILE: record}))
    assert (done.code, said in done.err) == (2, True)
