import pytest

from evenhand.grading.starter import NOTHING_WRITTEN
from evenhand.reports.summary import Concern, StudentId, summarise
from evenhand.result import Problem, Status, Todo
from reports.results import check, only


@pytest.mark.parametrize(
    ("problem", "concern"),
    [(NOTHING_WRITTEN, Concern.NO_WORK), (Problem(message="';' expected", file="A.java"), Concern.PROBLEM)],
)
def test_an_untouched_starter_is_not_listed_as_code_that_could_not_run(problem, concern):
    todo = [Todo(message="Write A.size", group="A", label="size")]
    result = only(check("Size", Status.EXCEPTION), problems=[problem], todo=todo)
    assert list(summarise(StudentId("ada", "Ada"), result).concerns) == [concern]


def test_only_mistakes_and_missing_members_count_as_common_failures():
    result = only(
        check("wrong", Status.WRONG_ANSWER),
        check("gap", Status.EXCEPTION, unwritten=True),
        check("missing", Status.MISSING, unwritten=True),
        check("blocked", Status.BLOCKED),
    )
    assert summarise(StudentId("ada", "Ada"), result).failed == ("wrong", "missing")
