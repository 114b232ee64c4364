"""Reads the members of each class and module."""

import ast
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

from evenhand.languages.outline import CONSTRUCTOR, Member, MemberKind
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.assignments import Origin, assigned_functions
from evenhand.languages.python.analysis.bodies import ANY_ARGUMENTS, PythonBody
from evenhand.languages.python.analysis.notation import plain_name, type_of
from evenhand.languages.python.analysis.scope import Scope, options_of, scopes_of
from evenhand.languages.python.analysis.snippets import statement_at
from evenhand.languages.python.analysis.source import PythonSource

MARKER_BASES = {"object", "ABC", "Generic", "Protocol"}  # which bring no members
_PROPERTIES = {"property", "cached_property", "abstractproperty", "getter"}


def read_scopes(sources: Sequence[PythonSource]) -> list[Scope]:
    """Each module and class, with its members."""
    scopes = scopes_of(sources)
    routines = {body.node.name for scope in scopes for body in scope.bodies}
    for scope in sorted(scopes, key=lambda scope: len(scope.ancestors)):  # parents first
        reader = _MemberReader(scope, routines)
        scope.members = reader.data() | reader.routines()
        if scope.is_class and not scope.is_enum:
            scope.members |= {member.name: member for member in reader.implicit() if member.name not in scope.members}
    for scope in scopes:
        for body in scope.bodies:
            _add_roles(body, scope, scopes)
    return scopes


