"""The order in which a result says to fix things."""

from evenhand.result import Problem, Result, Status
from reports.results import check, only


def test_compile_errors_that_cost_the_same_come_in_the_order_of_the_source():
    problems = [Problem(message="';' expected", file="Card.java", line=line) for line in (9, 10)]
    result = Result(
        assignment="a", title="A", language="java", submission="s", score=0, max_score=1, sections=[], problems=problems
    )
    assert [fix.problem.line for fix in result.fixes()] == [9, 10]


def test_each_unmet_demand_is_a_fix_of_its_own():
    result = only(check("Members", Status.UNMET), check("Private data", Status.UNMET))
    assert [len(fix.checks) for fix in result.fixes()] == [1, 1]
