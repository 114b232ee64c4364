"""Surveys files, and builds them into code for the agent."""

import ast
import marshal
from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.outline import Program, Survey, Use
from evenhand.languages.python.analysis import declarations, forbidden, syntax
from evenhand.languages.python.analysis.demo import is_runnable
from evenhand.languages.python.analysis.imports import Imports
from evenhand.languages.python.analysis.outline import outline, read_members, scopes_of
from evenhand.languages.python.analysis.source import BrokenSpan, PythonSource, modules_named
from evenhand.languages.python.analysis.versions import refuse_newer
from evenhand.languages.python.caveats import missing_libraries, replaced_files
from evenhand.languages.python.hints import add_hints, misspelt_specials
from evenhand.languages.python.recovery.partial_build import read
from evenhand.languages.python.recovery.patched_source import PatchedModule
from evenhand.languages.python.toolchain.compiler import compile_tree, describe
from evenhand.languages.python.toolchain.packages import Packages, find_packages
from evenhand.languages.shared.graph import reachable

_SECONDS_FOR_PACKAGES = 15
_TEST_FRAMEWORKS = {"unittest", "pytest", "nose", "nose2"}


def survey(file: File) -> Survey:
    source = _readable(file)
    declares = tuple(dict.fromkeys(name.rpartition(".")[2] for name in source.types))
    return Survey(
        declares=declares,
        provides=(source.import_name,),
        refers=source.refers | source.libraries,  # a file of the student's may have a library's name
        mentions=frozenset(_words(source)),
        package=source.package,
        runnable=is_runnable(source),
        is_test=bool(_TEST_FRAMEWORKS & source.origins),
        functions=source.functions,
    )


def forbidden_uses(files: Sequence[File], names: Sequence[str], supplied: Collection[str]) -> Iterator[Use]:
    return forbidden.forbidden_uses(list(map(_readable, files)), names, supplied)


def build(
    files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str], environment: Environment
) -> Program:
    packages = find_packages(environment.packages, environment.private)
    given = [read(File(path, text.encode())) for path, text in supplied.items() if path.endswith(".py")]
    for problem in (span.problem for source in given for span in source.breaks.values()):
        raise GraderError(f"The rubric's own {problem.file} does not compile at line {problem.line}: {problem.message}")
    by_name = {source.import_name.lower(): source for source in given}
    handed_in = list(map(_readable, files))
    own = [source for source in handed_in if source.import_name.lower() not in by_name]
    own = _without_strays(own, given, declared)
    for source in own:
        refuse_newer(source)
    imports = Imports(everything := [*own, *given], packages.modules)
    records: list[dict[str, Any]] = []
    for index, source in enumerate(everything):
        try:
            forms = _compiled(source, everything, imports)
        except (SyntaxError, RecursionError):  # the guards round a statement made it one level too deep
            source = own[index] = _unreadable(source.file)
            forms = _compiled(source, everything, imports)
        name = source.import_name
        while syntax.is_standard(name) or name == "__main__" or any(name == record["name"] for record in records):
            name += "_"
        shadows = _holds_any(source, declared) or imports.shadows_library(source)
        place = {"path": source.path, "stem": source.stem, "folders": source.folders}
        records.append(place | {"name": name, "shadows": shadows, "forms": forms})
    problems = {span.problem.cause: span.problem for source in own for span in source.breaks.values()}
    problems |= {problem.cause: problem for source in own for problem in imports.mistaken(source).values()}
    scopes = scopes_of(own)
    read_members(scopes)
    add_hints(scopes)
    paths = [source.path for source in own]
    code: dict[str, Any] = {
        "modules": records,
        "own": paths,
        "finalisers": any("__del__" in source.file.text for source in own),
    }
    if packages.modules:
        code["libraries"] = _libraries(everything, environment, packages)
    given_scopes = scopes_of(given)
    read_members(given_scopes)
    whole = _whole(records)
    missing = [caveat for source in own for caveat in missing_libraries(source, imports)]
    return Program(
        files=[source.file for source in own],
        classes=outline(scopes, declared),
        code=code,
        whole_code=code | {"modules": whole} if whole else None,
        problems=sorted(problems.values(), key=lambda problem: (problem.file, problem.line)),
        notes=list(misspelt_specials(scopes)),
        caveats=[*replaced_files(handed_in, by_name), *missing],
        literals=frozenset(literal for source in own for literal in _literals(source)),
        supplied=outline(given_scopes, declared),
        start_up=_SECONDS_FOR_PACKAGES if packages.modules else 0,
    )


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


