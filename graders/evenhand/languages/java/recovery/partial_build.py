"""Compiling all that can be compiled: what has an error gives way to code that throws, until none is left."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evenhand.errors import GraderError, RubricError
from evenhand.intake import File
from evenhand.languages.java.analysis.annotations import without_annotations
from evenhand.languages.java.analysis.declarations import Piece, TypePiece
from evenhand.languages.java.analysis.survey import qualified_names, survey
from evenhand.languages.java.analysis.versions import refuse_if_newer
from evenhand.languages.java.recovery.blame import Blame
from evenhand.languages.java.recovery.patched_source import Addition, Draft
from evenhand.languages.java.recovery.stubs import any_constructor
from evenhand.languages.java.toolchain.compiler import COMPILER, GAVE_UP, Compiled, Error
from evenhand.languages.java.toolchain.launcher import SOURCES
from evenhand.result import Finding

# Past either, a file that still has errors is given up whole.
_MOST_ROUNDS = 80
_MOST_SECONDS = 60


class Rescue:
    def __init__(self, drafts: Sequence[Draft], library: Sequence[File]) -> None:
        self._drafts = drafts
        self._library = [(each.plain_name, each.text) for each in library]
        self.blame = Blame()

    def compile(self) -> list[dict[str, Any]]:
        """The classes. Their `source` counts the library's files, then the drafts."""
        deadline, rounds = time.monotonic() + _MOST_SECONDS, 0
        while True:
            texts = self._render()
            compiled = self._compile(texts, stubbed=rounds > 0)
            for draft in self._drafts:
                draft.inherit(compiled.inheritance)
            rounds += 1
            if self._render() != texts:
                continue  # the stubs now fit what their classes inherit
            if not compiled.errors:
                return [each for each in compiled.classes if each["source"] < len(self._library) + len(texts)]
            self._treat(compiled, patient=rounds < _MOST_ROUNDS and time.monotonic() < deadline)
            if self._render() == texts and rounds > _MOST_ROUNDS:
                raise GraderError(
                    f"The Java compiler has an error that no file accounts for: {compiled.errors[0].message}"
                )

    def first_attempt(self) -> Compiled:
        """What the compiler makes of the drafts as they stand."""
        return self._compile(self._render(), stubbed=False)

    def _render(self) -> list[str]:
        return [each.render() for each in self._drafts]

    def _compile(self, texts: list[str], *, stubbed: bool) -> Compiled:
        own = [(each.file.plain_name, text) for each, text in zip(self._drafts, texts, strict=True)]
        ours = [("Broken.java", (SOURCES / "Broken.java").read_text("utf-8"))] if stubbed else []
        types = [name for each in self._drafts for name in each.types]
        return COMPILER.compile([*self._library, *own, *ours], types, stubbed=stubbed)

    def _treat(self, compiled: Compiled, *, patient: bool) -> None:
        by_draft = self._sorted_out(compiled.errors)
        for draft, errors in by_draft.items():
            self.blame.note_errors(draft, errors)
            refuse_if_newer(draft.file, errors, [each.file for each in self._drafts])
            draft.split(parses=compiled.parsed)
        if not patient or compiled.errors[0].code == GAVE_UP:
            for draft, errors in by_draft.items():
                self._abandon(draft, errors[0], parsed=compiled.parsed)
        elif misread := [each for each in by_draft if not compiled.parsed or any(each.suspects())]:
            # After a file's first error of syntax, the compiler is only guessing.
            for draft in misread:
                self._treat_syntax(draft, by_draft[draft][0], parsed=compiled.parsed)
                draft.readable = draft.render()
        else:
            self._treat_meaning(by_draft)
        for draft in by_draft:
            self.blame.note_losses(draft, parsed=compiled.parsed)

    def _sorted_out(self, errors: list[Error]) -> dict[Draft, list[Error]]:
        drafts = dict(enumerate(self._drafts, len(self._library)))
        by_draft: dict[Draft, list[Error]] = {}
        for error in errors:
            if error.source is not None and error.source in drafts:
                by_draft.setdefault(drafts[error.source], []).append(error)
        if by_draft:
            return by_draft
        for error in COMPILER.compile(self._library).errors:
            where = f"{self._library[error.source or 0][0]}, line {error.line}"
            raise RubricError(f"The rubric's own Java sources do not compile by themselves. {where}: {error.message}")
        # The library is sound, so the student's code has hidden something that it needs.
        return {each: [Error(None, 0, 1, GAVE_UP, errors[0].message)] for each in self._drafts}

    def _treat_syntax(self, draft: Draft, error: Error, *, parsed: bool) -> None:
        offset, subject = draft.locate(error.offset)
        anywhere = parsed or error.code == "premature.eof"
        suspect = next((each for each in draft.suspects() if anywhere or each.start <= offset), None)
        unclosed = [each for each in draft.unclosed() if anywhere or each.limit <= offset]
        if isinstance(subject, Addition):
            draft.refuse(subject)
        elif suspect and _lacks_only_semicolon(suspect, error, offset):
            draft.end(suspect)
            draft.flaws.append((suspect.owner, self.blame.problem(draft, error, suspect)))
        elif unclosed and not suspect:
            draft.end(unclosed[-1])
            draft.flaws.append((unclosed[-1], self.blame.problem(draft, error, unclosed[-1])))
        elif piece := suspect or subject:
            self._give_up(draft, piece, error)
        elif gap := draft.gap_at(offset):
            draft.blank(*gap)
            draft.flaws.append((None, self.blame.problem(draft, error, None)))
        else:
            self._abandon(draft, error, parsed=False)

    def _treat_meaning(self, by_draft: dict[Draft, list[Error]]) -> None:
        firsts: dict[Piece | Addition | None, tuple[Draft, Error]] = {}
        for draft, errors in by_draft.items():
            for error in errors:
                subject = draft.locate(error.offset)[1]
                subject = _constant_without_value(draft, subject, error) or subject
                if subject not in firsts or self.blame.weight(draft, error) > self.blame.weight(*firsts[subject]):
                    firsts[subject] = draft, error
        # A wrong override is reported again at each subclass, so it gets the chance to go first.
        echoes = {
            each for each in firsts if isinstance(each, TypePiece) and firsts[each][1].code.startswith("override")
        }
        firsts = {each: first for each, first in firsts.items() if each not in echoes} or firsts
        # A wrong header or import, or a constant with no value, causes further errors elsewhere.
        early = [
            each
            for each, (_, error) in firsts.items()
            if isinstance(each, Piece)
            if each.kind in ("package", "import", "type") or (each.kind == "field" and "initialized" in error.code)
        ]
        # So does a member whose type has been lost, until it has gone too.
        following = [subject for subject, first in firsts.items() if self.blame.origin(*first)]
        for subject in early or following or firsts:
            draft, error = firsts[subject]
            if isinstance(subject, Addition):
                draft.refuse(subject)
            elif subject is None:
                self._abandon(draft, error, parsed=True)
            elif not (self._treat_type(draft, subject, error) or self._excuse_override(draft, subject, error)):
                self._give_up(draft, subject, error)

    def _treat_type(self, draft: Draft, piece: Piece, error: Error) -> bool:
        """Deal with an error that is reported at a type's header, though the header is sound."""
        if not isinstance(piece, TypePiece):
            return False
        if error.code == "does.not.override.abstract":
            headers = draft.lacking(piece)
            abstract = [
                each for each in piece.children if each.kind == "method" and "abstract" in each.words[: each.begin]
            ]
        elif error.code.startswith("cant.apply.symbol"):  # the constructor that Java supplies cannot call super()
            headers, abstract = [any_constructor(piece)], []
        else:
            return False
        problem = self.blame.unread_in_parent(piece) or self.blame.problem(draft, error, piece)
        draft.flaws.append((piece, problem))
        abstract = [each for each in abstract if not draft.is_removed(each)]
        for each in abstract:
            draft.give_up(each, problem)
        return any([draft.add(piece, header, problem) for header in headers] + abstract)

    def _excuse_override(self, draft: Draft, piece: Piece, error: Error) -> bool:
        """A method is not at fault where what it overrides has been removed."""
        if error.code != "method.does.not.override.superclass" or piece in draft.broken:
            return False
        if not self.blame.may_have_lost_parent(piece):
            return False
        offset = draft.locate(error.offset)[0]
        marks = [index for index in range(piece.begin) if piece.tokens[index].start == offset]
        if not marks or piece.words[marks[0] + 1] != "Override":
            return False
        draft.blank(offset, piece.tokens[marks[0] + 1].end)
        return True

    def _give_up(self, draft: Draft, piece: Piece, error: Error) -> None:
        origin = self.blame.origin(draft, error)
        problem = draft.broken.get(piece) or origin or self.blame.problem(draft, error, piece)
        draft.give_up(piece, problem)
        is_member = piece.kind in ("constructor", "method", "field") and piece.owner is not None
        if not (is_member or origin or piece.kind in ("type", "import")):  # an import fails only what needs it
            draft.flaws.append((piece.owner, problem))
        if piece.kind in ("method", "constructor") and piece.owner and draft.is_removed(piece):
            # A call that was meant for it must not reach a namesake instead.
            for each in piece.owner.children:
                if (each.kind, each.name, each.arity) == (
                    piece.kind,
                    piece.name,
                    piece.arity,
                ) and each not in draft.broken:
                    draft.give_up(each, problem)

    def _abandon(self, draft: Draft, error: Error, *, parsed: bool) -> None:
        problem = self.blame.problem(draft, error, None)
        for piece in draft.pieces:
            draft.give_up(piece, problem, wholly=True)
        draft.blank(0, len(draft.text))
        if not parsed:
            draft.readable = ""


