"""Mends a few slips, where there is only one way to do so."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from evenhand.intake import File
from evenhand.languages.base import Environment, Repair
from evenhand.languages.java.analysis.imports import jdk_classes, unknown_type
from evenhand.languages.java.analysis.splitter import split_declarations
from evenhand.languages.java.analysis.survey import survey
from evenhand.languages.java.analysis.syntax import parse, parts, text_of
from evenhand.languages.java.recovery.partial_build import PartialBuild, prepare_sources
from evenhand.languages.java.recovery.punctuation import Candidate, candidates_that_parse
from evenhand.languages.java.toolchain.compiler import GAVE_UP, CompileError, library_of
from evenhand.languages.outline import Program

_MOST_EDITS = 3
_MOST_COPIES = 40  # with more that parse, one is hardly the only way


def repair(
    program: Program, declared: Collection[str], supplied: Mapping[str, str], environment: Environment
) -> Repair | None:
    """A mended copy, if all the copies that a few edits make compile mean the same."""
    library = library_of(supplied)
    broken = {problem.file for problem in program.problems}
    if len(broken) > _MOST_EDITS or any("gave up" in problem.message for problem in program.problems):
        return None
    candidates = [
        candidates_that_parse(file, _MOST_EDITS) if file.path in broken else [Candidate(file.path, file.text)]
        for file in program.files
    ]
    if prod(map(len, candidates)) > _MOST_COPIES:
        return None
    # A class that is the student's to write, or the course's to supply, is not the JDK's of the same name.
    reserved = {*declared, *(name for file in (*program.files, *library) for name in survey(file).declares)}
    chosen: Sequence[Candidate] = ()
    for copy in (
        done for parsing in product(*candidates) for done in _completed(parsing, library, reserved, environment)
    ):
        if not all(candidate.is_allowed for candidate in copy) or (chosen and _meaning(copy) != _meaning(chosen)):
            return None
        chosen = chosen or copy
    edits = [edit for candidate in chosen for edit in sorted(candidate.edits, key=lambda edit: edit.line or 0)]
    if not edits:
        return None
    pairs = zip(chosen, program.files, strict=True)
    files = [replace(file, data=_file(candidate).data) if candidate.edits else file for candidate, file in pairs]
    return Repair(files, edits)


def _completed(
    copy: Sequence[Candidate], library: Sequence[File], reserved: Collection[str], environment: Environment
) -> Iterator[Sequence[Candidate]]:
    """`copy` if it compiles, or else each version of it that imports make compile."""
    spare = _MOST_EDITS - sum(len(candidate.edits) for candidate in copy)
    if spare < 0:
        return
    sources, _ = prepare_sources([_file(candidate) for candidate in copy], library)
    errors = PartialBuild(sources, library, environment).first_attempt().errors
    # The course's files come first. What they miss in the student's code is no slip.
    errors = [error for error in errors if error.source is None or error.source >= len(library)]
    if not errors:
        yield copy
        return
    index, name = (errors[0].source or 0) - len(library), _missing_class(errors)
    if spare and index >= 0 and name and name not in reserved:
        for qualified in jdk_classes(name):
            with_import = [*copy[:index], _importing(copy[index], qualified), *copy[index + 1 :]]
            yield from _completed(with_import, library, reserved, environment)


def _missing_class(errors: Sequence[CompileError]) -> str | None:
    """The first unknown type in the first file that has errors."""
    names = (unknown_type(error) for error in errors if error.source == errors[0].source and error.code != GAVE_UP)
    return next(filter(None, names), None)


def _importing(candidate: Candidate, name: str) -> Candidate:
    """The candidate with an import added, on an existing line so that no line number changes."""
    decls = split_declarations(candidate.text, "", parses=True)
    place = max((decl.end for decl in decls if decl.kind in ("package", "import")), default=0)
    added = f" import {name};" if place else f"import {name}; "
    return candidate.edited(place, place, added, f"Add `import {name};` above the class.")


def _file(candidate: Candidate) -> File:
    return File(candidate.path, candidate.text.encode("utf-8", "replace"))


def _meaning(copy: Sequence[Candidate]) -> list[tuple[str, int, str]]:
    """The syntax trees, without the brackets around a single expression or statement."""
    nodes, waiting = [], [parse(candidate.text) for candidate in copy if candidate.edits]
    while waiting:
        node = waiting.pop()
        inside = parts(node)
        if node.type not in ("parenthesized_expression", "block") or len(inside) != 1:
            nodes.append((node.type, len(inside), "" if inside else "".join(text_of(node).split())))
        waiting += inside
    return nodes