def _whole(records: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """Take the whole forms out of `records`, and give records that import those, if there are any."""
    wholes = [record["forms"].pop("whole", None) for record in records]
    changed = [
        record | {"forms": record["forms"] | {"imported": whole}} if whole else record
        for record, whole in zip(records, wholes, strict=True)
    ]
    return changed if any(wholes) else None


def _holds_any(source: PythonSource, declared: Collection[str]) -> bool:
    return any(name.rpartition(".")[2] in declared for name in source.types)


def _without_strays(
    own: list[PythonSource], given: list[PythonSource], declared: Collection[str]
) -> list[PythonSource]:
    """Leave out a `random.py` that was chosen only because another file imports Python's own `random`."""
    imports = Imports([*own, *given])

    def is_stray(source: PythonSource) -> bool:
        others = [other for other in own if other is not source]
        is_reached = imports.shadows_library(source) or any(source.stem in other.refers for other in others)
        is_graded = source.stem in declared or _holds_any(source, declared)
        return any(source.stem in other.libraries for other in others) and not is_reached and not is_graded

    return [source for source in own if not (syntax.is_standard(source.stem) and is_stray(source))]


def _readable(file: File) -> PythonSource:
    try:
        source = read(file)
        is_runnable(source)
    except RecursionError:
        return _unreadable(file)
    return source


def _unreadable(file: File) -> PythonSource:
    """A file that is nested too deeply to take apart."""
    problem = describe(SyntaxError("too many nested blocks"), file.path, range(1))
    node = declarations.made_up(f"__broken__({problem.cause!r})", 1)
    return PythonSource(file, ast.Module([node], []), {node: BrokenSpan(problem, "import", range(1), "")})


def _compiled(source: PythonSource, everything: Sequence[PythonSource], imports: Imports) -> dict[str, str]:
    others = [other for other in everything if other.file != source.file]

    refers = {other: _lower(other.refers) for other in others}
    chain = reachable([source], lambda used: (other for other in others if used.import_name.lower() in refers[other]))
    importers = {importer.import_name.lower() for importer in chain[1:]}

    def is_circular(node: syntax.Import) -> bool:
        return not importers.isdisjoint(_lower(modules_named(node, source.package)))

    wanted = {name for other in others for name in _wanted(other, source, everything)}
    trees = PatchedModule(source, wanted, is_circular, imports).trees()
    postpone = any(
        alias.name == "annotations" for node in source.imports if syntax.is_future(node) for alias in node.names
    )
    codes = {form: compile_tree(tree, source.path, postpone=postpone) for form, tree in trees.items()}
    return {form: b64encode(marshal.dumps(code)).decode() for form, code in codes.items()}


def _lower(names: Collection[str]) -> set[str]:
    return {name.lower() for name in names}


def _wanted(importer: PythonSource, source: PythonSource, everything: Sequence[PythonSource]) -> set[str]:
    """The names that one file may take from another, also by way of a third."""
    found: set[str] = set()
    modules = {other.import_name for other in everything}
    aliases = {source.import_name.lower()}
    for node in importer.imports:
        names = {alias.name for alias in node.names}
        aliases |= {a.asname.lower() for a in node.names if a.asname and a.name.lower().rpartition(".")[2] in aliases}
        if isinstance(node, ast.ImportFrom) and modules_named(node, importer.package):
            is_direct = (node.module or "").lower().rpartition(".")[2] == source.import_name.lower()
            found |= names if is_direct else names - modules
            if "*" in names:
                found |= syntax.globals_read(importer.tree).difference(*map(syntax.bound_by, importer.tree.body))
    attributes = (node for node in importer.nodes if isinstance(node, ast.Attribute))
    return found | {node.attr for node in attributes if syntax.last_name(node.value).lower() in aliases}


def _words(source: PythonSource) -> set[str]:
    found = {word for span in source.breaks.values() for word in declarations.words_in(span.text)}
    for node in source.nodes:
        for slot in ("id", "attr", "name", "arg", "module"):
            if isinstance(word := getattr(node, slot, None), str):
                found.update(word.split("."))
    return found


def _literals(source: PythonSource) -> set[str | int]:
    found = {value for value in source.constants if isinstance(value, str | int) and not isinstance(value, bool)}
    found -= {span.problem.cause for span in source.breaks.values()}
    return found.union(*(declarations.literals_in(span.text) for span in source.breaks.values() if span.kind != "text"))
