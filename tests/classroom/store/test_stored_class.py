"""Decisions that are saved through the stored class, as `review` does."""

import os
import random
import shutil
import zipfile

import pytest

from classroom.classes import RIGHT, WRONG, Desk
from commands import ROOT, write
from evenhand.classroom.adjustments.decisions import DEDUCTIONS, EVERYONE, Decision
from evenhand.classroom.store.ledger import ConflictError
from evenhand.classroom.store.stored_class import StoredClass
from evenhand.errors import InputError
from evenhand.reports.summary import Concern


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("graded"))
    desk.add_manual_criterion()
    desk.hand_in(ada=RIGHT, bo=WRONG, cy=WRONG)
    write(desk.submissions, {"ada/README.md": "Read\nme\n", "ada/logo.png": b"\x89PNG\0\0\0\1" * 9})
    write(desk.home, {"e.csv": "Username,Lab Points Grade\nada,\nbo,\n"})
    desk.run(gradebook=desk.home / "e.csv", hand_back=True)
    return desk.out


@pytest.fixture
def stored(graded, desk):
    """A copy, with no download and no course beside it."""
    return StoredClass(shutil.copytree(graded, desk.out))


def save(stored, **decisions):
    owners = {"everyone": EVERYONE, "deductions": DEDUCTIONS}
    changes = {owners.get(name, name): new for name, new in decisions.items()}
    stored.save(stored.snapshot(), changes)


def scores(stored):
    now = stored.snapshot()
    return [now.entry(key).final.total for key in now.entries]


def result(stored, key):
    return stored.snapshot().result(key)


def test_decisions_reach_every_output_without_a_download(stored, desk):
    assert [file.path for file in stored.snapshot().files("ada")] == ["counter.py", "README.md"]
    assert stored.snapshot().entries["bo"].failures == stored.snapshot().entries["cy"].failures != {}
    remark = Decision(comment="=Say\r\nmore\u200c, please ", file="README.md", line="2", marker="Kim")
    assert not stored.snapshot().is_behind
    save(stored, ada=[Decision("design", set="4.125"), remark])
    again = StoredClass(desk.out)
    line = result(again, "ada").adjustments[1]
    assert (line.comment, line.quote, line.marker) == ("=Say\nmore\u200c, please", "me", "Kim")
    assert (again.snapshot().is_behind, again.snapshot().lost) == (True, {})
    again.update()
    assert (stored.snapshot().is_behind, desk.grades()["ada"]["score"]) == (False, "14.125")
    assert (desk.out / "gradebook.csv").read_text() == "Username,Lab Points Grade\nada,14.12\nbo,\n"
    assert b"please" in zipfile.ZipFile(desk.out / "reports.zip").read("ada.html")
    assert len((desk.out / "adjustments.csv").read_text("utf-8").split("\nada,")) == 3  # the template's row was used


def test_a_deduction_changes_for_everyone_who_has_it(stored):
    use = [Decision(deduction="magic")]
    save(stored, deductions=[Decision("design", add="-1", comment="Magic", deduction="magic")], ada=use, bo=use)
    assert scores(stored) == [14, 8, 4]
    save(stored, deductions=[Decision("design", add="-50%", comment="Numbers", deduction="magic")])
    assert (scores(stored), result(stored, "bo").adjustments[0].comment) == ([12.5, 6.5, 4], "Numbers")
    with pytest.raises(InputError, match="no line defines the deduction 'magic'"):
        save(stored, deductions=[])


def test_a_student_s_own_score_goes_before_everyone_s(stored):
    shared = [Decision("two", set="50%"), Decision("design", add="-1"), Decision(add="10%")]
    save(stored, everyone=shared, ada=[Decision("two", set="6")])
    assert scores(stored) == [11.5, 8.5, 8.5]
    assert result(stored, "bo").pending == 5


def test_a_second_tab_is_refused_only_for_the_same_student(stored, desk):
    other, seen = StoredClass(desk.out), stored.snapshot()
    save(other, ada=[Decision("design", set="1")])
    with pytest.raises(ConflictError):
        stored.save(seen, {key: [Decision("design", set="2")] for key in ("ada", "bo")})
    stored.save(seen, {"bo": [Decision("design", set="3")]})
    assert scores(other) == [11, 7, 4]


def test_a_spreadsheet_s_stale_save_is_noticed_until_it_is_accepted(stored, desk):
    stale, decision = (desk.out / "adjustments.csv").read_bytes(), Decision("design", set="5", comment="Lovely")
    save(stored, ada=[decision])
    write(desk.out, {"adjustments.csv": stale})
    save(stored, bo=[decision])
    assert StoredClass(desk.out).snapshot().lost == {"ada": [decision]}
    assert any('ada: design, set 5, "Lovely"' in notice.items for notice in stored.update().notices)
    stored.accept_losses()
    assert stored.snapshot().lost == {}
    assert "Lovely" in next(desk.out.glob(".evenhand-class/removed/*.csv")).read_text("utf-8")


