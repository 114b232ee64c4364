"""Python submissions: outlined and compiled here without being run, then run by the agent."""

import sys
from collections.abc import Mapping
from types import MappingProxyType

from evenhand.languages.base import Advice, Environment, Features, Language
from evenhand.languages.python import builder, codegen, signatures, style
from evenhand.languages.python.exceptions import KINDS, UNINTENDED, diagnose
from evenhand.languages.python.mutants import mutants
from evenhand.languages.python.recovery import repair
from evenhand.languages.python.toolchain import launcher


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
    build = staticmethod(builder.build)
    repair = staticmethod(repair.repair)
    diagnose = staticmethod(diagnose)
    launch = staticmethod(launcher.launch)
    review = staticmethod(style.review)
    spell = staticmethod(signatures.spell)
    spell_type = staticmethod(signatures.spell_type)
    write = staticmethod(codegen.write)
    mutants = staticmethod(mutants)

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def within(self, environment: Environment) -> Language:
        return Python(environment)

    def warm_up(self) -> None:
        """The compiler is this interpreter, so there is nothing to start."""

    def warm_jit(self) -> None:
        """Nor does it gain by practice."""

    def toolchain(self) -> str | None:
        return sys.version


LANGUAGE: Language = Python(Environment())
