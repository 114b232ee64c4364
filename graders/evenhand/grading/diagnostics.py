"""Tests that each language works here, by building and running a sample class."""

from collections.abc import Iterable

from evenhand.errors import GraderError
from evenhand.intake import File
from evenhand.languages import language_named
from evenhand.languages.base import Language
from evenhand.proxy.call import Call
from evenhand.proxy.client import Agent
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import New
from evenhand.rubric.model import Limits
from evenhand.sandbox import Diagnostic


def try_languages(names: Iterable[str]) -> list[Diagnostic]:
    return [_try(language_named(name)) for name in names]


def _try(language: Language) -> Diagnostic:
    name = f"{language.title} code can be built and run"
    try:
        agent = Agent(language, Limits(), None)
        try:
            program = language.build([File(f"Sample{language.suffix}", language.sample.encode())], ["Sample"], {})
            agent.load(program)
            sample = next(found for found in program.classes if found.name == "Sample" and found.kind == "class")
            agent.ask(Call(New(class_id=sample.id, types=()), "A sample"))
        finally:
            agent.close()
    except (GraderError, Fault) as error:
        return Diagnostic(name, False, str(error))
    return Diagnostic(name, True, "")
