"""Marks in the outline what rescue has given up, and adds what was too broken to be parsed."""

from collections.abc import Iterator
from typing import Literal

from evenhand.languages.java.analysis.declarations import Piece, TypePiece
from evenhand.languages.java.analysis.model import JavaClass, JavaMember
from evenhand.languages.java.analysis.outline import blank_class, visibility_of
from evenhand.languages.java.analysis.survey import is_compact
from evenhand.languages.java.recovery.patched_source import Draft
from evenhand.languages.java.recovery.stubs import ANY_ARGUMENTS
from evenhand.languages.outline import CONSTRUCTOR, Member, Parameter
from evenhand.result import Problem


def marked(classes: list[JavaClass], draft: Draft) -> list[JavaClass]:
    if not draft.pieces:
        return classes
    if is_compact(draft.pieces):
        outer = classes[-1] if classes and classes[-1].name == draft.file.stem else None
        classes = [*_mark(draft.pieces, outer, None, classes, draft), *filter(None, [outer])]
    else:
        classes = list(_mark(draft.pieces, None, None, classes, draft))
    for owner, problem in draft.flaws:
        for each in classes:
            if each.path == ".".join(owner.path) if owner else not each.outer:
                each.flawed = each.flawed or problem
    return classes


def _mark(
    pieces: list[Piece], owner: JavaClass | None, lost: Problem | None, classes: list[JavaClass], draft: Draft
) -> Iterator[JavaClass]:
    for piece in pieces:
        problem = draft.broken.get(piece)
        if not problem and piece.kind != "type":
            continue
        lines = range(draft.line_at(piece.start), draft.line_at(piece.end) + 1)
        if isinstance(piece, TypePiece) and piece not in draft.duplicates:
            parsed = (each for each in classes if (each.name, each.outer) == (piece.name, owner) and each.line in lines)
            found = next(parsed, None) or blank_class(draft.file, piece.name, owner, lines[0])
            found.broken = lost or (problem if draft.is_removed(piece) else None)
            found.flawed = problem
            unread = [each for each in piece.children if each in draft.broken or not found.node]
            found.runnable |= any((each.kind, each.name) == ("method", "main") for each in unread)
            found.members = [each for each in found.members if not _stands_in(each)]
            yield found
            yield from _mark(piece.children, found, found.broken, classes, draft)
        elif problem and owner and piece.kind in ("constructor", "method", "field") and owner.node:
            members = [each for each, _ in owner.written if each.name in piece.names and each.line in lines]
            for each in members:
                each.broken = problem
            if not members:
                owner.flawed = owner.flawed or problem
                owner.members += (_unreadable(piece, name, owner, lines[0], problem) for name in piece.names)


def _stands_in(member: Member) -> bool:
    return [each.name for each in member.parameters] == [ANY_ARGUMENTS]


def _unreadable(piece: Piece, name: str, owner: JavaClass, line: int, problem: Problem) -> JavaMember:
    """As much as its words tell, so that it counts as broken rather than missing."""
    modifiers = set(piece.words[: piece.begin])
    static, final = "static" in modifiers, "final" in modifiers
    kind: Literal["constructor", "method", "field", "constant"]
    if piece.kind == "field":
        kind = "constant" if static and final else "field"
    else:
        kind = "constructor" if piece.kind == "constructor" else "method"
    parameters = () if piece.kind == "field" else (Parameter("", None),) * piece.arity
    plain_name = CONSTRUCTOR if kind == "constructor" else name
    member = JavaMember(
        name, plain_name, kind, visibility_of(modifiers), owner.file, line, None, parameters, static, final
    )
    member.broken, member.customary = problem, name in ("main", "toString", "equals", "hashCode")
    return member
