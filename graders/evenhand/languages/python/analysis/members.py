"""The members that one class or module declares."""

import ast
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Any

from evenhand.languages.outline import CONSTRUCTOR, Member, Parameter
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.assignments import Origin, assigned_functions
from evenhand.languages.python.analysis.bodies import ANY_ARGUMENTS, PythonBody
from evenhand.languages.python.analysis.notation import plain_name, type_of
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.shared.graph import reachable

_PROPERTIES = {"property", "cached_property", "abstractproperty", "getter"}


class Scope:
    """A module, a class statement, or a call such as `Enum(...)` that makes a class. `path` is its dotted name."""

    def __init__(self, source: PythonSource, path: str, node: ast.Module | ast.ClassDef | ast.Call) -> None:
        self.source = source
        self.path = path
        self.name = path.rpartition(".")[2]
        self.node = node
        self.line: int = getattr(node, "lineno", 1)
        body = [] if isinstance(node, ast.Call) else node.body
        self.statements = list(syntax.flattened(statement for statement in body if not syntax.is_main_guard(statement)))
        self.bodies = [PythonBody(inner, self.name) for inner in self.statements if isinstance(inner, syntax.Function)]
        self.assignments = [
            (target.id, value, statement)
            for statement in self.statements
            for target, value in syntax.targets_of(statement)
            if isinstance(target, ast.Name) and not syntax.type_maker(value)
        ]
        self.parents: list[Scope] = []  # the student's own
        self.members: dict[str, Member] = {}

    @cached_property
    def bases(self) -> list[str]:
        """The simple names of its base classes, as they were before any `import ... as`."""
        renamed = {alias.asname: alias.name for node in self.source.imports for alias in node.names}
        return [renamed.get(name, name) for name in map(syntax.last_name, self.written_bases)]

    @property
    def written_bases(self) -> Sequence[ast.expr]:
        return [self.node] if isinstance(self.node, ast.Call) else getattr(self.node, "bases", [])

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

    @property
    def is_tuple(self) -> bool:
        return bool(syntax.NAMED_TUPLES.intersection(self.bases))

    @cached_property
    def dataclass(self) -> dict[str | None, object] | None:
        """The options of its `@dataclass`, if it has one."""
        decorators = self.node.decorator_list if isinstance(self.node, ast.ClassDef) else []
        return next(
            (_options(decorator) for decorator in decorators if syntax.last_name(decorator) == "dataclass"), None
        )

    @cached_property
    def record(self) -> dict[str, Parameter]:
        """What the constructor of a dataclass or a named tuple takes."""
        if self.dataclass is None and not self.is_tuple:
            return {}
        found = {name: parameter for parent in reversed(self.ancestors) for name, parameter in parent.record.items()}
        found |= {name: Parameter(name, None) for name in self._listed()}
        for name, value, statement in self.assignments:
            if isinstance(statement, ast.AnnAssign) and syntax.last_name(statement.annotation) != "ClassVar":
                is_field = isinstance(value, ast.Call) and syntax.last_name(value) == "field"
                options = _options(value) if is_field else {}
                has_default = bool(options.keys() & {"default", "default_factory"}) if is_field else value is not None
                if options.get("init", True):
                    found[name] = Parameter(name, type_of(statement.annotation), has_default)
        return found

    def member(self, name: str, kind: Any, line: int, **facts: Any) -> Member:
        is_private = name.startswith("_") and not syntax.is_dunder(name)
        plain = CONSTRUCTOR if kind == "constructor" else plain_name(name)
        return Member(name, plain, kind, "private" if is_private else "public", self.source.path, line, **facts)

    def read_routines(self, routines: Set[str]) -> None:
        """`routines` are the names of all the program's functions. Of two with one name, Python keeps the later."""
        for body in self.bodies:
            decorators, earlier = syntax.decorators_of(body.node), self.members.get(body.node.name)
            member = self._routine(body, routines)
            if not decorators & {"setter", "deleter"}:
                self.members[member.name] = member
            elif "setter" in decorators:
                self.members[member.name] = getter = earlier or replace(member, kind="property", parameters=())
                getter.final, getter.assigns = False, getter.assigns | member.assigns
        functions = assigned_functions(self.statements)
        for name, value, statement in self.assignments:
            if isinstance(value, ast.Call) and syntax.last_name(value) == "property":
                has_setter = len(value.args) > 1 or "fset" in _options(value)
                facts = {"final": not has_setter, "mentions": frozenset(syntax.identifiers(value))}
                self.members[name] = self.member(name, "property", statement.lineno, **facts)
            elif name in functions and value:
                self.members[name] = self._assigned_routine(name, value, functions[name], routines)
        if "__repr__" in self.members and "__str__" not in self.members:
            self.members["__repr__"].plain_name = "toString"

    def read_data(self) -> None:
        """Its ancestors must have been read: an attribute that one of them has is not a new one."""
        inherited = {name for scope in self.ancestors for name in scope.members if not name.startswith("__")}
        data: dict[str, Member] = {}
        for member in self._declared_data():
            data.setdefault(member.name, member)
        for body in sorted(self.bodies, key=lambda body: body.node.name != "__init__"):
            for target, value in body.writes:
                name, is_shared = target.attr, body.is_shared(target)
                if name not in data and name not in inherited:
                    is_fixed = name.isupper() and not (value and syntax.identifiers(value) & body.takes)
                    kind = "constant" if is_fixed else "field"
                    data[name] = self.member(name, kind, target.lineno, static=is_shared, final=is_fixed)
                if name in data and data[name].kind == "field":
                    data[name].static &= is_shared
                    data[name].mentions |= syntax.identifiers(value) if value else set()
        self.members = {name: member for name, member in data.items() if not syntax.is_dunder(name)} | self.members

    def _routine(self, body: PythonBody, routines: Set[str]) -> Member:
        node, decorators = body.node, syntax.decorators_of(body.node)
        broken = self.source.breaks.get(node)
        is_property = bool(decorators & _PROPERTIES)
        is_constructor = node.name == "__init__" and bool(self.path)
        return self.member(
            node.name,
            "constructor" if is_constructor else "property" if is_property else "method",
            node.lineno,
            type=None if is_constructor else type_of(node.returns),
            parameters=body.parameters(),
            keyword_only=tuple(argument.arg for argument in body.node.args.kwonlyargs),
            static=body.static,
            final=is_property or "final" in decorators,
            abstract=bool(decorators & {"abstractmethod", "abstractproperty"}),
            customary=node.name == "main" or (syntax.is_dunder(node.name) and not is_constructor),
            calls=body.calls(routines),
            super_calls=body.super_calls(self.family.union(map(syntax.last_name, self.written_bases))),
            assigns=frozenset(plain_name(target.attr) for target, _ in body.writes),
            mentions=frozenset().union(*map(syntax.identifiers, node.body)),
            broken=broken.problem if broken else None,
        )

    def _assigned_routine(self, name: str, value: ast.expr, origin: Origin, routines: Set[str]) -> Member:
        """`__repr__ = __str__`, `size = lambda self: ...` or `twice = partial(times, 2)`."""
        wrappers = [value.func] if isinstance(value, ast.Call) else []
        if isinstance(origin, ast.Lambda):
            function = ast.parse("def _(): pass").body[0]
            assert isinstance(function, ast.FunctionDef)
            function.name, function.args, function.decorator_list = name, origin.args, wrappers
            function.body, function.lineno = [ast.Return(origin.body)], value.lineno
            return self._routine(PythonBody(function, self.name), routines)
        is_static = not self.path or syntax.last_name(value) in ("staticmethod", "classmethod", "partial")
        named = self.member(name, "constructor" if name == "__init__" else "method", value.lineno)
        named.customary = name == "main" or (syntax.is_dunder(name) and name != "__init__")
        original = self.members.get(origin.name) if origin else None
        if origin is None or original is None:
            return replace(
                named, parameters=ANY_ARGUMENTS, static=is_static, mentions=frozenset(syntax.identifiers(value))
            )
        if is_static and not original.static:  # its first parameter is no `self` after all
            original = replace(original, static=True)
            if syntax.last_name(value) == "staticmethod":
                original.parameters = PythonBody(origin, "").parameters()
        kind = "property" if original.kind == "property" else named.kind
        alias = replace(original, name=name, kind=kind, implicit=name != origin.name)
        return replace(alias, plain_name=named.plain_name, visibility=named.visibility, customary=named.customary)

    def _declared_data(self) -> Iterator[Member]:
        is_record = self.dataclass is not None or self.is_tuple
        is_frozen = self.is_tuple or bool(self.dataclass and self.dataclass.get("frozen"))
        for name in self._listed():
            yield self.member(name, "value" if self.is_enum else "field", self.line, static=self.is_enum, final=True)
        for name, value, statement in self.assignments:
            annotation = statement.annotation if isinstance(statement, ast.AnnAssign) else None
            is_slot = is_record and annotation is not None and syntax.last_name(annotation) != "ClassVar"
            is_constant = name.isupper() and value is not None
            is_value = self.is_enum and value is not None and not name.startswith("__") and not name.endswith("_")
            broken = self.source.breaks.get(statement)
            if syntax.last_name(annotation) != "InitVar" and (is_value or not self.is_enum):
                yield self.member(
                    name,
                    "value" if is_value else "constant" if is_constant else "field",
                    statement.lineno,
                    type=type_of(annotation),
                    static=is_constant or (value is not None and not is_slot),
                    final=is_value or is_constant or (is_slot and is_frozen),
                    mentions=frozenset(syntax.identifiers(value) if value else ()),
                    broken=broken.problem if broken else None,
                )

    def _listed(self) -> list[str]:
        """The names in `Enum("Suit", "SPADES HEARTS")` or `namedtuple("Card", ["rank", "suit"])`."""
        for call in (base for base in self.written_bases if isinstance(base, ast.Call) and syntax.type_maker(base)):
            given = [
                *call.args[1:],
                *(keyword.value for keyword in call.keywords if keyword.arg in ("names", "field_names")),
            ]
            earlier = {
                syntax.dotted(target): value
                for node in self.source.tree.body
                for target, value in syntax.targets_of(node)
            }
            return _names_in(earlier.get(syntax.dotted(given[0]) or "?", given[0])) if given else []
        return []


def _options(node: ast.expr | None) -> dict[str | None, object]:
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
