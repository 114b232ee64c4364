"""Compiles all that can be compiled, by replacing whatever has an error with code that throws."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.java.analysis.annotations import without_annotations
from evenhand.languages.java.analysis.catches import reporting_catches
from evenhand.languages.java.analysis.declarations import Declaration, TypeDeclaration
from evenhand.languages.java.analysis.survey import qualified_names, survey
from evenhand.languages.java.analysis.versions import refuse_if_newer
from evenhand.languages.java.recovery.blame import Blame
from evenhand.languages.java.recovery.course_errors import require_sound
from evenhand.languages.java.recovery.patched_source import Addition, PatchedSource
from evenhand.languages.java.recovery.stubs import any_constructor
from evenhand.languages.java.toolchain.compiler import COMPILER, GAVE_UP, Compiled, CompileError
from evenhand.result import Finding

# Past either, a file that still has errors is given up whole.
_MOST_ROUNDS = 80
_MOST_SECONDS = 60
# What patched code may call in the agent. Only the compiler sees these versions.
_OF_THE_AGENT = """package evenhand;
public class Broken { public static <T> T raise(String cause) { return null; } }
public class Surroundings { public static void caught(Throwable thrown) { } }
"""

COURSE = "<course>/"  # before the path of a supplied file, which may be a student's path too


class PartialBuild:
    """Compiles the files, patches what the compiler rejects, and repeats until no error is left."""

    def __init__(self, sources: Sequence[PatchedSource], library: Sequence[File], environment: Environment) -> None:
        self._own = sources
        # The course's files are patched too, where they need something that the student's code lacks.
        self.supplied = [PatchedSource(replace(file, path=f"{COURSE}{file.path}"), file.text) for file in library]
        self._sources = [*self.supplied, *sources]
        self._environment = environment
        self._has_checked_supplied = False
        self.blame = Blame()

    def compile(self) -> list[dict[str, Any]]:
        """The compiled classes. Each one's "source" is an index into the library's files and then the student's."""
        deadline, rounds = time.monotonic() + _MOST_SECONDS, 0
        while True:
            texts = self._render()
            compiled = self._compile(texts, stubbed=rounds > 0)
            for source in self._sources:
                source.inherit(compiled.inheritance)
            rounds += 1
            if self._render() != texts:
                continue  # the stubs now fit what their classes inherit
            if not compiled.errors:
                return [found for found in self._watched(texts, compiled).classes if found["source"] < len(texts)]
            self._treat(compiled, patient=rounds < _MOST_ROUNDS and time.monotonic() < deadline)
            if self._render() == texts and rounds > _MOST_ROUNDS:
                raise GraderError(
                    f"The Java compiler has an error that no file accounts for: {compiled.errors[0].message}"
                )

    def first_attempt(self) -> Compiled:
        """What the compiler makes of the files before any is patched."""
        return self._compile(self._render(), stubbed=False)

    def _render(self) -> list[str]:
        return [source.render() for source in self._sources]

    def _compile(self, texts: list[str], *, stubbed: bool) -> Compiled:
        files = [(source.file.plain_name, text) for source, text in zip(self._sources, texts, strict=True)]
        ours = [("Agent.java", _OF_THE_AGENT)] if stubbed else []
        types = [name for source in self._sources for name in source.types]
        return COMPILER.compile([*files, *ours], types, stubbed=stubbed, jars=self._environment.jars)

    def _watched(self, texts: list[str], compiled: Compiled) -> Compiled:
        """Compile a program that writes files once more, so that it cannot catch the sandbox's refusal in silence."""
        start = len(self.supplied)
        reporting = [*texts[:start], *reporting_catches(texts[start:])]
        again = compiled if reporting == texts else self._compile(reporting, stubbed=True)
        return compiled if again.errors else again

    def _treat(self, compiled: Compiled, *, patient: bool) -> None:
        by_source = self._sorted_out(compiled.errors)
        for source, errors in by_source.items():
            self.blame.note_errors(source, errors)
            if source in self._own:
                refuse_if_newer(source.file, errors, [source.file for source in self._own])
            source.split(parses=compiled.parsed)
        if not patient or compiled.errors[0].code == GAVE_UP:
            for source, errors in by_source.items():
                self._abandon(source, errors[0], parsed=compiled.parsed)
        elif misread := [source for source in by_source if not compiled.parsed or any(source.suspects())]:
            # After a file's first error of syntax, the compiler is only guessing.
            for source in misread:
                self._treat_syntax(source, by_source[source][0], parsed=compiled.parsed)
                source.readable = source.render()
        else:
            self._treat_meaning(by_source)
        for source in by_source:
            self.blame.note_losses(source, parsed=compiled.parsed)

    def _sorted_out(self, errors: Sequence[CompileError]) -> dict[PatchedSource, list[CompileError]]:
        """The errors to treat now, by file. The student's go first, since the course's may only follow from them."""
        by_source: dict[PatchedSource, list[CompileError]] = {}
        for error in errors:
            if error.source is not None and error.source < len(self._sources):
                by_source.setdefault(self._sources[error.source], []).append(error)
        if own := {source: found for source, found in by_source.items() if source in self._own}:
            return own
        if by_source and not self._has_checked_supplied:
            self._has_checked_supplied = True
            unexplained = [
                error for source, found in by_source.items() for error in found if not self.blame.origin(source, error)
            ]
            require_sound([source.file for source in self.supplied], unexplained, self._environment)
        return by_source or {source: [CompileError(None, 0, 1, GAVE_UP, errors[0].message)] for source in self._own}

    def _treat_syntax(self, source: PatchedSource, error: CompileError, *, parsed: bool) -> None:
        offset, subject = source.locate(error.offset)
        anywhere = parsed or error.code == "premature.eof"
        suspect = next((found for found in source.suspects() if anywhere or found.start <= offset), None)
        unclosed = [found for found in source.unclosed() if anywhere or found.limit <= offset]
        if isinstance(subject, Addition):
            source.refuse(subject)
        elif suspect and _lacks_only_semicolon(suspect, error, offset):
            source.end(suspect)
            source.flaws.append((suspect.owner, self.blame.problem(source, error, suspect)))
        elif unclosed and not suspect:
            source.end(unclosed[-1])
            source.flaws.append((unclosed[-1], self.blame.problem(source, error, unclosed[-1])))
        elif decl := suspect or subject:
            self._give_up(source, decl, error)
        elif gap := source.gap_at(offset):
            source.blank(*gap)
            source.flaws.append((None, self.blame.problem(source, error, None)))
        else:
            self._abandon(source, error, parsed=False)

    def _treat_meaning(self, by_source: dict[PatchedSource, list[CompileError]]) -> None:
        firsts: dict[Declaration | Addition | None, tuple[PatchedSource, CompileError]] = {}
        for source, errors in by_source.items():
            for error in errors:
                subject = source.locate(error.offset)[1]
                subject = _constant_without_value(source, subject, error) or subject
                if subject not in firsts or self.blame.weight(source, error) > self.blame.weight(*firsts[subject]):
                    firsts[subject] = source, error
        # A wrong override is reported again at each subclass, so the method is treated before them.
        echoes = {
            subject
            for subject in firsts
            if isinstance(subject, TypeDeclaration) and firsts[subject][1].code.startswith("override")
        }
        firsts = {subject: first for subject, first in firsts.items() if subject not in echoes} or firsts
        # A wrong header or import, or a constant with no value, causes further errors elsewhere.
        early = [
            subject
            for subject, (_, error) in firsts.items()
            if isinstance(subject, Declaration)
            if subject.kind in ("package", "import", "type")
            or (subject.kind == "field" and "initialized" in error.code)
        ]
        # So does a member whose type has been lost, until it has gone too.
        following = [subject for subject, first in firsts.items() if self.blame.origin(*first)]
        for subject in early or following or firsts:
            source, error = firsts[subject]
            if isinstance(subject, Addition):
                source.refuse(subject)
            elif subject is None:
                self._abandon(source, error, parsed=True)
            elif not (self._treat_type(source, subject, error) or self._excuse_override(source, subject, error)):
                self._give_up(source, subject, error)

    def _treat_type(self, source: PatchedSource, decl: Declaration, error: CompileError) -> bool:
        """Treat an error that is reported at a type's sound header. Returns whether that changed anything."""
        if not isinstance(decl, TypeDeclaration):
            return False
        if error.code == "does.not.override.abstract":
            headers = source.lacking(decl)
            abstract = [child for child in decl.children if child.kind == "method" and "abstract" in child.modifiers]
        elif error.code.startswith("cant.apply.symbol"):  # the constructor that Java supplies cannot call super()
            headers, abstract = [any_constructor(decl)], []
        else:
            return False
        problem = self.blame.unread_in_parent(decl) or self.blame.problem(source, error, decl)
        source.flaws.append((decl, problem))
        abstract = [method for method in abstract if not source.is_removed(method)]
        for method in abstract:
            source.give_up(method, problem)
        added = [header for header in headers if source.add(decl, header, problem)]
        return bool(added or abstract)

    def _excuse_override(self, source: PatchedSource, decl: Declaration, error: CompileError) -> bool:
        """Remove an `@Override` that fails only because we removed the method that it overrides."""
        if error.code != "method.does.not.override.superclass" or decl in source.broken:
            return False
        if not self.blame.may_have_lost_parent(decl):
            return False
        offset = source.locate(error.offset)[0]
        named = (token for token in decl.tokens[: decl.begin] if token.start > offset and token.text == "Override")
        if (last := next(named, None)) is None:
            return False
        source.blank(offset, last.end)
        return True

    def _give_up(self, source: PatchedSource, decl: Declaration, error: CompileError) -> None:
        origin = self.blame.origin(source, error)
        problem = source.broken.get(decl) or origin or self.blame.problem(source, error, decl)
        source.give_up(decl, problem)
        is_member = decl.kind in ("constructor", "method", "field") and decl.owner is not None
        if not (is_member or origin or decl.kind in ("type", "import")):  # an import fails only what needs it
            source.flaws.append((decl.owner, problem))
        if decl.kind in ("method", "constructor") and decl.owner and source.is_removed(decl):
            # A call that was meant for it must not reach a namesake instead.
            shape = decl.kind, decl.name, decl.arity
            for namesake in decl.owner.children:
                if (namesake.kind, namesake.name, namesake.arity) == shape and namesake not in source.broken:
                    source.give_up(namesake, problem)

    def _abandon(self, source: PatchedSource, error: CompileError, *, parsed: bool) -> None:
        problem = self.blame.problem(source, error, None)
        for decl in source.decls:
            source.give_up(decl, problem, wholly=True)
        source.blank(0, len(source.text))
        if not parsed:
            source.readable = ""


