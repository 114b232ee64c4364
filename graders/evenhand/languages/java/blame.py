"""Which of the compiler's errors are the student's problems, and which only follow from what rescue removed."""

import re

from evenhand.languages.java.compiler import Error
from evenhand.languages.java.drafts import Draft
from evenhand.languages.java.explanations import explain
from evenhand.languages.java.pieces import Piece, walk
from evenhand.result import Problem

_SYMBOL = re.compile(
    r"(?:symbol: +\w+ (?:<.*?>)?|^package (?:[\w.]+\.)?|^method (?!does)|^no suitable method found for )([\w$]+)"
)
_OF_TYPES = ("cant.apply", "prob.found", "foreach", "not.within.bounds", "ref.ambiguous")


class Blame:
    def __init__(self) -> None:
        self._problems: dict[tuple[str, str | int], Problem] = {}
        self._lost: dict[str, Problem] = {}  # the names of what has been removed
        self._trimmed: dict[str, Problem] = {}  # and of the types that may have lost their interfaces

    @property
    def problems(self) -> list[Problem]:
        unique = {each.cause: each for each in self._problems.values()}
        return sorted(unique.values(), key=lambda each: (each.file or "", each.line or 0))

    def problem(self, draft: Draft, error: Error, piece: Piece | None) -> Problem:
        """One for each line, and one for all the uses of an unknown name in a file, as when an import is missing."""
        symbol = _SYMBOL.search(error.message) if error.code.startswith("cant.resolve") else None
        explanation = explain(error, piece, draft.line_at(piece.start) if piece else error.line)
        problem = Problem(message=error.message, file=draft.file.path, line=error.line, explanation=explanation)
        same_line = next((each for each in self._problems.values() if each.cause == problem.cause), problem)
        return self._problems.setdefault((draft.file.path, symbol[1] if symbol else error.line), same_line)

    def origin(self, draft: Draft, error: Error) -> Problem | None:
        """The problem that `error` merely follows from."""
        symbol = _SYMBOL.search(error.message)
        if symbol and symbol[1] in self._lost:
            return self._lost[symbol[1]]
        if not error.code.startswith(_OF_TYPES):
            return None
        # A type has lost an interface, or a call has lost the overload that it was meant for.
        line = "".join(draft.file.text.split("\n")[error.line - 1 : error.line])
        causes = [self._trimmed.get(name) for name in re.findall(r"[\w$]+", error.message)]
        causes += map(self._lost.get, re.findall(r"([\w$]+)\s*\(", line))
        if error.code == "ref.ambiguous":  # a type that is unknown fits every overload
            causes += map(self._lost.get, re.findall(r"[\w$]+", error.message))
        return next(filter(None, causes), None)

    def may_have_lost_parent(self, method: Piece) -> bool:
        return method.name in self._lost or bool(self._trimmed)

    def note_losses(self, draft: Draft) -> None:
        for piece, problem in draft.broken.items():
            if draft.is_removed(piece):
                for each in walk([piece]):
                    for name in each.names if each is piece or each.kind == "type" else ():
                        self._lost.setdefault(name, problem)
            elif piece.kind == "type" and draft.has_lost_interfaces(piece):
                self._trimmed.setdefault(piece.name, problem)
