"""The `Language` for Python."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.base import Advice, Environment, Features, Language, Repair, Style
from evenhand.languages.outline import Program, Survey, Use
from evenhand.languages.python import builder, codegen, signatures, style
from evenhand.languages.python.analysis.survey import survey
from evenhand.languages.python.exceptions import KINDS, UNINTENDED, diagnose
from evenhand.languages.python.reader import read
from evenhand.languages.python.recovery.repair import repair
from evenhand.languages.python.toolchain import launcher
from evenhand.languages.python.toolchain.packages import Packages, find_packages
from evenhand.sandbox import Folder, Process

if TYPE_CHECKING:
    from evenhand.languages.mutation import Edit, Mutant
    from evenhand.languages.testing import Framework


class Python:
    """Builds and runs Python. What most runs do not need, and is slow to import, is imported late."""

    name = "python"
    title = "Python"
    suffix = ".py"
    archives: tuple[str, ...] = (".zip", ".pyz", ".jar")
    features = Features(
        modules=True,
        packages_are_folders=True,
        properties=True,
        dynamic_members=True,
        snake_case=True,
        constants_by_case=True,
        enum_aliases=True,
    )
    keywords: Mapping[bool | None, str] = MappingProxyType({True: "True", False: "False", None: "None"})
    exceptions: Mapping[str, tuple[str, ...]] = KINDS
    unintended_exceptions = UNINTENDED
    advice = Advice(
        addresses="A list shows each item by its `__repr__`, not by its `__str__`.",
        private_mark="a leading underscore marks that",
        no_return="A method that reaches its end without a return statement returns nothing.",
    )
    sample = "class Sample: ..."

    diagnose = staticmethod(diagnose)
    spell = staticmethod(signatures.spell)
    spell_type = staticmethod(signatures.spell_type)
    write = staticmethod(codegen.write)

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    @property
    def tests(self) -> "Framework":
        from evenhand.languages.python.testing.pytests import Pytest

        return Pytest(self._environment)

    def within(self, environment: Environment) -> Language:
        return Python(environment)

    def warm_up(self) -> None:
        launcher.warm_up()

    def warm_jit(self) -> None:
        """The compiler is this interpreter, which gains nothing by practice."""

    def requirements(self) -> list[str]:
        return sorted(f"{name}=={version}" for name, version in self._packages.versions.items())

    def toolchain(self) -> str | None:
        try:
            return " ".join([sys.version, *self.requirements()])
        except GraderError:
            return None

    def survey(self, file: File) -> Survey:
        return survey(read(file))

    def build(self, files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str]) -> Program:
        return builder.build(files, declared, supplied, self._environment)

    def repair(self, program: Program, declared: Collection[str], supplied: Mapping[str, str]) -> Repair | None:
        return repair(list(map(read, program.files)))

    def launch(self, memory: int, folder: Folder | Path | None) -> Process:
        return launcher.launch(memory, folder, self._packages.readable)

    def review(self, program: Program, allowed: Collection[str]) -> Style:
        return style.review(list(map(read, program.files)), allowed)

    def forbidden_uses(self, files: Sequence[File], names: Sequence[str], supplied: Collection[str]) -> Iterator[Use]:
        from evenhand.languages.python.analysis.forbidden import forbidden_uses

        return forbidden_uses(list(map(read, files)), names, supplied)

    def planted_use(self, file: File, name: str) -> "Edit | None":
        from evenhand.languages.python.mutants import planted_use

        return planted_use(file, name)

    def mutants(self, files: Sequence[File]) -> Iterator["Mutant"]:
        from evenhand.languages.python.mutants import mutants

        return mutants(files)

    @property
    def _packages(self) -> Packages:
        return find_packages(self._environment.packages, self._environment.private)


LANGUAGE: Language = Python(Environment())
