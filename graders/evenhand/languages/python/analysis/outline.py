"""A program's modules and classes, in the terms that every language shares."""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from evenhand.languages.outline import CONSTRUCTOR, Class, Member
from evenhand.languages.python.analysis.bodies import ANY_ARGUMENTS, names_called
from evenhand.languages.python.analysis.demo import is_runnable
from evenhand.languages.python.analysis.members import Scope
from evenhand.languages.python.analysis.notation import plain_name
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.python.analysis.syntax import LISTS, bound_by, decorators_of, last_name, root_name
from evenhand.result import Problem
from evenhand.rubric.signature import Type

_MARKERS = {"object", "ABC", "Generic", "Protocol"}  # bases that bring no members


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


def read_members(scopes: Sequence[Scope]) -> None:
    """Fill in the members of each scope, parents first."""
    routines = {body.node.name for scope in scopes for body in scope.bodies}
    for scope in sorted(scopes, key=lambda scope: len(scope.ancestors)):
        scope.read_routines(routines)
        scope.read_data()
        if scope.path and not scope.is_enum:
            scope.members |= {member.name: member for member in _implicit(scope) if member.name not in scope.members}
    for scope in scopes:
        _add_roles(scope, scopes)


def outline(scopes: Sequence[Scope], declared: Collection[str]) -> list[Class]:
    """A class for each scope. `read_members` must have run."""
    classes = [_class(scope, declared) for scope in scopes]
    for scope, found in zip(scopes, classes, strict=True):
        if not scope.path:
            found.members += _imported_members(scope, scopes)
    return classes


def _imported_members(module: Scope, scopes: Sequence[Scope]) -> list[Member]:
    """The functions and constants that a module takes from the student's other files, and so has too."""
    found: dict[str, Member] = {}
    for node in (node for node in module.statements if isinstance(node, ast.ImportFrom)):
        name = (node.module or "").rpartition(".")[2].lower()
        homes = (scope for scope in scopes if not scope.path and scope.source.import_name.lower() == name)
        offered = {member.name: member for home in homes for member in home.members.values()}
        for alias in node.names:
            names = {public: public for public in offered if public[0] != "_"} if alias.name == "*" else {}
            for taken, original in (names or {alias.asname or alias.name: alias.name}).items():
                if original in offered and taken not in module.members:
                    found[taken] = replace(offered[original], name=taken, plain_name=plain_name(taken), implicit=True)
    return list(found.values())


def _class(scope: Scope, declared: Collection[str]) -> Class:
    source, members = scope.source, list(scope.members.values())
    place = source.package, source.path, scope.line
    # A program may be written as a class with a main. It is still run as its module.
    found = Class(source.import_name, source.path, "module", *place, implements=None, runnable=is_runnable(source))
    found.members = members
    found.calls = names_called(source.tree) if found.runnable else None
    if not scope.path:
        return found
    base = _main_base(scope, declared)
    main = [ancestor for parent in scope.parents if parent.name == base for ancestor in (parent, *parent.ancestors)]
    mixins = (other for other in reversed(scope.ancestors) if other not in main)
    mixed_in = {name: member for mixin in mixins for name, member in mixin.members.items()}
    members += [replace(member, implicit=True) for name, member in mixed_in.items() if name not in scope.members]
    keywords = scope.node.keywords if isinstance(scope.node, ast.ClassDef) else []
    is_marked = "ABC" in scope.bases or any(last_name(keyword.value) == "ABCMeta" for keyword in keywords)
    flaw = source.breaks.get(scope.node) if isinstance(scope.node, ast.ClassDef) else None
    return replace(
        found,
        name=scope.name,
        id=f"{source.path}//{scope.path}",
        kind="enum" if scope.is_enum else "interface" if "Protocol" in scope.bases else "class",
        public=not scope.name.startswith("_"),
        abstract=is_marked or any(member.abstract for member in members),
        extends=Type("ArrayList" if base in LISTS and not main else base, None) if base else None,
        broken=_unknown_base(scope),
        flawed=flaw.problem if flaw else None,
    )


def _unknown_base(scope: Scope) -> Problem | None:
    """A class whose base was never imported cannot exist, however right it looks. The agent reports this too."""
    source = scope.source
    if scope.written_bases and not any(span.kind == "import" for span in source.breaks.values()):
        known = {*vars(builtins), *(name for node in source.tree.body for name in bound_by(node))}
        for base in scope.written_bases if "*" not in known and "." not in scope.path else ():
            if (name := root_name(base)) and name not in known:
                message = f"NameError: name '{name}' is not defined"
                return Problem(message=message, file=source.path, line=base.lineno, explanation=None)
    return None


def _main_base(scope: Scope, declared: Collection[str]) -> str:
    """An outline has room for one superclass. The members of the student's other ones count as the class's own."""
    own = {parent.name for parent in scope.parents}
    bases = [name for name in scope.bases if name not in _MARKERS]
    return min(bases, key=lambda name: (name not in declared, name not in LISTS, name not in own), default="")


def _implicit(scope: Scope) -> Iterator[Member]:
    """The constructor that Python makes or inherits, and what a record or `@total_ordering` brings."""
    constructor = scope.member("__init__", "constructor", scope.line, implicit=True)
    inherited = next((parent.members["__init__"] for parent in scope.parents if "__init__" in parent.members), None)
    options = scope.dataclass or {}
    is_record = scope.is_tuple or scope.dataclass is not None
    if "__new__" in scope.members:
        constructor.parameters = scope.members["__new__"].parameters
    elif is_record and options.get("init", True):
        constructor.parameters = tuple(scope.record.values())
        constructor.calls = frozenset(scope.members.keys() & {"__post_init__"})
    elif inherited:
        constructor.parameters, constructor.calls = inherited.parameters, inherited.calls
    elif not _MARKERS.issuperset(scope.bases):
        constructor.parameters = ANY_ARGUMENTS
    if inherited and inherited.parameters and (not is_record or any(parent.record for parent in scope.parents)):
        constructor.super_calls = frozenset([CONSTRUCTOR])
    yield constructor
    made = {"implicit": True, "customary": True}
    is_ordered = isinstance(scope.node, ast.ClassDef) and "total_ordering" in decorators_of(scope.node)
    if is_ordered or options.get("order"):
        for name in ("__lt__", "__le__", "__gt__", "__ge__"):
            yield scope.member(name, "method", scope.line, parameters=ANY_ARGUMENTS[:1], **made)
    if is_record and options.get("eq", True):
        yield scope.member("__eq__", "method", scope.line, parameters=ANY_ARGUMENTS[:1], **made)
    if is_record and options.get("repr", True) and not any("__str__" in e.members for e in (scope, *scope.ancestors)):
        yield replace(scope.member("__repr__", "method", scope.line, **made), plain_name="toString")


def _add_roles(scope: Scope, scopes: Sequence[Scope]) -> None:
    """A parameter that is handed on is for whatever the one that receives it is for."""
    for body in scope.bodies:
        member = scope.members.get(body.node.name)
        for name, callee, index in body.passes() if member else ():
            assert member
            called = last_name(callee)
            homes = scope.ancestors if called == "__init__" else [scope, *scopes]
            offers = (home.members.get("__init__" if home.name == called else called) for home in homes)
            fitting = (offer for offer in offers if offer and offer is not member and index < len(offer.parameters))
            if target := next(fitting, None):
                roles = (target.parameters[index].name, *target.parameters[index].roles)
                member.parameters = tuple(
                    replace(parameter, roles=tuple(dict.fromkeys(parameter.roles + roles)))
                    if parameter.name == name
                    else parameter
                    for parameter in member.parameters
                )
