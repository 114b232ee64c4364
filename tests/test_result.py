"""The order in which a result says to fix things."""

from evenhand.result import Problem, Result


def test_compile_errors_that_cost_the_same_come_in_the_order_of_the_source():
    problems = [Problem(message="';' expected", file="Card.java", line=line) for line in (9, 10)]
    result = Result(
        assignment="a", title="A", language="java", submission="s", score=0, max_score=1, sections=[], problems=problems
    )
    assert [fix.problem.line for fix in result.fixes()] == [9, 10]
