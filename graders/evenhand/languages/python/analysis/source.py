"""One file, parsed as far as it can be."""

import ast
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from evenhand.intake import File
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.assignments import Origin, assigned_functions
from evenhand.result import Problem

SpanKind = Literal["function", "class", "import", "assignment", "statement", "text"]


class BrokenSpan(NamedTuple):
    """Some lines of a file that do not compile."""

    problem: Problem
    kind: SpanKind
    text: str
    literals: frozenset[str | int] = frozenset()
    fragments: Sequence[ast.stmt] = ()  # what can be read of a statement. A function's are its stub's body


class PythonSource:
    """One file and its syntax tree. The tree is shared between the steps of a build, so none of them changes it.

    Where some lines do not compile, the tree has a stub for them, and `breaks` says what each stub stands for.
    """

    def __init__(self, file: File, tree: ast.Module, breaks: Mapping[ast.stmt, BrokenSpan]) -> None:
        self.file = file
        self.tree = tree
        self.breaks = breaks
        self.path = file.path
        self.stem = file.stem
        self.folders = tuple(file.path.split("/")[:-1])
        self.package = self.folders[-1] if self.folders else ""
        # The last part of the name under which other files import it.
        self.import_name = self.package if self.stem == "__init__" and self.package else self.stem
        self.lines = file.text.split("\n")
        self.nodes = syntax.nodes_in(tree)
        self.statements = list(syntax.flattened(tree.body))  # at the top level
        self.imports = [node for node in self.nodes if isinstance(node, syntax.Import)]

    @cached_property
    def constants(self) -> list[object]:
        """The values of its literals, without docstrings."""
        comments = {node.value for node in syntax.only(ast.Expr, self.nodes) if syntax.is_text(node)}
        return [node.value for node in syntax.only(ast.Constant, self.nodes) if node not in comments]

    @property
    def literals(self) -> set[str | int]:
        """Its strings and whole numbers, also in the lines that do not compile."""
        found = {value for value in self.constants if isinstance(value, str | int) and not isinstance(value, bool)}
        found -= {span.problem.cause for span in self.breaks.values()}  # which the stubs quote
        return found.union(*(span.literals for span in self.breaks.values()))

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
                    if isinstance(target, ast.Name) and isinstance(value, ast.Call) and syntax.makes_class(value):
                        own[prefix + target.id] = value
            found |= own
            waiting += [(f"{name}.", node.body) for name, node in own.items() if isinstance(node, ast.ClassDef)]
        return found

    @cached_property
    def type_names(self) -> tuple[str, ...]:
        """The simple names of its classes."""
        return tuple(dict.fromkeys(name.rpartition(".")[2] for name in self.types))

    @cached_property
    def assigned_functions(self) -> dict[str, Origin]:
        """The top-level functions that it makes without `def`."""
        return assigned_functions(self.statements)

    @cached_property
    def origins(self) -> frozenset[str]:
        """The first part of each module name that it imports."""
        names = [alias.name for node in syntax.only(ast.Import, self.imports) for alias in node.names]
        names += [node.module or "" for node in syntax.only(ast.ImportFrom, self.imports)]
        return frozenset(name.partition(".")[0] for name in names)

    @property
    def libraries(self) -> frozenset[str]:
        """The standard modules that it imports."""
        return frozenset(filter(syntax.is_standard, self.origins))

    @cached_property
    def refers(self) -> frozenset[str]:
        """The names of the student's modules and packages that it may import."""
        texts = [span.text for span in self.breaks.values() if span.kind == "import"]
        loads = (call for call in syntax.only(ast.Call, self.nodes) if syntax.last_name(call) == "import_module")
        texts += [str(name.value) for call in loads for name in syntax.only(ast.Constant, call.args)]
        return frozenset().union(*map(self.modules_named, self.imports), *map(syntax.words_in, texts))

    def modules_named(self, node: syntax.Import) -> set[str]:
        """Each part of an import that may be a module of the student's. `from m02 import card` names two."""
        if isinstance(node, ast.Import):
            return {part for alias in node.names if not _is_library(alias.name) for part in alias.name.split(".")}
        if not node.level and _is_library(node.module or ""):
            return set()
        names = {*(node.module or self.package).split("."), *(alias.name for alias in node.names)}
        if not self.package:  # where an LMS has dropped the folders, a package's __init__.py lies beside its modules
            names.add("__init__")
        return names - {"", "*"}


def _is_library(module: str) -> bool:
    """Whether a module is a standard one. A folder of the student's may be called `code`, as one of those is."""
    return syntax.is_standard(module) and not module.startswith("code.")
