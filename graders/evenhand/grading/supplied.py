"""What a course builds beside each submission: its own sources, its libraries and its test files."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from evenhand.intake import File
from evenhand.languages import language_named
from evenhand.languages.base import Environment, Language
from evenhand.languages.outline import Survey
from evenhand.rubric.course import Assignment
from evenhand.rubric.model import Rubric

_PYTEST_SETTINGS = "conftest.py"


def equipped(language: Language, assignment: Assignment) -> Language:
    """`language`, set to build and run code with the assignment's libraries."""
    return language.within(environment_of(assignment, language))


def environment_of(assignment: Assignment, language: Language) -> Environment:
    """The assignment's libraries, and the names that its own sources may expect of a student."""
    rubric = assignment.rubric
    names = {*rubric.choices, *(rubric.package or "").split(".")[-1:]}
    for name, declared in rubric.parts.items():
        parents = [str(parent) for parent in (declared.extends, *declared.implements) if parent]
        members = [member.name for member in declared.members]
        names.update(re.findall(r"\w+", " ".join([name, *declared.names, *parents, *members])))
    for path, data in assignment.starter(language.name).items():
        if path.endswith(language.suffix):
            survey = _survey(language.name, path, data)
            names |= {*survey.declares, *survey.provides}
    names |= {word for name in _test_names(rubric) for word in re.findall(r"\w+", name)}
    course = assignment.course.folder.resolve()
    return Environment(
        jars=assignment.jars(language.name),
        packages=rubric.libraries,
        expected=frozenset(names),
        expects_anything=not rubric.parts,
        private=(course / "rubric", course / "reference"),
    )


def requirements_of(assignment: Assignment) -> list[str]:
    """The packages that grading needs, such as "numpy==2.1.0". Raises GraderError if this machine lacks one."""
    languages = (equipped(language_named(name), assignment) for name in assignment.rubric.languages)
    return [line for language in languages for line in language.requirements()]


def supplied_sources(assignment: Assignment, language: Language) -> dict[str, str]:
    """The course's sources, by path, without the test files that the rubric runs."""
    tests = _test_names(assignment.rubric)
    names = {PurePosixPath(name).name for name in tests if name.endswith(language.suffix)}
    names |= {name.rpartition(".")[2] + language.suffix for name in tests}
    left_out = {*names, _PYTEST_SETTINGS} if tests else set()
    sources = assignment.supplied(language.name).items()
    return {path: text for path, text in sources if PurePosixPath(path).name not in left_out}


def students_rubric(assignment: Assignment, language: Language) -> Rubric:
    """The rubric without the declared classes that the course supplies: what is looked for in an upload."""
    rubric = assignment.rubric
    surveys = [
        _survey(language.name, path, text.encode())
        for path, text in supplied_sources(assignment, language).items()
        if path.endswith(language.suffix)
    ]
    types = {name for survey in surveys for name in survey.declares}
    modules = {
        name.lower().replace("_", "") for survey in surveys for name in survey.provides if language.features.modules
    }
    own = {
        name: declared
        for name, declared in rubric.classes.items()
        if name not in types and not (declared.may_be_module and name.lower() in modules)
    }
    if len(own) == len(rubric.classes):
        return rubric
    return Rubric.model_construct(**{**dict(rubric), "classes": own})


def _test_names(rubric: Rubric) -> list[str]:
    return [stock.of for stock in rubric.stock_checks.values() if stock.runs_tests and stock.of]


@lru_cache(maxsize=512)
def _survey(language: str, path: str, data: bytes) -> Survey:
    return language_named(language).survey(File(path, data))
