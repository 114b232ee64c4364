"""Python submissions: outlined and compiled here without being run, then run by the agent."""

import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages.base import Advice, Environment, Features, Language
from evenhand.languages.outline import Program
from evenhand.languages.python import builder, codegen, signatures, style
from evenhand.languages.python.analysis.forbidden import planted_use
from evenhand.languages.python.exceptions import KINDS, UNINTENDED, diagnose
from evenhand.languages.python.mutants import mutants
from evenhand.languages.python.recovery import repair
from evenhand.languages.python.testing.pytests import Pytest
from evenhand.languages.python.toolchain import launcher
from evenhand.languages.python.toolchain.packages import Packages, find_packages
from evenhand.languages.testing import Framework
from evenhand.sandbox import Folder, Process


class Python:
    """The `Language` for Python."""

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

    survey = staticmethod(builder.survey)
    repair = staticmethod(repair.repair)
    diagnose = staticmethod(diagnose)
    review = staticmethod(style.review)
    spell = staticmethod(signatures.spell)
    spell_type = staticmethod(signatures.spell_type)
    write = staticmethod(codegen.write)
    forbidden_uses = staticmethod(builder.forbidden_uses)
    planted_use = staticmethod(planted_use)
    mutants = staticmethod(mutants)

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    @property
    def tests(self) -> Framework:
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

    def build(self, files: Sequence[File], declared: Collection[str], supplied: Mapping[str, str]) -> Program:
        return builder.build(files, declared, supplied, self._environment)

    def launch(self, memory: int, folder: Folder | Path | None) -> Process:
        return launcher.launch(memory, folder, self._packages.readable)

    @property
    def _packages(self) -> Packages:
        return find_packages(self._environment.packages, self._environment.private)


LANGUAGE: Language = Python(Environment())
