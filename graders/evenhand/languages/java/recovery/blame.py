"""Which of the compiler's errors are the student's problems, and which only follow from what rescue removed."""

import re
from collections.abc import Sequence

from evenhand.languages.java.analysis.declarations import Piece, walk
from evenhand.languages.java.analysis.imports import unknown_type
from evenhand.languages.java.recovery.explanations import explain
from evenhand.languages.java.recovery.patched_source import Draft
from evenhand.languages.java.toolchain.compiler import Error
from evenhand.result import Problem
from evenhand.rubric.names import edit_distance

_SYMBOL = re.compile(
    r"(?:symbol: +\w+ (?:<.*?>)?|^package (?:[\w.]+\.)?|^method (?!does)|^no suitable method found for )([\w$]+)"
)
_OF_TYPES = ("cant.apply", "prob.found", "foreach", "not.within.bounds", "ref.ambiguous")


class Blame:
    def __init__(self) -> None:
        self._problems: dict[tuple[str, str | int], Problem] = {}
        self._lost: dict[str, Problem] = {}  # the names of what has been removed
        self._lost_imports: dict[tuple[Draft, str], Problem] = {}  # each matters only in its own file
        self._unread: dict[
            Piece, tuple[Draft, Problem]
        ] = {}  # removed for its syntax, so it may have declared anything
        self._unknown: dict[Draft, list[str]] = {}  # the types that each file last lacked
        self._certain: set[tuple[Draft, int, str]] = set()  # the errors that were there before anything was removed
        self._trimmed: dict[str, Problem] = {}  # the types that may have lost their interfaces

    @property
    def problems(self) -> list[Problem]:
        unique = {each.cause: each for each in self._problems.values()}
        return sorted(unique.values(), key=lambda each: (each.file or "", each.line or 0))

    def problem(self, draft: Draft, error: Error, piece: Piece | None) -> Problem:
        """One for each line, and one for all the uses of an unknown name in a file, as when an import is missing."""
        symbol = _SYMBOL.search(error.message) if error.code.startswith("cant.resolve") else None
        explanation = explain(error, piece, draft, self._unknown.get(draft, ()))
        problem = Problem(message=error.message, file=draft.file.path, line=error.line, explanation=explanation)
        same_line = next((each for each in self._problems.values() if each.cause == problem.cause), problem)
        return self._problems.setdefault((draft.file.path, symbol[1] if symbol else error.line), same_line)

    def origin(self, draft: Draft, error: Error) -> Problem | None:
        """The problem that `error` merely follows from."""
        symbol = _SYMBOL.search(error.message)
        if symbol and (found := self._loss_of(symbol[1], draft, error)):
            return found
        if not error.code.startswith(_OF_TYPES):
            return None
        # A type has lost an interface, or a call has lost the overload that it was meant for.
        line = "".join(draft.file.text.split("\n")[error.line - 1 : error.line])
        causes = [self._trimmed.get(name) for name in re.findall(r"[\w$]+", error.message)]
        causes += map(self._lost.get, re.findall(r"([\w$]+)\s*\(", line))
        if error.code == "ref.ambiguous":  # a type that is unknown fits every overload
            causes += map(self._lost.get, re.findall(r"[\w$]+", error.message))
        return next(filter(None, causes), None)

    def weight(self, draft: Draft, error: Error) -> int:
        """Of a declaration's errors, the heaviest is told. Beside one that follows from a loss, a new one may too."""
        if self.origin(draft, error):
            return 1
        return 2 if (draft, error.line, error.code) in self._certain else 0

    def note_errors(self, draft: Draft, errors: Sequence[Error]) -> None:
        self._unknown[draft] = [
            name for error in errors if (name := unknown_type(error)) and not self.origin(draft, error)
        ]
        if not (self._lost or self._lost_imports or self._unread or self._trimmed):
            self._certain |= {(draft, error.line, error.code) for error in errors}

    def unread_in_parent(self, heir: Piece) -> Problem | None:
        """The problem of a method that cannot be read in a parent of `heir`. It may be one that `heir` lacks."""
        parents = heir.words[heir.begin + 2 :]
        for piece, (_, problem) in self._unread.items():
            if piece.kind == "method" and piece.owner and piece.owner.name in parents:
                return problem
        return None

    def may_have_lost_parent(self, method: Piece) -> bool:
        return method.name in self._lost or bool(self._trimmed)

    def note_losses(self, draft: Draft, *, parsed: bool) -> None:
        for piece, problem in draft.broken.items():
            if not draft.is_removed(piece):
                if piece.kind == "type" and draft.has_lost_interfaces(piece):
                    self._trimmed.setdefault(piece.name, problem)
            elif piece.kind == "import" and parsed:
                self._lost_imports.setdefault((draft, piece.name), problem)
            else:
                for name in _names_lost_with(piece, draft):
                    self._lost.setdefault(name, problem)
                if not parsed:
                    self._unread.setdefault(piece, (draft, problem))

    def _loss_of(self, name: str, draft: Draft, error: Error) -> Problem | None:
        """The problem that took away the name that `error` misses."""
        imports = {imported: problem for (home, imported), problem in self._lost_imports.items() if home is draft}
        if found := imports.get(name) or self._lost.get(name):
            return found
        for piece, (home, problem) in self._unread.items():
            if _may_have_declared(piece, home, name, error, draft):
                return problem
        # The import misspells the name, or is of a whole package.
        meant = (
            imported for imported in imports if edit_distance(imported, name) is not None or not imported[:1].isupper()
        )
        return next(map(imports.get, meant), None) if unknown_type(error) else None


def _names_lost_with(piece: Piece, draft: Draft) -> list[str]:
    if piece.kind == "import":
        return []
    if piece.kind == "package" or (piece.kind == "stray" and piece is draft.pieces[0]):
        return [found.name for found in draft.pieces if found.kind == "type"]  # no longer where others look for them
    if piece.kind == "values":
        return [token.text for token in piece.tokens if token.is_name]
    return [name for found in walk([piece]) if found is piece or found.kind == "type" for name in found.names]


def _may_have_declared(piece: Piece, home: Draft, name: str, error: Error, user: Draft) -> bool:
    """Whether `piece`, which cannot be read, may be the `name` that `user` misses."""
    if piece.kind in ("constructor", "initialiser", "values"):
        return False
    if piece.owner is None:
        is_named = piece.kind != "import" and name in piece.words
        return is_named or (user is home and unknown_type(error) is not None)
    if name in piece.words[: piece.sign + 1]:
        return True
    place = error.message.partition("location:")[2]
    owner = rf"\b{re.escape(piece.owner.name)}\b"
    is_near = re.search(owner, place) or re.search(rf"extends\s+{owner}", user.text) or (user is home and not place)
    return bool(is_near) and bool(re.search("symbol: +method", error.message)) == (piece.kind == "method")
