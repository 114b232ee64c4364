"""A program's modules and classes, in the terms that every language shares."""

import ast
import builtins
from collections.abc import Collection, Sequence
from dataclasses import replace

from evenhand.languages.outline import Class, Member
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.bodies import names_called
from evenhand.languages.python.analysis.demo import is_runnable
from evenhand.languages.python.analysis.members import MARKER_BASES
from evenhand.languages.python.analysis.notation import plain_name
from evenhand.languages.python.analysis.scope import Scope
from evenhand.result import Problem
from evenhand.rubric.signature import Type


def outline(scopes: Sequence[Scope], declared: Collection[str]) -> list[Class]:
    """A class for each of the scopes that `read_scopes` gives."""
    modules = {scope.source: _module(scope, scopes) for scope in scopes if not scope.is_class}
    return [
        _class(scope, modules[scope.source], declared) if scope.is_class else modules[scope.source] for scope in scopes
    ]


def _module(scope: Scope, scopes: Sequence[Scope]) -> Class:
    source = scope.source
    return Class(
        name=source.import_name,
        id=source.path,
        kind="module",
        package=source.package,
        file=source.path,
        line=scope.line,
        implements=None,
        members=[*scope.members.values(), *_imported_members(scope, scopes)],
        runnable=is_runnable(source),
        calls=names_called(source.tree) if is_runnable(source) else None,
    )


def _imported_members(module: Scope, scopes: Sequence[Scope]) -> list[Member]:
    """The functions and constants that a module takes from the student's other files, and so has too."""
    found: dict[str, Member] = {}
    for node in syntax.only(ast.ImportFrom, module.statements):
        name = (node.module or "").rpartition(".")[2].lower()
        homes = (scope for scope in scopes if not scope.is_class and scope.source.import_name.lower() == name)
        offered = {member.name: member for home in homes for member in home.members.values()}
        originals = {alias.asname or alias.name: alias.name for alias in node.names}
        if "*" in originals:
            originals = {public: public for public in offered if not public.startswith("_")}
        for taken, original in originals.items():
            if original in offered and taken not in module.members:
                found[taken] = replace(offered[original], name=taken, plain_name=plain_name(taken), implicit=True)
    return list(found.values())


def _class(scope: Scope, module: Class, declared: Collection[str]) -> Class:
    """A class shares `runnable` and `calls` with its module, since a class with a main is run as its module."""
    base = _main_base(scope, declared)
    main = [ancestor for parent in scope.parents if parent.name == base for ancestor in (parent, *parent.ancestors)]
    mixins = (other for other in reversed(scope.ancestors) if other not in main)
    mixed_in = {name: member for mixin in mixins for name, member in mixin.members.items() if name not in scope.members}
    members = [*scope.members.values(), *(replace(member, implicit=True) for member in mixed_in.values())]
    keywords = scope.node.keywords if isinstance(scope.node, ast.ClassDef) else []
    is_marked = "ABC" in scope.bases or any(syntax.last_name(keyword.value) == "ABCMeta" for keyword in keywords)
    nearest = {name: own for owner in reversed([scope, *scope.ancestors]) for name, own in owner.members.items()}
    flaw = scope.source.breaks.get(scope.node) if isinstance(scope.node, ast.ClassDef) else None
    return replace(
        module,
        name=scope.name,
        id=f"{module.id}//{scope.path}",
        kind="enum" if scope.is_enum else "interface" if "Protocol" in scope.bases else "class",
        line=scope.line,
        public=not scope.name.startswith("_"),
        abstract=is_marked or any(member.abstract for member in nearest.values()),
        extends=Type("ArrayList" if base in syntax.LISTS and not main else base, None) if base else None,
        members=members,
        broken=_unknown_base(scope),
        flawed=flaw.problem if flaw else None,
    )


def _main_base(scope: Scope, declared: Collection[str]) -> str:
    """The one superclass that an outline has room for. The members of the student's others count as the class's own."""
    own = {parent.name for parent in scope.parents}
    bases = [name for name in scope.bases if name not in MARKER_BASES]
    return min(bases, key=lambda name: (name not in declared, name not in syntax.LISTS, name not in own), default="")


def _unknown_base(scope: Scope) -> Problem | None:
    """The error of a class whose base was never imported, and which so cannot exist. The agent reports it too."""
    source = scope.source
    if not scope.written_bases or "." in scope.path or any(span.kind == "import" for span in source.breaks.values()):
        return None
    known = {"", *vars(builtins), *syntax.bound_by(*source.tree.body)}
    for base in scope.written_bases:
        if (name := syntax.root_name(base)) not in known and "*" not in known:
            return Problem(message=f"NameError: name '{name}' is not defined", file=source.path, line=base.lineno)
    return None
