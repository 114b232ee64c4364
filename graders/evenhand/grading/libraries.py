"""Tests that an assignment's JARs, packages and test framework work here."""

from contextlib import closing

from evenhand.errors import GraderError
from evenhand.grading.suite.existing_tests import find_file
from evenhand.grading.supplied import equipped
from evenhand.languages import language_named
from evenhand.proxy.client import Agent
from evenhand.rubric.course import Assignment
from evenhand.sandbox import Diagnostic


def try_libraries(assignment: Assignment, name: str) -> list[Diagnostic]:
    """Whether the assignment's JARs, packages and test framework work in that language. Empty if it has none."""
    stock = [check for check in assignment.rubric.stock_checks.values() if check.runs_tests]
    bare = language_named(name)
    stock = [check for check in stock if check.check == bare.tests.check]
    packages = assignment.rubric.libraries if bare.features.modules else ()
    if not (stock or packages or assignment.jars(name)):
        return []
    title = f"{assignment.name} has its {bare.title} libraries"
    try:
        language = equipped(bare, assignment)
        for check in stock:
            find_file(assignment, check)
        program = language.build([], [], {})  # which imports every package
        with closing(Agent(language, assignment.rubric.limits, None)) as agent:
            try:
                agent.load(program)
            except GraderError:
                return [Diagnostic(title, False, f"One of {', '.join(packages)} does not import in the sandbox.")]
    except GraderError as error:
        return [Diagnostic(title, False, str(error))]
    return [Diagnostic(title, True, "")]
