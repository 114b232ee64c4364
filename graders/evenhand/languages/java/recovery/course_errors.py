"""Compile errors in the course's own sources: which are its author's, and which show what a student lacks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evenhand.errors import RubricError
from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.java.analysis.imports import is_library, jdk_classes
from evenhand.languages.java.analysis.survey import survey
from evenhand.languages.java.toolchain.compiler import COMPILER, CompileError
from evenhand.languages.java.toolchain.jars import classes_in
from evenhand.result import Problem
from evenhand.rubric.names import edit_distance

_SYMBOL = re.compile(r"symbol: +(\w+) (?:<.*?>)?([\w$]+)(\(.*\))?")
_LOCATION = re.compile(r"location: +(?:variable \S+ of type|class|interface|enum|record|@interface) ([\w.$]+)")
_PACKAGE = re.compile(r"package ([\w.]+) does not exist")
_OF_UNKNOWN_TYPES = ("method.does.not.override", "ref.ambiguous")  # which an absent class causes too
_QUALIFIER = re.compile(r"\b(?:[a-z]\w*\.)+(?=[A-Z])")


def require_sound(library: Sequence[File], errors: Sequence[CompileError], environment: Environment) -> None:
    """Raise RubricError if the library's `errors` beside a student's code would be there beside anyone's."""
    alone = COMPILER.compile([(file.plain_name, file.text) for file in library], jars=environment.jars)
    # Alone, it lacks every class of the student's, and javac keeps quiet about whatever uses those.
    certain = {(error.source, error.line, error.message) for error in alone.errors}
    own = {name for file in library for name in survey(file).declares}
    runs_tests = any(survey(file).is_test for file in library)
    for error in errors:
        if runs_tests and alone.parsed and _may_be_a_students(_unknown_name(error), own, environment):
            continue
        file = library[error.source or 0]
        is_certain = (error.source, error.line, error.message) in certain
        if not alone.parsed or _is_the_authors(error, file, own, environment, is_certain=is_certain):
            message = " ".join(error.message.split())
            advice = " If students write that, declare it in the rubric." if _unknown_name(error) else ""
            where = f"{file.plain_name}, line {error.line}"
            raise RubricError(f"The rubric's own Java sources do not compile. {where}: {message}.{advice}")


def _may_be_a_students(name: str | None, own: set[str], environment: Environment) -> bool:
    """Whether a test's unknown name is a class to write, though undeclared, rather than a typo or a missing import."""
    if not name or not name[0].isupper() or jdk_classes(name):
        return False
    is_packed = any(packed.rpartition(".")[2] == name for packed in classes_in(environment.jars))
    classes = (known for known in {*own, *environment.expected} if known[:1].isupper())
    return not is_packed and all(edit_distance(known, name) is None for known in classes)


def _is_the_authors(
    error: CompileError, file: File, own: set[str], environment: Environment, *, is_certain: bool
) -> bool:
    line = "".join(file.text.split("\n")[error.line - 1 : error.line])
    names_a_students = not environment.expected.isdisjoint(re.findall(r"[\w$]+", line))
    if package := _PACKAGE.match(error.message):
        return not names_a_students and is_library(package[1])
    owner = _LOCATION.search(error.message)
    is_the_courses = is_certain or owner is None or owner[1].rpartition(".")[2] in own
    if is_the_courses and (name := _unknown_name(error)):
        is_a_class = name[0].isupper() and not name.isupper()
        if is_a_class or not _may_borrow(file, environment):
            return name not in environment.expected and not (is_a_class and environment.expects_anything)
        return False
    if error.code.startswith("cant.resolve"):
        is_declared = any(f"variable {name}\n" in error.message for name in environment.expected)  # as `ATM` may be
        return is_the_courses and not is_declared and not _may_borrow(file, environment)
    return is_certain and not error.code.startswith(_OF_UNKNOWN_TYPES)


def _unknown_name(error: CompileError) -> str | None:
    """The class or variable that is missing, unless it was looked for in an object."""
    symbol = _SYMBOL.search(error.message)
    if symbol is None or symbol[1] not in ("class", "variable") or "location: variable" in error.message:
        return None
    return symbol[2] if symbol[1] == "class" or not symbol[2].isupper() else None


def _may_borrow(file: File, environment: Environment) -> bool:
    """Whether it inherits or statically imports members of a student's class, which it then uses as its own."""
    lenders = re.findall(r"\b(?:extends|implements)\s+([\w$]+)|import\s+static\s+(?!org\.|java\.)([\w.$]+)", file.text)
    return any(
        imported or parent in environment.expected or environment.expects_anything for parent, imported in lenders
    )


def as_unmet(problem: Problem) -> Problem:
    """A compile error in the course's code, worded as what the student's code lacks."""
    message = _QUALIFIER.sub("", problem.message)
    symbol, owner = _SYMBOL.search(message), _LOCATION.search(message)
    if symbol and (symbol[1] == "class" or (symbol[1] == "variable" and re.match(r"[A-Z]\w*[a-z]", symbol[2]))):
        said = f"It needs your class {symbol[2]}, which is not there yet."
    elif symbol:
        what = f"the method `{symbol[2]}{symbol[3]}`" if symbol[3] else f"`{symbol[2]}`"
        holder = owner[1] if owner and f"/{owner[1]}.java" not in (problem.file or "") else "your code"
        said = f"It needs {what}, which {holder} does not have yet."
    else:
        said = f"It does not compile against your code: {' '.join(message.split())}"
    return problem.model_copy(update={"message": said, "explanation": None})


def seeing(library: Sequence[File], own: Sequence[File]) -> list[File]:
    """The course's files that have no package, each made to import the packages that the student chose."""
    packages = sorted({survey(file).package for file in own if survey(file).provides} - {""})
    imports = "".join(f"import {package}.*; " for package in packages).encode()
    wanted = {name for file in own for name in survey(file).provides}
    return [
        replace(file, data=imports + file.data) if not survey(file).package and survey(file).refers & wanted else file
        for file in library
    ]