class _MemberReader:
    """Reads one scope, whose ancestors have been read. `routines` are the names of all the program's functions."""

    def __init__(self, scope: Scope, routines: Set[str]) -> None:
        self._scope = scope
        self._routines = routines

    def routines(self) -> dict[str, Member]:
        """Its constructor, methods and properties. Of two with one name, Python keeps the later."""
        found: dict[str, Member] = {}
        for body in self._scope.bodies:
            member = self._routine(body)
            if "setter" in body.decorators:
                getter = found.setdefault(member.name, replace(member, kind="property", parameters=()))
                getter.final, getter.assigns = False, getter.assigns | member.assigns
            elif "deleter" not in body.decorators:
                found[member.name] = member
        functions = assigned_functions(self._scope.statements)
        for name, value, statement in self._scope.assignments:
            if isinstance(value, ast.Call) and syntax.last_name(value) == "property":
                has_setter = len(value.args) > 1 or "fset" in options_of(value)
                found[name] = self._member(name, "property", statement, final=not has_setter, mentions=_mentions(value))
            elif name in functions and value:
                found[name] = self._assigned_routine(name, value, functions[name], found)
        if "__repr__" in found and "__str__" not in found:
            found["__repr__"].plain_name = "toString"
        return found

    def data(self) -> dict[str, Member]:
        """Its fields, constants and enum values. An attribute that an ancestor has is not a new one."""
        inherited = {name for scope in self._scope.ancestors for name in scope.members if not name.startswith("__")}
        found: dict[str, Member] = {}
        for member in self._declared_data():
            found.setdefault(member.name, member)
        for body in sorted(self._scope.bodies, key=lambda body: body.node.name != "__init__"):
            for target, value in body.writes:
                name, is_shared, mentions = target.attr, body.is_shared(target), _mentions(value)
                if name not in found and name not in inherited:
                    is_fixed = name.isupper() and not mentions & body.takes
                    kind: MemberKind = "constant" if is_fixed else "field"
                    found[name] = self._member(name, kind, target, static=is_shared, final=is_fixed)
                if name in found and found[name].kind == "field":
                    found[name].static &= is_shared
                    found[name].mentions |= mentions
        for name, statement in self._scope.slots:
            found.setdefault(name, self._member(name, "field", statement))
        return {name: member for name, member in found.items() if not syntax.is_dunder(name)}

    def implicit(self) -> Iterator[Member]:
        """The constructor that Python makes or inherits, and what a record or `@total_ordering` brings."""
        scope, options = self._scope, self._scope.dataclass or {}
        yield self._implicit_constructor()
        is_ordered = options.get("order") or "total_ordering" in map(syntax.last_name, scope.decorators)
        comparisons = ["__lt__", "__le__", "__gt__", "__ge__"] if is_ordered else []
        if scope.is_record and options.get("eq", True):
            comparisons.append("__eq__")
        for name in comparisons:
            yield self._member(name, "method", scope.node, parameters=ANY_ARGUMENTS[:1], implicit=True)
        if scope.is_record and options.get("repr", True) and not scope.has("__str__"):
            yield replace(self._member("__repr__", "method", scope.node, implicit=True), plain_name="toString")

    def _implicit_constructor(self) -> Member:
        scope = self._scope
        constructor = self._member("__init__", "constructor", scope.node, implicit=True)
        inherited = next((parent.members["__init__"] for parent in scope.parents if "__init__" in parent.members), None)
        if "__new__" in scope.members:
            constructor.parameters = scope.members["__new__"].parameters
        elif scope.is_record and (scope.dataclass or {}).get("init", True):
            fields = scope.record_fields.items()
            constructor.parameters = tuple(field for field, by_keyword in fields if not by_keyword)
            constructor.keyword_only = tuple(field.name for field, by_keyword in fields if by_keyword)
            constructor.calls = frozenset(scope.members.keys() & {"__post_init__"})
        elif inherited:
            constructor.parameters, constructor.calls = inherited.parameters, inherited.calls
        elif not MARKER_BASES.issuperset(scope.bases):
            constructor.parameters = ANY_ARGUMENTS
        hands_up = not scope.is_record or any(parent.record_fields for parent in scope.parents)
        if inherited and inherited.parameters and hands_up:
            constructor.super_calls = frozenset([CONSTRUCTOR])
        return constructor

    def _member(self, name: str, kind: MemberKind, place: ast.AST, **facts: Any) -> Member:
        is_special = syntax.is_dunder(name)
        return Member(
            name=name,
            plain_name=CONSTRUCTOR if kind == "constructor" else plain_name(name),
            kind=kind,
            visibility="private" if name.startswith("_") and not is_special else "public",
            file=self._scope.source.path,
            line=getattr(place, "lineno", 1),
            customary=kind in ("method", "property") and (name == "main" or is_special),
            **facts,
        )

    def _kind_of_routine(self, name: str) -> MemberKind:
        return "constructor" if name == "__init__" and self._scope.is_class else "method"

    def _routine(self, body: PythonBody) -> Member:
        node, scope = body.node, self._scope
        kind = "property" if body.decorators & _PROPERTIES else self._kind_of_routine(node.name)
        broken = scope.source.breaks.get(node)
        return self._member(
            node.name,
            kind,
            node,
            type=None if kind == "constructor" else type_of(node.returns),
            parameters=body.parameters(),
            keyword_only=tuple(argument.arg for argument in node.args.kwonlyargs),
            static=body.static,
            final=kind == "property" or "final" in body.decorators,
            abstract=bool(body.decorators & {"abstractmethod", "abstractproperty"}),
            calls=body.calls(self._routines),
            super_calls=body.super_calls(scope.family.union(map(syntax.last_name, scope.written_bases))),
            assigns=frozenset(plain_name(target.attr) for target, _ in body.writes),
            mentions=frozenset(syntax.identifiers(body.nodes)),
            broken=broken.problem if broken else None,
        )

    def _assigned_routine(self, name: str, value: ast.expr, origin: Origin, known: dict[str, Member]) -> Member:
        """The member that `__repr__ = __str__`, `size = lambda self: ...` or `twice = partial(times, 2)` makes."""
        if isinstance(origin, ast.Lambda):
            function = statement_at(value.lineno, f"def {name}(): pass")
            assert isinstance(function, ast.FunctionDef)
            function.args, function.body = origin.args, [ast.Return(origin.body)]
            function.decorator_list = [value.func] if isinstance(value, ast.Call) else []
            return self._routine(PythonBody(function, self._scope.name))
        wrapper = syntax.last_name(value)
        is_static = not self._scope.is_class or wrapper in ("staticmethod", "classmethod", "partial")
        named = self._member(name, self._kind_of_routine(name), value, static=is_static)
        if origin is None or origin.name not in known:
            return replace(named, parameters=ANY_ARGUMENTS, mentions=_mentions(value))
        alias = replace(known[origin.name], name=name, implicit=name != origin.name)
        alias.plain_name, alias.visibility, alias.customary = named.plain_name, named.visibility, named.customary
        if alias.kind != "property":
            alias.kind = named.kind
        if wrapper == "staticmethod" and not alias.static:  # its first parameter is no `self` after all
            alias.parameters = PythonBody(origin, "").parameters()
        alias.static |= is_static
        return alias

    def _declared_data(self) -> Iterator[Member]:
        """The data that is named outside the methods."""
        scope = self._scope
        is_frozen = scope.is_tuple or bool(scope.dataclass and scope.dataclass.get("frozen"))
        for name in scope.listed_names:
            yield self._member(
                name, "value" if scope.is_enum else "field", scope.node, static=scope.is_enum, final=True
            )
        for name, value, statement in scope.assignments:
            annotation = statement.annotation if isinstance(statement, ast.AnnAssign) else None
            is_slot = scope.is_record and annotation is not None and syntax.last_name(annotation) != "ClassVar"
            is_constant = name.isupper() and value is not None
            is_value = scope.is_enum and value is not None and not name.startswith("__") and not name.endswith("_")
            broken = scope.source.breaks.get(statement)
            if syntax.last_name(annotation) not in ("InitVar", "KW_ONLY") and (is_value or not scope.is_enum):
                yield self._member(
                    name,
                    "value" if is_value else "constant" if is_constant else "field",
                    statement,
                    type=type_of(annotation),
                    static=is_constant or (value is not None and not is_slot),
                    final=is_value or is_constant or (is_slot and is_frozen),
                    mentions=_mentions(value),
                    broken=broken.problem if broken else None,
                )


def _mentions(value: ast.expr | None) -> frozenset[str]:
    return frozenset(syntax.identifiers(syntax.nodes_in(value)) if value else ())


def _add_roles(body: PythonBody, scope: Scope, scopes: Sequence[Scope]) -> None:
    """Give a parameter that is handed on the roles of the one that receives it."""
    member = scope.members.get(body.node.name)
    if member is None:
        return
    for name, called, index in body.passes():
        homes = scope.ancestors if called == "__init__" else [scope, *scopes]
        callees = (home.members.get("__init__" if home.name == called else called) for home in homes)
        fitting = (callee for callee in callees if callee and callee is not member and index < len(callee.parameters))
        if callee := next(fitting, None):
            roles = (callee.parameters[index].name, *callee.parameters[index].roles)
            member.parameters = tuple(
                replace(own, roles=tuple(dict.fromkeys(own.roles + roles))) if own.name == name else own
                for own in member.parameters
            )
