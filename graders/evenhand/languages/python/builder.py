"""Builds a submission: its outline for the grader, and its code for the agent."""

import ast
import marshal
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.outline import Program, Variant
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.imports import Imports
from evenhand.languages.python.analysis.members import read_scopes
from evenhand.languages.python.analysis.outline import outline
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.python.analysis.versions import refuse_newer
from evenhand.languages.python.caveats import missing_libraries, replaced_files
from evenhand.languages.python.hints import add_hints, misspelt_specials
from evenhand.languages.python.reader import read, unreadable
from evenhand.languages.python.recovery.patched_source import PatchedModule
from evenhand.languages.python.toolchain.compiler import compile_tree
from evenhand.languages.python.toolchain.packages import Packages, find_packages

_SECONDS_FOR_PACKAGES = 15
_MOST_VARIANTS = 8  # each runs the failed checks once more
_TOO_DEEP = (SyntaxError, RecursionError)  # the guards round a statement can make it one level too deep


class _Compiled(NamedTuple):
    """A module, and the record of it that the agent is sent."""

    module: PatchedModule
    record: dict[str, Any]


def build(
    files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str], environment: Environment
) -> Program:
    packages = find_packages(environment.packages, environment.private)
    given = _read_supplied(supplied)
    by_name = {source.import_name.lower(): source for source in given}
    handed_in = list(map(read, files))
    own = [source for source in handed_in if source.import_name.lower() not in by_name]
    own = [source for source in own if not _is_stray(source, own, given, declared)]
    for source in own:
        refuse_newer(source)
    imports = Imports([*own, *given], packages.modules)
    compiled = _compile_all([*own, *given], imports, declared)
    own = [module.source for module, _ in compiled[: len(own)]]
    code: dict[str, Any] = {
        "modules": [record for _, record in compiled],
        "own": [source.path for source in own],
        "finalisers": any("__del__" in source.file.text for source in own),
    }
    if packages.modules:
        code["libraries"] = _libraries([*own, *given], environment, packages)
    problems = {span.problem.cause: span.problem for source in own for span in source.breaks.values()}
    problems |= {problem.cause: problem for source in own for problem in imports.mistaken(source).values()}
    missing = [caveat for source in own for caveat in missing_libraries(source, imports)]
    scopes = read_scopes(own)
    add_hints(scopes)
    return Program(
        files=[source.file for source in own],
        classes=outline(scopes, declared),
        code=code,
        variants=_variants([module for module, _ in compiled]),
        recompile=partial(_recompile, compiled),
        problems=sorted(problems.values(), key=lambda problem: (problem.file, problem.line)),
        notes=list(misspelt_specials(scopes)),
        caveats=[*replaced_files(handed_in, by_name), *missing],
        literals=frozenset().union(*(source.literals for source in own)),
        supplied=outline(read_scopes(given), declared),
        start_up=_SECONDS_FOR_PACKAGES if packages.modules else 0,
    )


def _read_supplied(supplied: Mapping[str, str]) -> list[PythonSource]:
    given = [read(File(path, text.encode())) for path, text in supplied.items() if path.endswith(".py")]
    for problem in (span.problem for source in given for span in source.breaks.values()):
        raise GraderError(f"The rubric's own {problem.file} does not compile at line {problem.line}: {problem.message}")
    return given


def _is_stray(
    source: PythonSource, own: Sequence[PythonSource], given: Sequence[PythonSource], declared: Collection[str]
) -> bool:
    """Whether a file such as `random.py` was chosen only because another imports Python's own `random`."""
    others = [other for other in own if other is not source]
    if not any(source.stem in other.libraries for other in others):
        return False
    is_reached = any(source.stem in other.refers for other in others) or Imports([*own, *given]).shadows_library(source)
    return not is_reached and {source.stem, *source.type_names}.isdisjoint(declared)


def _compile_all(sources: Sequence[PythonSource], imports: Imports, declared: Collection[str]) -> list[_Compiled]:
    compiled = []
    taken = {"__main__"}
    for source in sources:
        try:
            module, forms = _compile(source, imports)
        except _TOO_DEEP:
            module, forms = _compile(unreadable(source.file), imports)
        name = source.import_name
        while syntax.is_standard(name) or name in taken:
            name += "_"
        taken.add(name)
        shadows = any(held in declared for held in source.type_names) or imports.shadows_library(source)
        place = {"path": source.path, "stem": source.stem, "folders": source.folders}
        compiled.append(_Compiled(module, place | {"name": name, "shadows": shadows, "forms": forms}))
    return compiled


def _compile(source: PythonSource, imports: Imports) -> tuple[PatchedModule, dict[str, str]]:
    module = PatchedModule(source, imports)
    return module, {form: _bytecode(statements, source) for form, statements in module.forms().items()}


def _bytecode(statements: list[ast.stmt], source: PythonSource) -> str:
    futures = [alias.name for node in source.imports if syntax.is_future(node) for alias in node.names]
    code = compile_tree(ast.Module(statements, []), source.path, postpone="annotations" in futures)
    return b64encode(marshal.dumps(code)).decode()


def _variants(modules: Sequence[PatchedModule]) -> list[Variant]:
    """The other ways to import a program, likeliest first."""
    variants = [Variant(is_whole=True)] if any(module.leaves_lines_out() for module in modules) else []
    choices = {module.source.path: found for module in modules if (found := module.alternatives())}
    if len(choices) > 1:
        variants.append(Variant(lines={path: found[0] for path, found in choices.items()}))
    variants += [Variant(lines={path: lines}) for path, found in choices.items() for lines in found]
    return variants[:_MOST_VARIANTS]


def _recompile(compiled: Sequence[_Compiled], variant: Variant) -> dict[str, Any]:
    """What a variant changes in a program's code."""
    records = []
    for module, record in compiled:
        forms, source = dict(record["forms"]), module.source
        with suppress(*_TOO_DEEP):
            if variant.is_whole and module.leaves_lines_out():
                forms["imported"] = _bytecode(module.imported_whole(), source)
            elif source.path in variant.lines:
                forms["imported"] = _bytecode(module.imported_with(variant.lines[source.path]), source)
        records.append(record | {"forms": forms})
    return {"modules": records}


def _libraries(sources: Sequence[PythonSource], environment: Environment, packages: Packages) -> dict[str, Any]:
    """The packages, and which of their modules the agent imports before any call is timed.

    A program with no sources tests the agent, so it requires them all.
    """
    imported = set()
    for node in (node for source in sources for node in source.imports):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif node.module and not node.level:
            imported |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    tops = {name.partition(".")[0] for name in imported}
    return {
        "modules": packages.modules,
        "records": packages.records,
        "required": [name for name in environment.packages if not sources or name.partition(".")[0] in tops],
        "likely": sorted(name for name in imported if name.partition(".")[0] in packages.modules),
    }
