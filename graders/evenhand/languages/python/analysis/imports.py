"""Works out what a program's imports will find here, before it runs."""

import ast
from collections.abc import Collection, Sequence
from functools import cache
from importlib.util import find_spec

from evenhand.languages.python.agent.modules import STAND_INS
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.shared.graph import reachable
from evenhand.result import Problem
from evenhand.rubric.names import is_near_miss

WINDOWED = {"tkinter", "turtle"}


class Imports:
    """Answers questions about a file's imports. `sources` are all the program's files, with the course's."""

    def __init__(self, sources: Sequence[PythonSource], packages: Collection[str] = ()) -> None:
        self.packages = packages  # the installed ones that may be imported
        self._sources = sources
        self._modules = {name.lower() for source in sources for name in (source.stem, *source.folders)}
        self._homes = {name: source for source in sources for name in source.types}
        self._importers: dict[str, list[str]] = {}  # for each module, those that import it, all in lower case
        for source in sources:
            for name in source.refers:
                self._importers.setdefault(name.lower(), []).append(source.import_name.lower())

    def is_circular(self, node: syntax.Import, source: PythonSource) -> bool:
        """Whether an import in `source` leads back to it. A package's own imports never count."""
        named = {name.lower() for name in source.modules_named(node)} if source.stem != "__init__" else set()
        _, *importers = reachable([source.import_name.lower()], lambda name: self._importers.get(name, ()))
        return not named.isdisjoint(importers)

    def wanted_from(self, source: PythonSource) -> set[str]:
        """The names that the other files may take from one, also by way of a third."""
        found: set[str] = set()
        modules = {other.import_name for other in self._sources}
        for importer in (other for other in self._sources if other.file != source.file):
            found |= _taken(importer, source.import_name)
            for node in filter(importer.modules_named, syntax.only(ast.ImportFrom, importer.imports)):
                found |= _names_brought(node, importer) - modules
        return found

    def shadows_library(self, source: PythonSource) -> bool:
        """Whether a file that is named like a standard module has something that another file takes from that name."""
        if not syntax.is_standard(source.stem):
            return False
        defined = syntax.bound_by(*(node for node in source.statements if not isinstance(node, syntax.Import)))
        return any(defined & _taken(other, source.stem) for other in self._sources if other is not source)

    def needless(self, source: PythonSource) -> set[ast.alias]:
        """What it imports from an absent library for annotations alone, which are never evaluated."""
        absent = [alias for node, alias in _aliases(source) if self._is_absent(node, alias)]
        if not absent:
            return set()
        annotating = _names_in_annotations(source) - _names_evaluated(source)
        return {alias for alias in absent if syntax.imported_name(alias) in annotating}

    def mistaken(self, source: PythonSource) -> dict[ast.alias, Problem]:
        """Each `import Deck` that is meant to bring the class Deck, where no file has just that name."""
        found = {}
        stems = {other.stem for other in self._sources}
        for alias in (alias for node in syntax.only(ast.Import, source.tree.body) for alias in node.names):
            name, home = alias.name, self._homes.get(alias.name)
            if home is None or name in stems or syntax.is_standard(name):
                continue
            if name.lower() not in self._modules or _is_used_as_class(source, alias.asname or name):
                found[alias] = Problem(
                    message=f"ModuleNotFoundError: No module named '{name}'",
                    explanation=f"{name} is a class, and `import` takes the name of a file. "
                    f"Write `from {home.import_name} import {name}`.",
                    file=source.path,
                    line=alias.lineno,
                )
        return found

    def unavailable(self, source: PythonSource) -> dict[str, int]:
        """The libraries that it needs and cannot have here, each with the line that first imports it."""
        found: dict[str, int] = {}
        needless = self.needless(source)
        for node, alias in sorted(_aliases(source), key=lambda pair: pair[1].lineno):
            library = _module_of(node, alias).partition(".")[0]
            needs_screen = library in WINDOWED and library not in self._modules
            is_lacking = self._is_absent(node, alias) and not self._is_misspelt(library)
            if alias not in needless and (needs_screen or is_lacking):
                found.setdefault(library, alias.lineno)
        return found

    def _is_absent(self, node: syntax.Import, alias: ast.alias) -> bool:
        """Whether an import names a library that is not here."""
        parts = _module_of(node, alias).split(".")
        if parts[0] in ("", *STAND_INS) or parts[0] in self.packages or parts[-1].lower() in self._modules:
            return False
        if syntax.is_standard(parts[0]):
            return not _is_installed(parts[0])
        # Where an LMS has dropped the folders, a package is known only by what is taken from it.
        is_flattened = any(source.stem == "__init__" and not source.folders for source in self._sources)
        return alias.name.lower() not in self._modules and not is_flattened

    def _is_misspelt(self, library: str) -> bool:
        """Whether it is nearly one of the student's own names, and so no library."""
        return any(is_near_miss(name, library) for name in (*self._modules, *self._homes))


@cache
def _is_installed(standard: str) -> bool:
    """Whether a standard module is here. Some exist only on one system, as `winsound` does."""
    return find_spec("_tkinter" if standard in WINDOWED else standard) is not None


def _aliases(source: PythonSource) -> list[tuple[syntax.Import, ast.alias]]:
    return [(node, alias) for node in source.imports for alias in node.names]


def _last_part(module: str) -> str:
    return module.rpartition(".")[2].lower()


def _module_of(node: syntax.Import, alias: ast.alias) -> str:
    """The module that an import names, or "" for a relative one."""
    if isinstance(node, ast.Import):
        return alias.name
    return "" if node.level else node.module or ""


def _taken(importer: PythonSource, module: str) -> set[str]:
    """The names that a file takes straight from a module, by `from` or after a dot."""
    module = module.lower()
    aliases = {(alias.asname or module).lower() for _, alias in _aliases(importer) if _last_part(alias.name) == module}
    uses = syntax.only(ast.Attribute, importer.nodes) if aliases else []
    direct = (node for node in syntax.only(ast.ImportFrom, importer.imports) if _last_part(node.module or "") == module)
    found = {use.attr for use in uses if syntax.last_name(use.value).lower() in aliases}
    return found.union(*(_names_brought(node, importer) for node in direct))


def _names_brought(node: ast.ImportFrom, importer: PythonSource) -> set[str]:
    """The names in a `from` import. For `*`, those that the file uses and does not define."""
    names = {alias.name for alias in node.names}
    return syntax.globals_read(importer.tree) - syntax.bound_by(*importer.tree.body) if "*" in names else names


def _is_used_as_class(source: PythonSource, name: str) -> bool:
    called = [node.func for node in syntax.only(ast.Call, source.nodes)]
    bases = [base for node in syntax.only(ast.ClassDef, source.nodes) for base in node.bases]
    return name in map(syntax.dotted, called + bases)


def _annotation_nodes(source: PythonSource) -> set[ast.AST]:
    annotations = (getattr(node, "annotation", None) or getattr(node, "returns", None) for node in source.nodes)
    return {node for annotation in annotations if annotation for node in syntax.nodes_in(annotation)}


def _names_evaluated(source: PythonSource) -> set[str]:
    names = syntax.only(ast.Name, set(source.nodes) - _annotation_nodes(source))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _names_in_annotations(source: PythonSource) -> set[str]:
    nodes = _annotation_nodes(source)
    return syntax.variables(nodes).union(
        *(syntax.words_in(str(node.value)) for node in syntax.only(ast.Constant, nodes))
    )
