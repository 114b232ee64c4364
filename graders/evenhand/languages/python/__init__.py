"""Python submissions: outlined and compiled here without being run, then run by the agent."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from evenhand.intake import File
from evenhand.languages.base import Language
from evenhand.languages.python import builder, codegen, launcher, signatures, style
from evenhand.languages.python.exceptions import ACCIDENTS, KINDS, diagnose
from evenhand.languages.python.recovery import repair

if TYPE_CHECKING:
    from evenhand.languages.mutation import Mutant


class Python:
    name = "python"
    title = "Python"
    suffix = ".py"
    archives: tuple[str, ...] = (".zip", ".pyz", ".jar")
    packages_are_folders = True
    typed = False
    keywords: Mapping[bool | None, str] = MappingProxyType({True: "True", False: "False", None: "None"})
    exceptions: Mapping[str, tuple[str, ...]] = KINDS
    accidents = ACCIDENTS
    about_addresses = "A list shows each item by its `__repr__`, not by its `__str__`."
    sample = "class Sample: ..."

    survey = staticmethod(builder.survey)
    build = staticmethod(builder.build)
    repair = staticmethod(repair.repair)
    diagnose = staticmethod(diagnose)
    launch = staticmethod(launcher.launch)
    review = staticmethod(style.review)
    spell = staticmethod(signatures.spell)
    write = staticmethod(codegen.write)

    def warm_up(self) -> None:
        """The compiler is this interpreter, so there is nothing to start."""

    def practise(self) -> None:
        """Nor does it gain by practice."""

    def toolchain(self) -> str | None:
        return sys.version

    def mutants(self, files: Sequence[File]) -> Iterator["Mutant"]:
        from evenhand.languages.python.mutants import mutants

        return mutants(files)


LANGUAGE: Language = Python()
