"""An assignment drafted from an existing solution, which becomes its reference."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from evenhand.authoring.scaffold.declarations import Declaration, declare
from evenhand.authoring.scaffold.renderer import render
from evenhand.errors import InputError
from evenhand.intake import File, Upload, read_upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.languages.base import Language
from evenhand.result import Problem
from evenhand.rubric.course import RUBRIC_FILE
from evenhand.rubric.signature import parse_signature


@dataclass(frozen=True)
class DraftAssignment:
    files: dict[str, bytes]  # by path in the course
    language: str
    problems: list[Problem]  # of the solution


def draft_from(solution: Path, name: str, wanted: str | None) -> DraftAssignment:
    upload = read_upload(solution, SUFFIXES.values())
    language = language_named(_language_of(upload, wanted))
    sources = _sources(upload, language)
    program = language.build(sources, (), {})
    classes = declare(program, language)
    if not classes:
        raise InputError(f"{solution} has no class, function or main program to declare. Give --from a solution.")
    spelt = {
        declared.name: [language.spell(parse_signature(text))[1] for text in declared.members] for declared in classes
    }
    template = f"student_template/{name}/{language.name}"
    files = {
        f"rubric/{name}/{RUBRIC_FILE}": render("draft/rubric.toml.jinja", name, language=language, classes=classes),
        f"rubric/{name}/test_behaviour.py": render("draft/test_behaviour.py.jinja", name, first=classes[0]),
        f"{template}/TASK.md": render("draft/TASK.md.jinja", name, language=language, classes=classes, spelt=spelt),
        **{f"{template}/{path}": text.encode() for path, text in _empty_classes(classes, language).items()},
        **{f"reference/{name}/{language.name}/{file.path}": file.data for file in sources},
    }
    return DraftAssignment(files, language.name, program.problems)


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
