"""Works out what a program's imports will find here, before it runs."""

import ast
from collections.abc import Collection, Sequence
from functools import cache
from importlib.util import find_spec

from evenhand.languages.python.agent.modules import STAND_INS
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.declarations import words_in
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.result import Problem
from evenhand.rubric.names import edit_distance

WINDOWED = {"tkinter", "turtle"}


class Imports:
    """Answers questions about a file's imports. `sources` are all the program's files, with the course's."""

    def __init__(self, sources: Sequence[PythonSource], packages: Collection[str] = ()) -> None:
        self.packages = packages  # the installed ones that may be imported
        self._sources = sources
        self._modules = {name.lower() for source in sources for name in (source.stem, *source.folders)}
        self._homes = {name: source for source in sources for name in source.types}

    def shadows_library(self, source: PythonSource) -> bool:
        """Whether a file that is named like a standard module has something that another file takes from that name."""
        if not syntax.is_standard(source.stem):
            return False
        statements = (node for node in syntax.flattened(source.tree.body) if not isinstance(node, syntax.Import))
        defined = {name for node in statements for name in syntax.bound_by(node)}
        return any(defined & _taken(other, source.stem) for other in self._sources if other is not source)

    def needless(self, source: PythonSource) -> set[ast.alias]:
        """What it imports from an absent library for annotations alone, which are never evaluated."""
        absent = [alias for node, alias in _aliases(source) if self._absent(node, alias)]
        if not absent:
            return set()
        annotating = _names_in_annotations(source) - _names_evaluated(source)
        return {alias for alias in absent if (alias.asname or alias.name.partition(".")[0]) in annotating}

    def mistaken(self, source: PythonSource) -> dict[ast.alias, Problem]:
        """Each `import Deck` that is meant to bring the class Deck, where no file has just that name."""
        found = {}
        stems = {other.stem for other in self._sources}
        for alias in (alias for node in source.tree.body if isinstance(node, ast.Import) for alias in node.names):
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
            if alias not in needless and (needs_screen or (self._absent(node, alias) and not self._is_slip(library))):
                found.setdefault(library, alias.lineno)
        return found

    def _absent(self, node: syntax.Import, alias: ast.alias) -> bool:
        parts = _module_of(node, alias).split(".")
        if parts[0] in ("", *STAND_INS) or parts[0] in self.packages or parts[-1].lower() in self._modules:
            return False
        if syntax.is_standard(parts[0]):
            return not _is_installed(parts[0])
        # Where an LMS has dropped the folders, a package is known only by what is taken from it.
        return alias.name.lower() not in self._modules and "__init__" not in self._flat_stems()

    def _flat_stems(self) -> set[str]:
        return {source.stem for source in self._sources if not source.folders}

    def _is_slip(self, library: str) -> bool:
        """A misspelling of one of the student's own names is no library."""
        return any(edit_distance(name, library) is not None for name in (*self._modules, *self._homes))


@cache
def _is_installed(standard: str) -> bool:
    """Some of the standard library exists only on one system, as `winsound` does."""
    return find_spec("_tkinter" if standard in WINDOWED else standard) is not None


def _aliases(source: PythonSource) -> list[tuple[syntax.Import, ast.alias]]:
    return [(node, alias) for node in source.imports for alias in node.names]


def _module_of(node: syntax.Import, alias: ast.alias) -> str:
    """The module that an import names, or "" for a relative one."""
    if isinstance(node, ast.Import):
        return alias.name
    return "" if node.level else node.module or ""


def _taken(importer: PythonSource, module: str) -> set[str]:
    """The names that a file takes from a module."""
    found: set[str] = set()
    for node, alias in _aliases(importer):
        if _module_of(node, alias) != module:
            continue
        if isinstance(node, ast.Import):
            attributes = (node for node in importer.nodes if isinstance(node, ast.Attribute))
            found |= {
                attribute.attr for attribute in attributes if syntax.dotted(attribute.value) == (alias.asname or module)
            }
        else:
            found |= _names_evaluated(importer) if alias.name == "*" else {alias.name}
    return found


def _is_used_as_class(source: PythonSource, name: str) -> bool:
    called = [node.func for node in source.nodes if isinstance(node, ast.Call)]
    bases = [base for node in source.nodes if isinstance(node, ast.ClassDef) for base in node.bases]
    return name in map(syntax.dotted, called + bases)


def _annotation_of(node: ast.AST) -> ast.AST | None:
    return getattr(node, "annotation", None) or getattr(node, "returns", None)


def _names_evaluated(source: PythonSource) -> set[str]:
    nodes: list[ast.AST] = [source.tree]
    for node in nodes:  # which grows as we go
        nodes += [child for child in syntax.children(node) if child is not _annotation_of(node)]
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}


def _names_in_annotations(source: PythonSource) -> set[str]:
    nodes = [
        node for annotation in map(_annotation_of, source.nodes) if annotation for node in syntax.nodes_in(annotation)
    ]
    quoted = {word for node in nodes if isinstance(node, ast.Constant) for word in words_in(str(node.value))}
    return quoted | syntax.variables(nodes)
