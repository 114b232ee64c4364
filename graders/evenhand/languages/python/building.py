"""Surveys files, and builds them into code for the agent."""

import ast
import marshal
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.outline import Program, Survey
from evenhand.languages.python import salvage
from evenhand.languages.python.demo import is_runnable
from evenhand.languages.python.forms import Forms
from evenhand.languages.python.outlining import outline, scopes_of
from evenhand.languages.python.parsing import compile_tree, describe
from evenhand.languages.python.rescue import Break
from evenhand.languages.python.source import Source, modules_named, read
from evenhand.languages.python.suspicions import misspelt_specials
from evenhand.languages.python.syntax import Import, bound_by, globals_read, is_standard, is_text, last_name
from evenhand.languages.python.versions import refuse_newer

_TEST_FRAMEWORKS = {"unittest", "pytest", "nose", "nose2"}


def survey(file: File) -> Survey:
    source = _readable(file)
    declares = tuple(dict.fromkeys(name.rpartition(".")[2] for name in source.types))
    imported = {part for node in source.imports for part in _origins(node)}
    return Survey(
        declares=declares,
        provides=(source.import_name,),
        refers=source.refers,
        mentions=frozenset(_words(source)),
        package=source.package,
        runnable=is_runnable(source),
        is_test=bool(imported & _TEST_FRAMEWORKS),
    )


def build(files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str]) -> Program:
    given = [read(File(path, text.encode())) for path, text in supplied.items()]
    for each in (each.problem for source in given for each in source.breaks.values()):
        raise GraderError(f"The rubric's own {each.file} does not compile at line {each.line}: {each.message}")
    replaced = {source.import_name.lower() for source in given}
    own = [source for source in map(_readable, files) if source.import_name.lower() not in replaced]
    for source in own:
        refuse_newer(source)
    records: list[dict[str, Any]] = []
    for index, source in enumerate(everything := [*own, *given]):
        try:
            forms = _compiled(source, everything)
        except (SyntaxError, RecursionError):  # the guards round a statement made it one level too deep
            source = own[index] = _unreadable(source.file)
            forms = _compiled(source, everything)
        name = source.import_name
        while is_standard(name) or name == "__main__" or any(name == record["name"] for record in records):
            name += "_"
        shadows = any(each.rpartition(".")[2] in declared for each in source.types)
        place = {"path": source.path, "stem": source.stem, "folders": source.folders}
        records.append(place | {"name": name, "shadows": shadows, "forms": forms})
    problems = {each.problem.cause: each.problem for source in own for each in source.breaks.values()}
    scopes = scopes_of(own)
    return Program(
        files=[source.file for source in own],
        classes=outline(scopes, declared),
        code={
            "modules": records,
            "own": [source.path for source in own],
            "finalisers": any("__del__" in source.file.text for source in own),
        },
        problems=sorted(problems.values(), key=lambda problem: (problem.file, problem.line)),
        notes=list(misspelt_specials(scopes)),
        literals=frozenset(literal for source in own for literal in _literals(source)),
    )


def _readable(file: File) -> Source:
    try:
        source = read(file)
        is_runnable(source)
    except RecursionError:
        return _unreadable(file)
    return source


def _unreadable(file: File) -> Source:
    """A file that is nested too deeply to take apart."""
    problem = describe(SyntaxError("too many nested blocks"), file.path, range(1))
    node = salvage.statement(f"__broken__({problem.cause!r})", 1)
    assert node
    return Source(file, ast.Module([node], []), {node: Break(problem, "import", range(1), "")})


def _compiled(source: Source, everything: Sequence[Source]) -> dict[str, str]:
    others = [each for each in everything if each.file != source.file]

    importers = _importers(source, others)

    def is_circular(node: Import) -> bool:
        return not importers.isdisjoint(_lower(modules_named(node, source.package)))

    wanted = {name for other in others for name in _wanted(other, source, everything)}
    trees = Forms(source, wanted, is_circular).trees()
    return {form: b64encode(marshal.dumps(compile_tree(tree, source.path))).decode() for form, tree in trees.items()}


def _importers(source: Source, others: Sequence[Source]) -> set[str]:
    """The modules that import `source`, also by way of others, in lower case."""
    waiting = {each: _lower(each.refers) for each in others}
    reached = [source]
    for imported in reached:  # which grows as we go
        name = imported.import_name.lower()
        for each in [each for each, refers in waiting.items() if name in refers]:
            reached.append(each)
            del waiting[each]
    return {each.import_name.lower() for each in reached[1:]}


def _lower(names: Collection[str]) -> set[str]:
    return {name.lower() for name in names}


def _wanted(importer: Source, source: Source, everything: Sequence[Source]) -> set[str]:
    """The names that one file may take from another, also by way of a third."""
    found: set[str] = set()
    modules = {each.import_name for each in everything}
    aliases = {source.import_name.lower()}
    for node in importer.imports:
        names = {alias.name for alias in node.names}
        aliases |= {a.asname.lower() for a in node.names if a.asname and a.name.lower().rpartition(".")[2] in aliases}
        if isinstance(node, ast.ImportFrom) and modules_named(node, importer.package):
            is_direct = (node.module or "").lower().rpartition(".")[2] == source.import_name.lower()
            found |= names if is_direct else names - modules
            if "*" in names:
                found |= globals_read(importer.tree).difference(*map(bound_by, importer.tree.body))
    attributes = (node for node in importer.nodes if isinstance(node, ast.Attribute))
    return found | {node.attr for node in attributes if last_name(node.value).lower() in aliases}


def _origins(node: Import) -> list[str]:
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module or ""]
    return [name.partition(".")[0] for name in names]


def _words(source: Source) -> set[str]:
    found = {word for each in source.breaks.values() for word in salvage.words_in(each.text)}
    for node in source.nodes:
        for slot in ("id", "attr", "name", "arg", "module"):
            if isinstance(word := getattr(node, slot, None), str):
                found.update(word.split("."))
    return found


def _literals(source: Source) -> set[str | int]:
    comments = {node.value for node in source.nodes if isinstance(node, ast.Expr) and is_text(node)}
    constants = [node.value for node in source.nodes if isinstance(node, ast.Constant) and node not in comments]
    found = {value for value in constants if isinstance(value, str | int) and not isinstance(value, bool)}
    found -= {each.problem.cause for each in source.breaks.values()}
    return found.union(*(salvage.literals_in(each.text) for each in source.breaks.values() if each.kind != "text"))
