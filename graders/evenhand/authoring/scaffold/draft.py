"""An assignment drafted from an existing solution, which becomes its reference."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from evenhand.authoring.renderer import render
from evenhand.authoring.scaffold.declarations import Declaration, declare, split_functions
from evenhand.authoring.scaffold.existing_suite import count_tests, read_tests
from evenhand.errors import InputError
from evenhand.intake import File, Upload, read_upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.languages.base import Environment, Language
from evenhand.result import Problem
from evenhand.rubric.course import RUBRIC_FILE
from evenhand.rubric.names import words
from evenhand.rubric.signature import parse_signature


class DraftAssignment(NamedTuple):
    """The files of a drafted assignment, before they are written."""

    files: dict[str, bytes]  # by path in the course
    language: str
    problems: list[Problem]  # of the solution


def draft_from(solution: Path, name: str, wanted: str | None, tests: Sequence[Path] = ()) -> DraftAssignment:
    """Draft the assignment `name`. With `tests`, those give all the points, and only what they use is declared."""
    upload = read_upload(solution, SUFFIXES.values())
    of_the_tests = (language for language, suffix in SUFFIXES.items() if tests and tests[0].suffix == suffix)
    language = language_named(_language_of(upload, wanted or next(of_the_tests, None)))
    test_files = read_tests(tests, language)
    sources = [file for file in _sources(upload, language) if file.name not in {test.name for test in test_files}]
    folders = [solution if solution.is_dir() else solution.parent, *(path.parent for path in tests)]
    jars, packages = language.tests.libraries_for([*sources, *test_files], folders)
    language = language.within(Environment(jars=tuple(jars), packages=tuple(packages)))
    counts = count_tests(test_files, language) if tests else {}
    program = language.build(sources, (), {})
    classes = declare(program, language)
    if not classes:
        raise InputError(f"{solution} has no class, function or main program to declare. Give --from a solution.")
    classes, functions = split_functions(_used_by(test_files, classes, language) or classes)
    members = {declared.name: declared.members for declared in classes} | {"": [f"static {text}" for text in functions]}
    spelt = {owner: [language.spell(parse_signature(text))[1] for text in texts] for owner, texts in members.items()}
    facts = {"name": name, "language": language, "classes": classes, "functions": functions}
    rubric, template = f"rubric/{name}", f"student_template/{name}/{language.name}"
    files = {
        f"{rubric}/{RUBRIC_FILE}": render("draft/rubric.toml", **facts, packages=packages, tests=counts),
        **{f"{rubric}/{language.name}/{file.path}": file.data for file in test_files},
        **{f"{rubric}/{language.name}/{jar.name}": jar.read_bytes() for jar in jars},
        f"{template}/TASK.md": render("draft/TASK.md", **facts, spelt=spelt),
        **{f"{template}/{path}": text.encode() for path, text in _empty_classes(classes, language).items()},
        **{f"reference/{name}/{language.name}/{file.path}": file.data for file in sources},
    }
    if not tests:
        first = (classes[0].id, classes[0].name) if classes else ("functions", parse_signature(functions[0]).name)
        files[f"{rubric}/test_behaviour.py"] = render("draft/test_behaviour.py", first=first)
    return DraftAssignment(files, language.name, program.problems)


def _used_by(tests: Sequence[File], classes: list[Declaration], language: Language) -> list[Declaration]:
    """The classes and members that the tests name. The rest of a solution is its author's own choice."""
    named = {words(word) for file in tests for word in language.survey(file).mentions}
    used = []
    for declared in classes:
        members = [text for text in declared.members if words(parse_signature(text).name) in named]
        if words(declared.name) in named or (members and declared.found.kind == "module"):
            used.append(replace(declared, members=members))
    return used


def _language_of(upload: Upload, wanted: str | None) -> str:
    possible = {wanted: SUFFIXES[wanted]} if wanted else SUFFIXES
    present = [name for name, suffix in possible.items() if upload.sources(suffix)]
    if not present:
        suffixes = " or ".join(possible.values())
        raise InputError(f"{upload.name} has no {suffixes} files. Found: {upload.describe()}. Give --from a solution.")
    if present[1:]:
        raise InputError(f"{upload.name} holds more than one language. Choose with --language: {' or '.join(present)}.")
    return present[0]


def _sources(upload: Upload, language: Language) -> list[File]:
    """One copy of each file, without unit tests."""
    sources: dict[str, File] = {}
    for file in upload.sources(language.suffix):
        if not language.survey(file).is_test:
            path = PurePosixPath(file.path).with_name(file.plain_name).as_posix()
            sources.setdefault(path, File(path, file.data))
    return list(sources.values())


def _empty_classes(classes: list[Declaration], language: Language) -> dict[str, str]:
    """Starter files that give nothing away."""
    files: dict[str, list[str]] = {}
    for declared in classes:
        if declared.found.kind == "class":
            name = PurePosixPath(declared.found.file).name
            files.setdefault(name, []).append(language.sample.replace("Sample", declared.name))
    return {name: "\n\n\n".join(texts) + "\n" for name, texts in files.items()}