def _constant_without_value(
    source: PatchedSource, subject: Declaration | Addition | None, error: CompileError
) -> Declaration | None:
    """The constant that `error` is really about. JDK 17 reports one at every constructor, though none could set it."""
    if error.code != "var.might.not.have.been.initialized" or not subject or not subject.owner:
        return None
    if isinstance(subject, Declaration) and subject.kind != "constructor":
        return None
    unset = (decl for decl in source.kept(subject.owner.children) if decl.kind == "field" and "=" not in decl.words)
    return next((field for field in unset if "static" in field.words and error.message.split()[1] in field.names), None)


def _lacks_only_semicolon(decl: Declaration, error: CompileError, offset: int) -> bool:
    """Whether the compiler read a whole field, import or the like, and misses only its semicolon."""
    is_whole = decl.kind in ("package", "import", "field", "values") and not decl.damaged
    wants_semicolon = error.code.startswith("expected") and "';'" in error.message
    return is_whole and decl.words[-1] != ";" and wants_semicolon and offset >= decl.tokens[-1].start


def prepare_sources(files: Sequence[File], library: Sequence[File]) -> tuple[list[PatchedSource], list[Finding]]:
    """The files as the compiler first sees them, and notes on the classes that they declare twice."""
    surveys = [survey(file) for file in (*files, *library)]
    packages, types = {found.package for found in surveys}, {name for found in surveys for name in found.declares}
    sources = [PatchedSource(file, without_annotations(file.text, packages, types)) for file in files]
    return sources, list(_drop_copies(sources, library))


def _drop_copies(sources: Sequence[PatchedSource], library: Sequence[File]) -> Iterator[Finding]:
    """Of two files that declare one class, the rubric's wins, then the one that is named after the class."""
    supplied = {name for file in library for name in qualified_names(file)}
    for package, name in sorted({name for source in sources for name in qualified_names(source.file)}):
        homes = [home for home in sources if (package, name) in qualified_names(home.file)]
        homes.sort(key=lambda home: home.file.stem != name)
        is_supplied = (package, name) in supplied
        for source in homes if is_supplied else homes[1:]:
            source.split(parses=False)
            source.duplicates += [decl for decl in source.decls if (decl.kind, decl.name) == ("type", name)]
            if not is_supplied:
                message = f"{name} is also in {source.file.path}. The one in {homes[0].file.path} was graded."
                yield Finding(message=message, file=source.file.path)
