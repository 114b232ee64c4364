"""Tests that each language works here, and that an assignment has its libraries."""

from collections.abc import Iterable
from contextlib import closing

from evenhand.errors import GraderError
from evenhand.grading.suite.existing_tests import find_file
from evenhand.grading.supplied import equipped
from evenhand.intake import File
from evenhand.languages import language_named
from evenhand.languages.base import Language
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import New
from evenhand.rubric.course import Assignment
from evenhand.rubric.model import Limits
from evenhand.sandbox import Diagnostic


def try_languages(names: Iterable[str]) -> list[Diagnostic]:
    """Build and run a sample class in each language."""
    return [_try(language_named(name)) for name in names]


def _try(language: Language) -> Diagnostic:
    name = f"{language.title} code can be built and run"
    try:
        with closing(Agent(language, Limits(), None)) as agent:
            program = language.build([File(f"Sample{language.suffix}", language.sample.encode())], ["Sample"], {})
            agent.load(program)
            sample = next(found for found in program.classes if found.name == "Sample" and found.kind == "class")
            agent.ask(Call(New(class_id=sample.id, types=()), "A sample"))
    except (GraderError, Fault) as error:
        return Diagnostic(name, False, str(error))
    return Diagnostic(name, True, "")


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