def _constant_without_value(draft: Draft, subject: Piece | Addition | None, error: Error) -> Piece | None:
    """JDK 17 reports one at every constructor, though no constructor could set it."""
    if error.code != "var.might.not.have.been.initialized" or not subject or not subject.owner:
        return None
    if isinstance(subject, Piece) and subject.kind != "constructor":
        return None
    unset = (each for each in draft.kept(subject.owner.children) if each.kind == "field" and "=" not in each.words)
    return next((each for each in unset if "static" in each.words and error.message.split()[1] in each.names), None)


def _lacks_only_semicolon(piece: Piece, error: Error, offset: int) -> bool:
    """The compiler itself has read a whole declaration that is no method, and wants only its end."""
    is_whole = piece.kind in ("package", "import", "field", "values") and not piece.damaged and piece.words[-1] != ";"
    return (
        is_whole and error.code.startswith("expected") and "';'" in error.message and offset >= piece.tokens[-1].start
    )


def library_of(supplied: Mapping[str, str]) -> list[File]:
    return [File(path, text.encode()) for path, text in supplied.items() if path.endswith(".java")]


def drafted(files: Sequence[File], library: Sequence[File]) -> tuple[list[Draft], list[Finding]]:
    """The files as the compiler first sees them, and notes on the classes that they declare twice."""
    surveys = [survey(file) for file in (*files, *library)]
    packages, types = {found.package for found in surveys}, {name for found in surveys for name in found.declares}
    drafts = [Draft(file, without_annotations(file.text, packages, types)) for file in files]
    return drafts, list(_drop_copies(drafts, library))


def _drop_copies(drafts: Sequence[Draft], library: Sequence[File]) -> Iterator[Finding]:
    """Of two files that declare one class, the rubric's wins, then the one that is named after the class."""
    supplied = {name for file in library for name in qualified_names(file)}
    for package, name in sorted({name for draft in drafts for name in qualified_names(draft.file)}):
        homes = [each for each in drafts if (package, name) in qualified_names(each.file)]
        homes.sort(key=lambda each: each.file.stem != name)
        is_supplied = (package, name) in supplied
        for draft in homes if is_supplied else homes[1:]:
            draft.split(parses=False)
            draft.duplicates += [each for each in draft.pieces if (each.kind, each.name) == ("type", name)]
            if not is_supplied:
                message = f"{name} is also in {draft.file.path}. The one in {homes[0].file.path} was graded."
                yield Finding(message=message, file=draft.file.path)
