"""A module or a class: its statements, its parents, and what kind of class it is."""

import ast
import re
from collections.abc import Sequence
from functools import cached_property

from evenhand.languages.outline import Member, Parameter
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.bodies import PythonBody
from evenhand.languages.python.analysis.notation import type_of
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.shared.graph import reachable


class Scope:
    """A module, a class statement, or a call such as `Enum(...)` that makes a class."""

    def __init__(self, source: PythonSource, path: str, node: ast.Module | ast.ClassDef | ast.Call) -> None:
        self.source = source
        self.path = path  # a class's dotted name in its file, or "" for a module
        self.name = path.rpartition(".")[2]
        self.node = node
        self.is_class = bool(path)
        self.line: int = getattr(node, "lineno", 1)
        self.decorators: list[ast.expr] = getattr(node, "decorator_list", [])
        body = [] if isinstance(node, ast.Call) else node.body
        self.statements = list(syntax.flattened(statement for statement in body if not syntax.is_main_guard(statement)))
        self.bodies = [PythonBody(inner, self.name) for inner in self.statements if isinstance(inner, syntax.Function)]
        self.assignments = [
            (target.id, value, statement)
            for statement in self.statements
            for target, value in syntax.targets_of(statement)
            if isinstance(target, ast.Name) and not syntax.makes_class(value)
        ]
        self.written_bases: list[ast.expr] = [node] if isinstance(node, ast.Call) else getattr(node, "bases", [])
        renamed = {alias.asname: alias.name for statement in source.imports for alias in statement.names}
        # The simple names of its base classes, as they were before any `import ... as`.
        self.bases = [renamed.get(name, name) for name in map(syntax.last_name, self.written_bases)]
        self.is_tuple = not syntax.NAMED_TUPLES.isdisjoint(self.bases)
        marks = (decorator for decorator in self.decorators if syntax.last_name(decorator) == "dataclass")
        self.dataclass = next(map(options_of, marks), None)  # the options of its `@dataclass`, if it has one
        self.is_record = self.is_tuple or self.dataclass is not None
        self.parents: list[Scope] = []  # the student's own
        self.members: dict[str, Member] = {}  # filled by `read_scopes`

    @cached_property
    def ancestors(self) -> "list[Scope]":
        return reachable([self], lambda scope: scope.parents)[1:]

    @cached_property
    def family(self) -> set[str]:
        """The names of all the classes that it inherits from."""
        return {name for scope in (self, *self.ancestors) for name in scope.bases}

    @property
    def is_enum(self) -> bool:
        return bool(self.family & syntax.ENUMS)

    def has(self, name: str) -> bool:
        """Whether it has a member of this name, of its own or from one of the student's classes."""
        return any(name in scope.members for scope in (self, *self.ancestors))

    @property
    def record_fields(self) -> dict[Parameter, bool]:
        """What the constructor of a dataclass or a named tuple takes, and whether it takes each only by keyword."""
        found: dict[str, tuple[Parameter, bool]] = {}
        for scope in (scope for scope in (*reversed(self.ancestors), self) if self.is_record and scope.is_record):
            found |= {name: (Parameter(name, None), False) for name in scope.listed_names}
            by_keyword = (scope.dataclass or {}).get("kw_only")
            for name, value, statement in scope.assignments:
                annotation = statement.annotation if isinstance(statement, ast.AnnAssign) else None
                is_field = isinstance(value, ast.Call) and syntax.last_name(value) == "field"
                options = options_of(value) if is_field else {}
                if syntax.last_name(annotation) == "KW_ONLY":
                    by_keyword = True
                elif annotation and syntax.last_name(annotation) != "ClassVar" and options.get("init", True):
                    has_default = bool(options.keys() & {"default", "default_factory"} if is_field else value)
                    found[name] = (
                        Parameter(name, type_of(annotation), has_default),
                        bool(options.get("kw_only", by_keyword)),
                    )
        return dict(found.values())

    @property
    def listed_names(self) -> list[str]:
        """The names in `Enum("Suit", "SPADES HEARTS")` or `namedtuple("Card", ["rank", "suit"])`."""
        for call in filter(syntax.makes_class, syntax.only(ast.Call, self.written_bases)):
            by_keyword = [keyword.value for keyword in call.keywords if keyword.arg in ("names", "field_names")]
            for listing in (*call.args[1:], *by_keyword):
                pairs = (pair for node in self.source.tree.body for pair in syntax.targets_of(node))
                values = {target.id: value for target, value in pairs if isinstance(target, ast.Name)}
                return _names_in(values.get(syntax.dotted(listing), listing))
        return []

    @property
    def slots(self) -> list[tuple[str, ast.stmt]]:
        """The names in its `__slots__`, each with that statement."""
        listings = ((value, statement) for name, value, statement in self.assignments if name == "__slots__")
        return [(name, statement) for value, statement in listings for name in _names_in(value)]


def scopes_of(sources: Sequence[PythonSource]) -> list[Scope]:
    """Each module and class, linked to its parents."""
    scopes = [
        Scope(source, path, node) for source in sources for path, node in (("", source.tree), *source.types.items())
    ]
    for scope in scopes:
        for name in scope.bases:
            named = [other for other in scopes if other.name == name and other is not scope]
            scope.parents += sorted(named, key=lambda other: other.source is not scope.source)[:1]
    return scopes


def options_of(node: ast.expr | None) -> dict[str | None, object]:
    """The keyword arguments of a call. One that is not written out counts as true."""
    keywords = node.keywords if isinstance(node, ast.Call) else []
    return {keyword.arg: getattr(keyword.value, "value", True) for keyword in keywords}


def _names_in(node: ast.expr | None) -> list[str]:
    match node:
        case ast.Constant(value=str(text)) | ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)))):
            return re.findall(r"\w+", text)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [name for item in items for name in _names_in(item)[:1]]
        case ast.Dict(keys=keys):
            return [name for key in keys for name in _names_in(key)]
    return []
