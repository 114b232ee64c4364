"""Marks in the outline what a partial build gave up, and adds what was too broken to be parsed."""

from collections.abc import Iterator
from typing import Any

from evenhand.languages.java.analysis.declarations import Declaration, TypeDeclaration
from evenhand.languages.java.analysis.model import JavaClass, JavaMember
from evenhand.languages.java.analysis.outline import blank_class, visibility_of
from evenhand.languages.java.analysis.survey import is_compact
from evenhand.languages.java.recovery.patched_source import PatchedSource
from evenhand.languages.java.recovery.stubs import ANY_ARGUMENTS
from evenhand.languages.outline import CONSTRUCTOR, Member, Parameter
from evenhand.result import Problem


def annotate(classes: list[JavaClass], source: PatchedSource) -> list[JavaClass]:
    """The classes of one file, with each broken or flawed part tied to its problem."""
    if not source.decls:
        return classes
    if is_compact(source.decls):
        outer = classes[-1] if classes and classes[-1].name == source.file.stem else None
        classes = [*_mark(source.decls, outer, None, classes, source), *filter(None, [outer])]
    else:
        classes = list(_mark(source.decls, None, None, classes, source))
    for owner, problem in source.flaws:
        for found in classes:
            if found.path == ".".join(owner.path) if owner else not found.outer:
                found.flawed = found.flawed or problem
    return classes


def _mark(
    decls: list[Declaration],
    owner: JavaClass | None,
    lost: Problem | None,
    classes: list[JavaClass],
    source: PatchedSource,
) -> Iterator[JavaClass]:
    for decl in decls:
        problem = source.broken.get(decl)
        if not problem and decl.kind != "type":
            continue
        lines = range(source.line_at(decl.start), source.line_at(decl.end) + 1)
        if isinstance(decl, TypeDeclaration) and decl not in source.duplicates:
            namesakes = (known for known in classes if (known.name, known.outer) == (decl.name, owner))
            parsed = next((known for known in namesakes if known.line in lines), None)
            found = parsed or blank_class(source.file, decl.name, owner, lines[0])
            found.broken = lost or (problem if source.is_removed(decl) else None)
            found.flawed = problem
            unread = [child for child in decl.children if child in source.broken or not found.node]
            found.runnable |= any((child.kind, child.name) == ("method", "main") for child in unread)
            found.members = [member for member in found.members if not _is_stub(member)]
            yield found
            yield from _mark(decl.children, found, found.broken, classes, source)
        elif problem and owner and decl.kind in ("constructor", "method", "field") and owner.node:
            members = [member for member, _ in owner.written if member.name in decl.names and member.line in lines]
            for member in members:
                member.broken = problem
            if not members:
                owner.flawed = owner.flawed or problem
                owner.members += (_unreadable(decl, name, owner, lines[0], problem) for name in decl.names)


def _is_stub(member: Member) -> bool:
    return [parameter.name for parameter in member.parameters] == [ANY_ARGUMENTS]


def _unreadable(decl: Declaration, name: str, owner: JavaClass, line: int, problem: Problem) -> JavaMember:
    """A member made from what its tokens tell, so that it counts as broken rather than missing."""
    modifiers = set(decl.modifiers)
    static, final = "static" in modifiers, "final" in modifiers
    kind: Any = "constant" if decl.kind == "field" and static and final else decl.kind
    parameters = () if decl.kind == "field" else (Parameter("", None),) * decl.arity
    plain_name = CONSTRUCTOR if kind == "constructor" else name
    member = JavaMember(
        name, plain_name, kind, visibility_of(modifiers), owner.file, line, None, parameters, static, final
    )
    member.broken, member.customary = problem, name in ("main", "toString", "equals", "hashCode")
    return member
