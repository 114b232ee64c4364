"""Patches a file until it compiles. Every line stays where it was."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from evenhand.intake import File
from evenhand.languages.java.analysis.declarations import Declaration, TypeDeclaration, walk
from evenhand.languages.java.analysis.splitter import split_declarations
from evenhand.languages.java.analysis.survey import is_compact, survey
from evenhand.languages.java.analysis.tokens import tokenize
from evenhand.languages.java.recovery.stubs import any_constructor, stubs_for, throwing
from evenhand.result import Problem

_EVERY_STUB = 99


@dataclass(eq=False)
class Addition:
    """A member that throws, which a type needs in order to compile or to fail honestly."""

    owner: TypeDeclaration
    header: str
    problem: Problem
    refused: bool = False


@dataclass(frozen=True)
class _Patch:
    start: int
    end: int
    text: str
    subject: Declaration | Addition | None = None


class PatchedSource:
    """One file, with the stubs, removals and additions made so far. `render` gives the text to compile."""

    def __init__(self, file: File, text: str) -> None:
        self.file = file
        self.text = text  # the file's, without the annotations that are left out
        self.readable = file.text  # without what cannot be parsed
        self.decls: list[Declaration] = []  # none until the file has an error
        self.broken: dict[Declaration, Problem] = {}  # those that have a stub, or are removed
        self.flaws: list[tuple[TypeDeclaration | None, Problem]] = []  # with None, of the whole file
        self.duplicates: list[Declaration] = []
        self._stages: dict[Declaration, int] = {}
        self._ended: set[Declaration] = set()
        self._blanks: list[_Patch] = []
        self._additions: dict[tuple[TypeDeclaration, str], Addition] = {}
        self._inheritance: dict[TypeDeclaration, Any] = {}
        self._edits: list[_Patch] = []

    def split(self, *, parses: bool) -> None:
        self.decls = self.decls or split_declarations(self.text, self.file.stem, parses=parses)

    @property
    def types(self) -> dict[str, TypeDeclaration]:
        """The types that are kept, by qualified name."""
        package = survey(self.file).package
        types = (decl for decl in self.kept() if isinstance(decl, TypeDeclaration))
        return {".".join([package, *decl.path]).lstrip("."): decl for decl in types}

    def kept(self, decls: list[Declaration] | None = None) -> Iterator[Declaration]:
        for decl in self.decls if decls is None else decls:
            if not self.is_removed(decl):
                yield decl
                yield from self.kept(decl.children) if isinstance(decl, TypeDeclaration) else ()

    def is_removed(self, decl: Declaration) -> bool:
        return decl in self.duplicates or (decl in self.broken and self._stub(decl) is None)

    def has_lost_interfaces(self, decl: Declaration) -> bool:
        kept = {token.text for token in tokenize(self._stub(decl) or "")}
        return not kept.issuperset(word for word in decl.words[decl.begin + 2 :] if word.isidentifier())

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def render(self) -> str:
        text, done, parts = self.text, 0, []
        edits = sorted(
            [*self._planned(self.decls), *self._blanks],
            key=lambda edit: (edit.start, edit.start < edit.end, -edit.end),
        )
        self._edits = []
        for edit in edits:
            if edit.start >= done:
                lines = "\n" * (text.count("\n", edit.start, edit.end) - edit.text.count("\n"))
                self._edits.append(_Patch(edit.start, edit.end, edit.text + lines, edit.subject))
                parts += [text[done : edit.start], edit.text, lines]
                done = edit.end
        return "".join([*parts, text[done:]])

    def locate(self, offset: int) -> tuple[int, Declaration | Addition | None]:
        """For a place in the last rendering: the place in the file, and what was written there."""
        shift = 0
        for edit in self._edits:
            if offset < edit.start + shift:
                break
            if offset < edit.start + shift + len(edit.text):
                return edit.start, edit.subject
            shift += len(edit.text) - (edit.end - edit.start)
        offset -= shift
        # The compiler puts "expected" just after the last token that made sense.
        around = [decl for decl in walk(self.decls) if decl.start <= offset <= decl.end and self._is_kept(decl)]
        return offset, around[-1] if around else None

    def suspects(self) -> Iterator[Declaration]:
        """The declarations that are cut short or out of place, which the compiler notices only further on."""
        is_classic = not is_compact(self.decls)
        for decl in self.kept():
            is_outside = is_classic and not decl.owner and decl.kind not in ("package", "import", "type")
            is_cut = decl not in self.broken and (decl.damaged or (decl not in self._ended and _is_open(decl)))
            if is_cut or (is_outside and decl.words != [";"]):
                yield decl

    def unclosed(self) -> list[TypeDeclaration]:
        return [decl for decl in self.types.values() if not decl.closing and decl not in self._ended]

    def give_up(self, decl: Declaration, problem: Problem, *, wholly: bool = False) -> None:
        """Move on to the declaration's next stub or, after the last, remove it."""
        self._stages[decl] = _EVERY_STUB if wholly else self._stages.get(decl, -1) + 1
        self.broken.setdefault(decl, problem)
        if decl.kind == "values" and decl.owner:
            self.give_up(decl.owner, problem, wholly=True)
        elif decl.kind == "constructor" and decl.owner and self.is_removed(decl):
            self.add(decl.owner, any_constructor(decl.owner), self.broken[decl])

    def end(self, decl: Declaration) -> None:
        """Take a whole declaration to end where the next one begins, though it lacks its last sign."""
        self._ended.add(decl)

    def blank(self, start: int, end: int) -> None:
        self._blanks.append(_Patch(start, end, " "))

    def gap_at(self, offset: int) -> tuple[int, int] | None:
        """The comments and white space around `offset`, unless they have been blanked already."""
        types = [decl for decl in walk(self.decls) if isinstance(decl, TypeDeclaration)]
        spans = [(decl.start, decl.end) for decl in (*walk(self.decls), *(decl.closing for decl in types)) if decl]
        start = max((end for _, end in spans if end <= offset), default=0)
        end = min((start for start, _ in spans if start >= offset), default=len(self.text))
        is_new = all(blank.start != start for blank in self._blanks) and not any(a <= offset < b for a, b in spans)
        return (start, end) if is_new else None

    def add(self, owner: TypeDeclaration, header: str, problem: Problem) -> bool:
        is_new = (owner, header) not in self._additions
        self._additions.setdefault((owner, header), Addition(owner, header, problem))
        return is_new

    def refuse(self, addition: Addition) -> None:
        """Take out an addition that does not compile either."""
        addition.refused, owner = True, addition.owner
        has_another = any(child.kind == "constructor" and not self.is_removed(child) for child in owner.children)
        if addition.header == any_constructor(owner) and not has_another and "record" not in owner.words:
            self.give_up(owner, addition.problem, wholly=True)

    def inherit(self, inheritance: Mapping[str, Any]) -> None:
        """Learn what the types inherit. An inherited method must not answer in place of a removed one."""
        for name, owner in self.types.items():
            if name in inheritance:
                self._inheritance[owner] = inheritance[name]
                removed = [child for child in owner.children if child.kind == "method" and self.is_removed(child)]
                for child, method in product(removed, inheritance[name]["methods"]):
                    if method["name"] == child.name:
                        self.add(owner, method["header"], self.broken[child])

    def lacking(self, owner: TypeDeclaration) -> list[str]:
        """The headers of the abstract methods that it inherits and does not implement."""
        return [method["header"] for method in self._inheritance.get(owner, {}).get("methods", ()) if method["lacking"]]

    def _is_kept(self, decl: Declaration) -> bool:
        return not self.is_removed(decl) and (decl.owner is None or self._is_kept(decl.owner))

    def _upward(self, owner: TypeDeclaration | None) -> list[str]:
        return list(self._inheritance.get(owner, {}).get("super", ())) if owner and "extends" in owner.words else []

    def _stub(self, decl: Declaration) -> str | None:
        forms = dict.fromkeys(stubs_for(decl, self.text, self.broken[decl], self._upward(decl.owner)))
        forms.pop(self.text[decl.start : decl.end], None)
        return next(iter(list(forms)[self._stages[decl] :]), None)

    def _planned(self, decls: list[Declaration]) -> Iterator[_Patch]:
        for decl in decls:
            if self.is_removed(decl):
                yield _Patch(decl.start, decl.limit, " ")
                continue
            if decl in self.broken:
                yield _Patch(decl.start, decl.end, self._stub(decl) or "", decl)
            if isinstance(decl, TypeDeclaration):
                yield from self._planned(decl.children)
                yield from self._added(decl)
            elif decl in self._ended and decl not in self.broken:
                yield _Patch(decl.end, decl.end, ";", decl)

    def _added(self, owner: TypeDeclaration) -> Iterator[_Patch]:
        place = owner.closing.start if owner.closing else owner.limit
        for addition in self._additions.values():
            if addition.owner is owner and not addition.refused:
                upward = self._upward(owner) if addition.header == any_constructor(owner) else ()
                yield _Patch(place, place, f"; {addition.header} {throwing(addition.problem, upward)}", addition)
        if owner in self._ended:
            yield _Patch(place, place, "}")


def _is_open(decl: Declaration) -> bool:
    """Whether it lacks the semicolon or the brace that should end it."""
    if decl.kind == "type" or (decl.kind == "values" and decl.owner and decl.owner.children == [decl]):
        return False
    return decl.words[-1] not in ((";",) if decl.kind in ("field", "values") else (";", "}"))