def test_an_old_file_keeps_the_instructor_s_own_rows_and_columns(stored, desk):
    old = 'Lab 3\nstudent;id;criterion;set;add;comment;due;schema 1\nbo;;;;-1;"Two\nlines";ask\ncy;;;;-1,5;;é\n'
    write(desk.out, {"adjustments.csv": old.encode("utf-16")})
    assert scores(stored) == [10, 3, 2.5]
    save(stored, bo=[], ada=[Decision("design", set="2.5")])
    assert (desk.out / "adjustments.csv").read_text("utf-8-sig").splitlines() == [
        "Lab 3",
        "student;id;criterion;set;add;comment;my due;marker;file;line;deduction;due;schema 2",
        "bo;;;;;;ask;;;;;;",
        "cy;;;;-1,5;;é",
        "ada;;design;2,5;;;;;;;;;",
    ]


@pytest.mark.parametrize(
    ("decisions", "cause"),
    [
        ([Decision("design", set="6")], "from 0 to 5"),
        ([Decision("one", set="1"), Decision("one", set="2")], "sets the same score"),
        ([Decision(set="repaired"), Decision("one", set="2")], "the repaired score stands for all"),
        ([Decision(set="repaired", add="5")], "needs a minus sign"),
        ([Decision(due="11/3/2026")], "no due date"),
        ([Decision(comment="Here", line="3")], "a `file` beside it"),
    ],
)
def test_what_could_not_be_read_back_is_not_saved(stored, desk, decisions, cause):
    before = (desk.out / "adjustments.csv").read_bytes()
    with pytest.raises(InputError, match=cause):
        save(stored, bo=[Decision(comment="Fine")], ada=decisions)
    assert (desk.out / "adjustments.csv").read_bytes() == before


@pytest.mark.parametrize("old", [None, "Lab 3\n\nid;student;set;add;comment;criterion;room\n;bo;;-1;;;B2\n\n;cy;1;;;;"])
def test_what_a_save_keeps_in_memory_is_what_the_file_says(stored, desk, old):
    if old:
        write(desk.out, {"adjustments.csv": old})
    chance = random.Random(1)

    def any_decision():
        comment, marker = ("".join(chance.choices("a1 ,;'\"=-+\t\r\n\0é\u2028", k=3)) for _ in range(2))
        return Decision(chance.choice(["", "design"]), "", chance.choice(["", "-1", "-1.125"]), comment, marker)

    for owner in chance.choices(["ada", "bo", EVERYONE], k=25):
        seen = stored.snapshot()
        kept = [decision for decision in seen.decisions_of(owner) if chance.random() < 0.6]
        saved = stored.save(seen, {owner: [*kept, *(any_decision() for _ in range(chance.randrange(3)))]})
        assert saved.decisions == StoredClass(desk.out).snapshot().decisions


def test_a_save_neither_parses_the_file_nor_loads_a_result(stored, monkeypatch):
    save(stored, ada=[Decision(comment="First")])
    monkeypatch.delattr("evenhand.classroom.adjustments.file.read_table")
    monkeypatch.delattr("evenhand.classroom.store.folder.ClassFolder.load")
    save(stored, bo=[Decision(comment="Second")])
    assert list(stored.snapshot().decisions) == ["ada", "bo"]


def test_a_save_waits_for_the_disk(stored, monkeypatch):
    synced, real = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino) or real(descriptor))
    save(stored, ada=[Decision(comment="Kept")])
    assert (stored.folder.path / "adjustments.csv").stat().st_ino in synced


def test_a_line_comment_is_flagged_only_when_its_own_file_changes(desk):
    desk.hand_in(ada=RIGHT)
    write(desk.submissions, {"ada/README.md": "One"})
    desk.run()
    stored = StoredClass(desk.out)
    save(stored, ada=[Decision(comment="Hm", file=name, line="1") for name in ("counter.py", "README.md")])
    seen = stored.snapshot()
    write(desk.submissions, {"ada/README.md": "Two"})
    assert "README.md has changed" in desk.run()["ada"].concerns[Concern.ADJUSTMENT]
    assert [line.outdated for line in result(stored, "ada").adjustments] == [False, True]
    with pytest.raises(ConflictError):
        stored.save(seen, {"ada": []})
    stored.reaffirm("ada")
    for now in stored.snapshot(), StoredClass(desk.out).snapshot():
        assert (now.entry("ada").concerns, now.is_behind) == ([], True)


def test_the_repaired_score_is_accepted_less_a_penalty(desk):
    desk.add_manual_criterion()
    desk.hand_in(ada=RIGHT.replace("def two(self):", "def two(self)"), bo=WRONG)
    desk.run()
    stored = StoredClass(desk.out)
    accepted = [Decision(set="repaired", add="-2"), Decision("design", set="3")]
    save(stored, ada=accepted, bo=accepted)
    assert scores(stored) == [11, 7]
    assert "there is none" in stored.update().summaries[1].concerns[Concern.ADJUSTMENT]


def test_a_student_whom_a_stopped_run_has_graded_again_waits_for_the_next(stored):
    state = stored.folder.state("bo")
    state.result.digest = "of newer work"
    stored.folder.remember_state("bo", state)
    with pytest.raises(InputError, match="has begun to grade this class again"):
        result(stored, "bo")
    assert result(stored, "ada").score == 10


def test_a_folder_that_is_no_class_says_what_to_do(tmp_path):
    with pytest.raises(InputError, match="holds no graded class"):
        StoredClass(tmp_path)
    with pytest.raises(InputError, match="`evenhand batch` once more"):
        StoredClass(ROOT / "tests/compatibility/0.1.0/class")
