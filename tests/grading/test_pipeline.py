"""What the pipeline does around the checks: the starter, lines that were left out, and repairs."""

import shutil

import pytest

import evenhand
from commands import LANGUAGES, ROOT, copy_reference, lost
from evenhand.classroom.adjustments.totals import adjust
from evenhand.result import Adjustment

SLIPS = {
    "java": ("Card.java", "this.number = number;", "this.number = number"),
    "python": ("card.py", "def __str__(self) -> str:", "def __str__(self) -> str"),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_starter_with_a_name_in_a_comment_scores_nothing(tmp_path, language):
    shutil.copytree(ROOT / "student_template/module02" / language, tmp_path / "work")
    for path in (tmp_path / "work").rglob("[Cc]ard.*"):
        comment = "// By me\r\n" if language == "java" else "# By me\r\n"
        path.write_bytes(comment.encode() + path.read_bytes().replace(b"\n", b"\r\n"))
    result = evenhand.grade(tmp_path / "work", "module02")
    assert result.score == 0
    assert {criterion.score for criterion in result.criteria} == {0}
    assert result.problems[0].message == "Nothing is written beyond the starter code."


def test_one_written_method_earns_the_structure_points_too(tmp_path):
    shutil.copytree(ROOT / "student_template/module02/python", tmp_path / "work")
    shutil.copy(ROOT / "reference/module02/python/m02/card.py", tmp_path / "work/m02")
    assert "setup.classes" not in lost(evenhand.grade(tmp_path / "work", "module02"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_slip_gets_a_repaired_score_and_keeps_its_own(tmp_path, language):
    result = evenhand.grade(copy_reference("sleuth", language, tmp_path / "work", [SLIPS[language]]), "sleuth")
    assert result.score < 100
    assert (result.repaired_score, result.repair_penalty) == (100, None)
    assert [(edit.file, edit.line) for edit in result.repairs] == [(result.problems[0].file, result.problems[0].line)]


@pytest.mark.parametrize(("penalty", "score"), [(0.5, 3.5), (0, 4), (3.5, 1)])
def test_the_repair_penalty_applies_only_where_it_helps(grade_counter, penalty, score):
    result = grade_counter(
        rubric=("schema = 1", f"schema = 1\nrepair_penalty = {penalty}"), solution=("amount):", "amount)")
    )
    assert (result.score, result.repaired_score) == (score, 4)
    assert adjust(result, [Adjustment(comment="Seen.")]).score == score


def test_a_grader_error_on_the_repaired_copy_is_owned_up_to(grade_counter):
    result = grade_counter(suite=("== 2", "== 2 / 0"), solution=("amount):", "amount)"))
    assert (result.score, result.repaired_score) == (1, None)
    assert "went wrong while grading that" in result.caveats[-1].message


def test_code_that_compiles_has_no_repaired_score(grade_counter):
    assert grade_counter(solution=("+=", "-=")).repaired_score is None


def test_a_member_that_only_the_running_program_has_is_graded(grade_counter):
    added = 'for name in ["total"]:\n    setattr(Counter, name, lambda self: self._total)\n'
    assert grade_counter(solution=("    def total(self):\n        return self._total\n", added)).score == 4


def test_a_hint_for_a_wrong_answer_is_not_given_for_an_exception(grade_counter):
    rubric = 'title = "Adding"', 'title = "Adding"\nhint = "Mind the sign."'
    [(_, wrong)] = grade_counter(rubric=rubric, solution=("+=", "-=")).failures()
    [(_, thrown)] = grade_counter(rubric=rubric, solution=("+= amount", "+= amuont")).failures()
    assert wrong.hint == "Mind the sign."
    assert thrown.hint != "Mind the sign."


def test_missing_classes_are_to_be_written_in_the_order_of_the_to_do_list(tmp_path):
    (tmp_path / "player.py").write_text("class Player: pass")
    result = evenhand.grade(tmp_path, "sleuth")
    assert [fix.checks[0][1].cause for fix in result.fixes()[:3]] == [
        f"{name} is missing" for name in ("Shape", "Colour", "Card")
    ]
