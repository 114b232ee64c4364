"""The students' bundle: an assignment's visible checks and its templates."""

import json
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

import tomli_w

from evenhand.errors import RubricError
from evenhand.grading.archive import zipped
from evenhand.grading.suite.existing_tests import find_file
from evenhand.rubric.bundle import BUNDLE_MANIFEST, BUNDLE_SCHEMA
from evenhand.rubric.course import HIDDEN, RUBRIC_FILE, Assignment, files_under
from evenhand.rubric.loader import read_toml

_FOUND_BY_PYTEST = re.compile(r"(test_.*|.*_test|conftest|__init__)\.py")


def student_bundle(assignment: Assignment) -> bytes:
    """One file that `start` and `check` accept. The same course gives the same bytes."""
    manifest = json.dumps({"schema": BUNDLE_SCHEMA, "assignment": assignment.name}).encode()
    return zipped({BUNDLE_MANIFEST: manifest, **student_files(assignment)})


def student_files(assignment: Assignment) -> dict[str, bytes]:
    """The course's files that a student may have, by their paths in the course."""
    withheld = set(withheld_files(assignment))
    paths = {name: path for name, path in _course_files(assignment).items() if name not in withheld}
    course = assignment.course.folder.resolve()
    for name, path in paths.items():
        target = path.resolve()
        inside = target.relative_to(course).as_posix() if target.is_relative_to(course) else ""
        if inside.startswith("reference/") or _is_hidden(inside):
            raise RubricError(f"{name} is a link to {inside}, which students must not have. Remove the link.")
    files = {name: path.read_bytes() for name, path in paths.items()}
    hidden_files = _hidden_test_files(assignment)
    if hidden_files or assignment.rubric.has_hidden_checks:
        name = f"rubric/{assignment.name}/{RUBRIC_FILE}"
        files[name] = _without_secrets(read_toml(paths[name]), hidden_files).encode()
    return files


def withheld_files(assignment: Assignment) -> list[str]:
    """What lies in a folder named `hidden`, and the data and helper modules that only such files name."""
    paths = _course_files(assignment)
    withheld = set(filter(_is_hidden, paths))
    if not withheld:
        return []
    texts = {name: path.read_bytes() for name, path in paths.items()}
    optional = {name for name in paths if _is_optional(name, assignment)}

    def is_named(name: str, by: Iterable[str]) -> bool:
        path = PurePosixPath(name)
        word = re.escape((path.stem if path.suffix == ".py" else path.name).encode())
        return any(re.search(rb"(?<!\w)%b(?!\w)" % word, texts[other]) for other in by if other != name)

    while found := {
        name for name in optional - withheld if is_named(name, withheld) and not is_named(name, set(paths) - withheld)
    }:
        withheld |= found
    return sorted(withheld)


def _course_files(assignment: Assignment) -> dict[str, Path]:
    course = assignment.course.folder
    folders = [assignment.folder, *map(assignment.template, assignment.rubric.languages)]
    return {path.relative_to(course).as_posix(): path for folder in folders for path in files_under(folder).values()}


def _is_hidden(name: str) -> bool:
    return name.startswith("rubric/") and HIDDEN in name.lower().split("/")[2:-1]


def _is_optional(name: str, assignment: Assignment) -> bool:
    """Whether a file is used only where another one names it."""
    top, _, first, *rest = name.split("/")
    is_supplied = first in (RUBRIC_FILE, *assignment.rubric.languages)
    return top == "rubric" and not is_supplied and not _FOUND_BY_PYTEST.fullmatch([first, *rest][-1])


def _hidden_test_files(assignment: Assignment) -> set[str | None]:
    """The names of the hidden test files that stock checks run."""
    stock = [stock for stock in assignment.rubric.stock_checks.values() if stock.runs_tests]
    return {check.of for check in stock if (file := find_file(assignment, check)) and file.hidden}


def _without_secrets(rubric: dict[str, Any], hidden_files: set[str | None]) -> str:
    """The rubric without its comments, and without the names and hints of hidden checks."""
    for criterion in (criterion for section in rubric["section"] for criterion in section["criterion"]):
        for stock in [stock for stock in criterion.get("stock", ()) if stock["check"] in ("junit", "pytest")]:
            if stock["of"] in hidden_files:
                criterion["stock"].remove(stock)
                criterion.setdefault("hidden_checks", {})[stock["of"]] = stock.get("points", criterion["points"])
        if criterion.get("hidden") and criterion.pop("checks", None):
            criterion.pop("hidden_checks", None)  # what is left of them would not add up
        if not criterion.get("checks") and not criterion.get("stock") and criterion.get("hidden_checks"):
            criterion["hidden"] = True
        if criterion.get("hidden"):
            criterion.pop("hint", None)
        if shares := criterion.get("hidden_checks"):
            criterion["hidden_checks"] = {f"hidden-{n}": points for n, points in enumerate(shares.values(), 1)}
    return tomli_w.dumps(rubric)
