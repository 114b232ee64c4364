"""One file while it is being cut down to what compiles. Every line stays where it was."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evenhand.intake import File
from evenhand.languages.java.analysis.declarations import Piece, TypePiece, walk
from evenhand.languages.java.analysis.splitter import lay_out
from evenhand.languages.java.analysis.survey import is_compact, survey
from evenhand.languages.java.recovery.stubs import any_constructor, stand_ins, throwing
from evenhand.result import Problem

_EVERY_STAND_IN = 99


@dataclass(eq=False)
class Addition:
    """A member that throws, which a type needs in order to compile or to fail honestly."""

    owner: TypePiece
    header: str
    problem: Problem
    refused: bool = False


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    text: str
    subject: Piece | Addition | None = None


class Draft:
    def __init__(self, file: File, text: str) -> None:
        self.file = file
        self.text = text  # the file's, without the annotations that are left out
        self.readable = file.text  # without what cannot be parsed
        self.pieces: list[Piece] = []  # none until the file has an error
        self.broken: dict[Piece, Problem] = {}  # those that have a stand-in, or are removed
        self.flaws: list[tuple[TypePiece | None, Problem]] = []  # with None, of the whole file
        self.duplicates: list[Piece] = []
        self._stages: dict[Piece, int] = {}
        self._ended: set[Piece] = set()
        self._blanks: list[_Edit] = []
        self._additions: dict[tuple[TypePiece, str], Addition] = {}
        self._inheritance: dict[TypePiece, Any] = {}
        self._edits: list[_Edit] = []

    def split(self, *, parses: bool) -> None:
        self.pieces = self.pieces or lay_out(self.text, self.file.stem, parses=parses)

    @property
    def types(self) -> dict[str, TypePiece]:
        """By qualified name."""
        package = survey(self.file).package
        return {
            ".".join([package, *each.path]).lstrip("."): each for each in self.kept() if isinstance(each, TypePiece)
        }

    def kept(self, pieces: list[Piece] | None = None) -> Iterator[Piece]:
        for piece in self.pieces if pieces is None else pieces:
            if not self.is_removed(piece):
                yield piece
                yield from self.kept(piece.children) if isinstance(piece, TypePiece) else ()

    def is_removed(self, piece: Piece) -> bool:
        return piece in self.duplicates or (piece in self.broken and self._stand_in(piece) is None)

    def has_lost_interfaces(self, piece: Piece) -> bool:
        return "implements" not in (self._stand_in(piece) or "") and len(piece.words) > piece.begin + 3

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def render(self) -> str:
        text, done, parts = self.text, 0, []
        edits = sorted(
            [*self._planned(self.pieces), *self._blanks],
            key=lambda edit: (edit.start, edit.start < edit.end, -edit.end),
        )
        self._edits = []
        for edit in edits:
            if edit.start >= done:
                lines = "\n" * (text.count("\n", edit.start, edit.end) - edit.text.count("\n"))
                self._edits.append(_Edit(edit.start, edit.end, edit.text + lines, edit.subject))
                parts += [text[done : edit.start], edit.text, lines]
                done = edit.end
        return "".join([*parts, text[done:]])

    def locate(self, offset: int) -> tuple[int, Piece | Addition | None]:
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
        around = [each for each in walk(self.pieces) if each.start <= offset <= each.end and self._is_kept(each)]
        return offset, around[-1] if around else None

    def suspects(self) -> Iterator[Piece]:
        """What is wrong by its shape alone. The compiler notices such things only further on."""
        is_classic = not is_compact(self.pieces)
        for piece in self.kept():
            is_outside = is_classic and not piece.owner and piece.kind not in ("package", "import", "type")
            is_cut = piece not in self.broken and (piece.damaged or (piece not in self._ended and _is_open(piece)))
            if is_cut or (is_outside and piece.words != [";"]):
                yield piece

    def unclosed(self) -> list[TypePiece]:
        return [each for each in self.types.values() if not each.closing and each not in self._ended]

    def give_up(self, piece: Piece, problem: Problem, *, wholly: bool = False) -> None:
        """Move on to the piece's next stand-in or, after the last, remove it."""
        self._stages[piece] = _EVERY_STAND_IN if wholly else self._stages.get(piece, -1) + 1
        self.broken.setdefault(piece, problem)
        if piece.kind == "values" and piece.owner:
            self.give_up(piece.owner, problem, wholly=True)
        elif piece.kind == "constructor" and piece.owner and self.is_removed(piece):
            self.add(piece.owner, any_constructor(piece.owner), self.broken[piece])

    def end(self, piece: Piece) -> None:
        """Take a whole declaration to end where the next one begins, though it lacks its last sign."""
        self._ended.add(piece)

    def blank(self, start: int, end: int) -> None:
        self._blanks.append(_Edit(start, end, " "))

    def gap_at(self, offset: int) -> tuple[int, int] | None:
        """The comments and white space around `offset`, unless they have been blanked already."""
        types = [each for each in walk(self.pieces) if isinstance(each, TypePiece)]
        spans = [(each.start, each.end) for each in (*walk(self.pieces), *(each.closing for each in types)) if each]
        start = max((end for _, end in spans if end <= offset), default=0)
        end = min((start for start, _ in spans if start >= offset), default=len(self.text))
        is_new = all(each.start != start for each in self._blanks) and not any(a <= offset < b for a, b in spans)
        return (start, end) if is_new else None

    def add(self, owner: TypePiece, header: str, problem: Problem) -> bool:
        is_new = (owner, header) not in self._additions
        self._additions.setdefault((owner, header), Addition(owner, header, problem))
        return is_new

    def refuse(self, addition: Addition) -> None:
        """Take out an addition that does not compile either."""
        addition.refused, owner = True, addition.owner
        has_another = any(each.kind == "constructor" and not self.is_removed(each) for each in owner.children)
        if addition.header == any_constructor(owner) and not has_another and "record" not in owner.words:
            self.give_up(owner, addition.problem, wholly=True)

    def inherit(self, inheritance: dict[str, Any]) -> None:
        """Learn what the types inherit. An inherited method must not answer in place of a removed one."""
        for name, owner in self.types.items():
            if name in inheritance:
                self._inheritance[owner] = inheritance[name]
                for each in owner.children:
                    for method in (
                        inheritance[name]["methods"] if each.kind == "method" and self.is_removed(each) else ()
                    ):
                        if method["name"] == each.name:
                            self.add(owner, method["header"], self.broken[each])

    def lacking(self, owner: TypePiece) -> list[str]:
        """The headers of the abstract methods that it inherits and does not implement."""
        return [each["header"] for each in self._inheritance.get(owner, {}).get("methods", ()) if each["lacking"]]

    def _is_kept(self, piece: Piece) -> bool:
        return not self.is_removed(piece) and (piece.owner is None or self._is_kept(piece.owner))

    def _upward(self, owner: TypePiece | None) -> list[str]:
        return list(self._inheritance.get(owner, {}).get("super", ())) if owner and "extends" in owner.words else []

    def _stand_in(self, piece: Piece) -> str | None:
        forms = dict.fromkeys(stand_ins(piece, self.text, self.broken[piece], self._upward(piece.owner)))
        forms.pop(self.text[piece.start : piece.end], None)
        return next(iter(list(forms)[self._stages[piece] :]), None)

    def _planned(self, pieces: list[Piece]) -> Iterator[_Edit]:
        for piece in pieces:
            if self.is_removed(piece):
                yield _Edit(piece.start, piece.limit, " ")
                continue
            if piece in self.broken:
                yield _Edit(piece.start, piece.end, self._stand_in(piece) or "", piece)
            if isinstance(piece, TypePiece):
                yield from self._planned(piece.children)
                yield from self._added(piece)
            elif piece in self._ended and piece not in self.broken:
                yield _Edit(piece.end, piece.end, ";", piece)

    def _added(self, owner: TypePiece) -> Iterator[_Edit]:
        place = owner.closing.start if owner.closing else owner.limit
        for each in self._additions.values():
            if each.owner is owner and not each.refused:
                upward = self._upward(owner) if each.header == any_constructor(owner) else ()
                yield _Edit(place, place, f"; {each.header} {throwing(each.problem, upward)}", each)
        if owner in self._ended:
            yield _Edit(place, place, "}")


def _is_open(piece: Piece) -> bool:
    if piece.kind == "type" or (piece.kind == "values" and piece.owner and piece.owner.children == [piece]):
        return False
    return piece.words[-1] not in ((";",) if piece.kind in ("field", "values") else (";", "}"))
