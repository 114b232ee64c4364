"""Tells the student's own compile errors from those that only follow from something that we removed."""

import re
from collections.abc import Sequence

from evenhand.languages.java.analysis.declarations import Declaration, walk
from evenhand.languages.java.analysis.imports import unknown_type
from evenhand.languages.java.recovery.explanations import AMBIGUOUS_TYPE, explain
from evenhand.languages.java.recovery.patched_source import PatchedSource
from evenhand.languages.java.toolchain.compiler import CompileError
from evenhand.result import Problem
from evenhand.rubric.names import edit_distance

_SYMBOL = re.compile(
    r"(?:symbol: +\w+ (?:<.*?>)?|^package (?:[\w.]+\.)?|^method (?!does)|^no suitable method found for )([\w$]+)"
)
_OF_TYPES = ("cant.apply", "prob.found", "foreach", "not.within.bounds", "ref.ambiguous", "invalid.permits")


class Blame:
    """Remembers the problems found so far in a partial build, and the names that were lost with each."""

    def __init__(self) -> None:
        self._problems: dict[tuple[str, str | int], Problem] = {}
        self._lost: dict[str, Problem] = {}  # the names of what has been removed
        self._lost_imports: dict[tuple[PatchedSource, str], Problem] = {}  # each matters only in its own file
        self._unread: dict[Declaration, tuple[PatchedSource, Problem]] = {}  # removed for bad syntax
        self._unknown: dict[PatchedSource, list[str]] = {}  # the types that each file last lacked
        self._certain: set[tuple[PatchedSource, int, str]] = set()  # the errors from before any removal
        self._trimmed: dict[str, Problem] = {}  # the types that may have lost their interfaces

    @property
    def problems(self) -> list[Problem]:
        unique = {problem.cause: problem for problem in self._problems.values()}
        return sorted(unique.values(), key=lambda problem: (problem.file or "", problem.line or 0))

    def problem(self, source: PatchedSource, error: CompileError, decl: Declaration | None) -> Problem:
        """The problem for an error. A line has only one, and so has each unknown or ambiguous name in a file."""
        pattern = _SYMBOL if error.code.startswith("cant.resolve") else AMBIGUOUS_TYPE
        symbol = pattern.search(error.message)
        explanation = explain(error, decl, source, self._unknown.get(source, ()))
        problem = Problem(message=error.message, file=source.file.path, line=error.line, explanation=explanation)
        same_line = next((known for known in self._problems.values() if known.cause == problem.cause), problem)
        return self._problems.setdefault((source.file.path, symbol[1] if symbol else error.line), same_line)

    def origin(self, source: PatchedSource, error: CompileError) -> Problem | None:
        """The problem that `error` merely follows from."""
        symbol = _SYMBOL.search(error.message)
        if symbol and (found := self._loss_of(symbol[1], source, error)):
            return found
        if not error.code.startswith(_OF_TYPES):
            return None
        # A type has lost an interface, or a call has lost the overload that it was meant for.
        line = "".join(source.file.text.split("\n")[error.line - 1 : error.line])
        causes = [self._trimmed.get(name) for name in re.findall(r"[\w$]+", error.message)]
        causes += map(self._lost.get, re.findall(r"([\w$]+)\s*\(", line))
        if error.code == "ref.ambiguous":  # a type that is unknown fits every overload
            causes += map(self._lost.get, re.findall(r"[\w$]+", error.message))
        return next(filter(None, causes), None)

    def weight(self, source: PatchedSource, error: CompileError) -> int:
        """Ranks a declaration's errors: first those from before any removal, then those that a known loss explains."""
        if self.origin(source, error):
            return 1
        return 2 if (source, error.line, error.code) in self._certain else 0

    def note_errors(self, source: PatchedSource, errors: Sequence[CompileError]) -> None:
        own = (error for error in errors if not self.origin(source, error))
        self._unknown[source] = list(filter(None, map(unknown_type, own)))
        if not (self._lost or self._lost_imports or self._unread or self._trimmed):
            self._certain |= {(source, error.line, error.code) for error in errors}

    def unread_in_parent(self, heir: Declaration) -> Problem | None:
        """The problem of a method that cannot be read in a parent of `heir`. It may be one that `heir` lacks."""
        parents = heir.words[heir.begin + 2 :]
        for decl, (_, problem) in self._unread.items():
            if decl.kind == "method" and decl.owner and decl.owner.name in parents:
                return problem
        return None

    def may_have_lost_parent(self, method: Declaration) -> bool:
        return method.name in self._lost or bool(self._trimmed)

    def note_losses(self, source: PatchedSource, *, parsed: bool) -> None:
        for decl, problem in source.broken.items():
            if not source.is_removed(decl):
                if decl.kind == "type" and source.has_lost_interfaces(decl):
                    self._trimmed.setdefault(decl.name, problem)
            elif decl.kind == "import" and parsed:
                self._lost_imports.setdefault((source, decl.name), problem)
            else:
                for name in _names_lost_with(decl, source):
                    self._lost.setdefault(name, problem)
                if not parsed:
                    self._unread.setdefault(decl, (source, problem))

    def _loss_of(self, name: str, source: PatchedSource, error: CompileError) -> Problem | None:
        """The problem that took away the name that `error` misses."""
        imports = {imported: problem for (home, imported), problem in self._lost_imports.items() if home is source}
        if found := imports.get(name) or self._lost.get(name):
            return found
        for decl, (home, problem) in self._unread.items():
            if _may_have_declared(decl, home, name, error, source):
                return problem
        # The import misspells the name, or is of a whole package.
        meant = (
            imported for imported in imports if edit_distance(imported, name) is not None or not imported[:1].isupper()
        )
        return next(map(imports.get, meant), None) if unknown_type(error) else None


def _names_lost_with(decl: Declaration, source: PatchedSource) -> list[str]:
    if decl.kind == "import":
        return []
    if decl.kind == "package" or (decl.kind == "stray" and decl is source.decls[0]):
        return [found.name for found in source.decls if found.kind == "type"]  # no longer where others look for them
    if decl.kind == "values":
        return [token.text for token in decl.tokens if token.is_name]
    return [name for found in walk([decl]) if found is decl or found.kind == "type" for name in found.names]


def _may_have_declared(
    decl: Declaration, home: PatchedSource, name: str, error: CompileError, user: PatchedSource
) -> bool:
    """Whether `decl`, which cannot be read, may be the `name` that `user` misses."""
    if decl.kind in ("constructor", "initialiser", "values"):
        return False
    if decl.owner is None:
        is_named = decl.kind != "import" and name in decl.words
        return is_named or (user is home and unknown_type(error) is not None)
    if name in decl.words[: decl.sign + 1]:
        return True
    place = error.message.partition("location:")[2]
    owner = rf"\b{re.escape(decl.owner.name)}\b"
    is_near = re.search(owner, place) or re.search(rf"extends\s+{owner}", user.text) or (user is home and not place)
    return bool(is_near) and bool(re.search("symbol: +method", error.message)) == (decl.kind == "method")
