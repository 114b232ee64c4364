"""The `Language` for Java."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.base import Advice, Environment, Features, Language, Repair, Style
from evenhand.languages.java.analysis.forbidden import forbidden_uses, planted_use
from evenhand.languages.java.analysis.model import JavaProgram
from evenhand.languages.java.analysis.survey import survey
from evenhand.languages.java.builder import build
from evenhand.languages.java.codegen import write
from evenhand.languages.java.exceptions import KINDS, UNINTENDED, diagnose
from evenhand.languages.java.recovery.repair import repair
from evenhand.languages.java.signatures import spell
from evenhand.languages.java.style import review
from evenhand.languages.java.toolchain import launcher
from evenhand.languages.java.toolchain.compiler import COMPILER
from evenhand.languages.java.toolchain.jars import class_path
from evenhand.languages.java.toolchain.jdk import find_jdk
from evenhand.languages.mutation import Mutant
from evenhand.languages.outline import Program
from evenhand.languages.testing import Framework
from evenhand.rubric.signature import Type
from evenhand.sandbox import Folder, Process


class Java:
    """Java, as the engine sees it. JUnit and the mutants are imported late, since most runs need neither."""

    name = "java"
    title = "Java"
    suffix = ".java"
    archives: tuple[str, ...] = (".jar",)
    features = Features(static_types=True, overloads=True, interfaces=True, implicit_this=True)
    keywords: Mapping[bool | None, str] = {True: "true", False: "false", None: "null"}
    exceptions: Mapping[str, tuple[str, ...]] = KINDS
    unintended_exceptions = UNINTENDED
    advice = Advice(
        addresses="An array, or an object with no `toString()` of its own, prints as its type and an address."
    )
    sample = "class Sample {}"
    survey = staticmethod(survey)
    diagnose = staticmethod(diagnose)
    forbidden_uses = staticmethod(forbidden_uses)
    planted_use = staticmethod(planted_use)
    spell = staticmethod(spell)
    write = staticmethod(write)

    def __init__(self, environment: Environment) -> None:
        self._environment = replace(environment, jars=class_path(environment.jars))

    @property
    def tests(self) -> Framework:
        from evenhand.languages.java.testing.junit import JUnit

        return JUnit(self._environment)

    def within(self, environment: Environment) -> Language:
        return Java(environment)

    def warm_up(self) -> None:
        with suppress(GraderError):  # `build` will say so, if it is ever called
            COMPILER.start(self._environment.jars)

    def warm_jit(self) -> None:
        with suppress(GraderError):
            COMPILER.warm_jit()

    def requirements(self) -> list[str]:
        return []

    def toolchain(self) -> str | None:
        try:
            return find_jdk().version
        except GraderError:
            return None

    def build(self, files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str]) -> Program:
        return build(files, declared, supplied, self._environment)

    def repair(self, program: Program, declared: Collection[str], supplied: Mapping[str, str]) -> Repair | None:
        return repair(program, declared, supplied, self._environment)

    def launch(self, memory: int, folder: Folder | Path | None) -> Process:
        return launcher.start("Agent", memory, folder, jars=self._environment.jars)

    def review(self, program: Program, allowed: Collection[str]) -> Style:
        assert isinstance(program, JavaProgram)
        return review(program, allowed)

    def spell_type(self, kind: Type) -> str:
        return str(kind)

    def mutants(self, files: Sequence[File]) -> Iterator[Mutant]:
        from evenhand.languages.java.mutants import mutants

        return mutants(files)


LANGUAGE: Language = Java(Environment())
