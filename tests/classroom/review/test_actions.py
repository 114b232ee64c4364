"""A form changes only the part of a spreadsheet's line that the screen showed."""

import shutil

import pytest
from werkzeug.datastructures import MultiDict

from classroom.classes import RIGHT, Desk
from evenhand.classroom.adjustments.decisions import REPAIRED, Decision
from evenhand.classroom.review.actions import ACTIONS, Edit
from evenhand.classroom.review.anonymity import Mask, handle
from evenhand.classroom.store.stored_class import StoredClass

DUE = "2026-11-03T23:59+00:00"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("graded"))
    desk.add_manual_criterion()
    desk.hand_in(ada=RIGHT.replace("def two(self):", "def two(self)"))
    desk.run()
    return desk.out


@pytest.fixture
def stored(graded, desk):
    return StoredClass(shutil.copytree(graded, desk.out))


def give(stored, decision):
    """Make this Ada's only decision, and return it as it was saved."""
    stored.save(stored.snapshot(), {"ada": [decision]})
    return stored.snapshot().decisions_of("ada")[0]


def send(stored, action, **form):
    """Ada's decisions after the form."""
    edit = Edit(stored.snapshot(), MultiDict({"version": "{}", **form}), "ada", "Kim", Mask(None))
    ACTIONS[action](edit)
    stored.save(edit.seen, edit.changed)
    return stored.snapshot().decisions_of("ada")


def test_a_new_score_keeps_the_due_date_on_the_old_one_s_line(stored):
    old = give(stored, Decision("design", set="3", due=DUE))
    after = send(stored, "score", criterion="design", score="4")
    assert sorted((decision.set, decision.due) for decision in after) == [("", old.due), ("4", "")]


def test_removing_points_keeps_the_due_date_on_their_line(stored):
    old = give(stored, Decision("design", add="-1", due=DUE))
    assert send(stored, "remove", decision=handle(repr(old))) == [Decision(due=old.due)]


def test_a_new_repair_penalty_keeps_the_comment(stored):
    give(stored, Decision(set=REPAIRED, add="-5", comment="Only a colon"))
    [new] = send(stored, "accept_repair", penalty="3")
    assert (new.add, new.comment) == ("-3", "Only a colon")


def test_restoring_a_remark_does_not_deduct_its_older_points_too(stored, desk):
    give(stored, Decision(add="-5", comment="No README"))
    older = (desk.out / "adjustments.csv").read_bytes()
    give(stored, Decision(add="-2", comment="No README", marker="Kim"))
    (desk.out / "adjustments.csv").write_bytes(older)
    assert [decision.add for decision in send(stored, "restore")] == ["-2"]
