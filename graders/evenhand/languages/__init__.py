"""The only part of the engine that knows a programming language."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evenhand.intake import Upload
    from evenhand.languages.base import Language

SUFFIXES = {"java": ".java", "python": ".py"}


@cache
def language_named(name: str) -> "Language":
    """Import a language only when it is needed."""
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def languages_in(upload: "Upload") -> list[str]:
    """The names of those that it holds sources of."""
    return [name for name, suffix in SUFFIXES.items() if upload.sources(suffix)]
