"""One file, parsed as far as it can be."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from evenhand.intake import File
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.assignments import assigned_functions
from evenhand.languages.python.analysis.declarations import words_in
from evenhand.result import Problem


@dataclass(frozen=True)
class BrokenSpan:
    """Some lines of a file that do not compile."""

    problem: Problem
    kind: Literal["function", "class", "import", "assignment", "statement", "text"]
    lines: range  # counted from 0
    text: str


@dataclass(eq=False)
class PythonSource:
    """One file and its syntax tree. The tree is shared between the steps of a build, so none of them changes it."""

    file: File
    tree: ast.Module
    breaks: dict[ast.stmt, BrokenSpan] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return self.file.path

    @cached_property
    def stem(self) -> str:
        return self.file.stem

    @cached_property
    def folders(self) -> tuple[str, ...]:
        return PurePosixPath(self.path).parent.parts

    @property
    def package(self) -> str:
        return "".join(self.folders[-1:])

    @property
    def import_name(self) -> str:
        """The last part of the name under which other files import it."""
        return self.package if self.stem == "__init__" and self.package else self.stem

    @cached_property
    def lines(self) -> list[str]:
        return self.file.text.split("\n")

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return syntax.nodes_in(self.tree)

    @cached_property
    def constants(self) -> list[object]:
        """The values of its literals, without docstrings."""
        comments = {node.value for node in self.nodes if isinstance(node, ast.Expr) and syntax.is_text(node)}
        return [node.value for node in self.nodes if isinstance(node, ast.Constant) and node not in comments]

    @cached_property
    def imports(self) -> list[syntax.Import]:
        return [node for node in self.nodes if isinstance(node, syntax.Import)]

    @cached_property
    def types(self) -> dict[str, ast.ClassDef | ast.Call]:
        """Its classes by dotted name, with nested ones and those that a call such as `Enum(...)` makes."""
        found: dict[str, ast.ClassDef | ast.Call] = {}
        waiting = [("", self.tree.body)]
        for prefix, body in waiting:  # which grows as we go
            own: dict[str, ast.ClassDef | ast.Call] = {}
            for node in syntax.flattened(body):
                if isinstance(node, ast.ClassDef):
                    own[prefix + node.name] = node
                for target, value in syntax.targets_of(node):
                    if isinstance(target, ast.Name) and isinstance(value, ast.Call) and syntax.type_maker(value):
                        own[prefix + target.id] = value
            found |= own
            waiting += [(f"{name}.", node.body) for name, node in own.items() if isinstance(node, ast.ClassDef)]
        return found

    @cached_property
    def functions(self) -> frozenset[str]:
        """The names of its static methods, and of the functions that it defines by `def` or by assignment."""
        top = list(syntax.flattened(self.tree.body))
        routines = (node for node in self.nodes if isinstance(node, syntax.Function))
        static = [node for node in routines if syntax.decorators_of(node) & {"staticmethod", "classmethod"}]
        defined = {node.name for node in (*top, *static) if isinstance(node, syntax.Function)}
        return frozenset(defined.union(assigned_functions(top)))

    @cached_property
    def origins(self) -> frozenset[str]:
        """The first part of each module name that it imports."""
        names = [alias.name for node in self.imports if isinstance(node, ast.Import) for alias in node.names]
        names += [node.module or "" for node in self.imports if isinstance(node, ast.ImportFrom)]
        return frozenset(name.partition(".")[0] for name in names)

    @property
    def libraries(self) -> frozenset[str]:
        """The standard modules that it imports."""
        return frozenset(filter(syntax.is_standard, self.origins))

    @cached_property
    def refers(self) -> frozenset[str]:
        """The names of the student's modules and packages that it may import."""
        found = {name for node in self.imports for name in modules_named(node, self.package)}
        return frozenset(found.union(*(words_in(span.text) for span in self.breaks.values() if span.kind == "import")))


def modules_named(node: syntax.Import, package: str) -> set[str]:
    """Each part of an import that may be a module of the student's. `from m02 import card` names two."""
    if isinstance(node, ast.Import):
        return {part for alias in node.names if not _is_library(alias.name) for part in alias.name.split(".")}
    if not node.level and _is_library(node.module or ""):
        return set()
    origin = (node.module or package).split(".")
    taken = {alias.name for alias in node.names} - {"*"}
    # Where an LMS has dropped the folders, a package's __init__.py lies beside its modules.
    return {*origin, *taken, *([] if package else ["__init__"])} - {""}


def _is_library(module: str) -> bool:
    """A folder of the student's may be called `code`, as a standard module is."""
    return syntax.is_standard(module) and not module.startswith("code.")
