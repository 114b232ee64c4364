"""The only part of the engine that knows a programming language."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evenhand.intake import Upload
    from evenhand.languages.protocol import Language

SUFFIXES = {"java": ".java", "python": ".py"}


@cache
def language_named(name: str) -> "Language":
    """Import a language only when it is needed."""
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def warm_up(upload: "Upload", only: str | None = None) -> None:
    """Start whatever building this upload is likely to need, without waiting for it."""
    for name, suffix in SUFFIXES.items():
        if only in (None, name) and any(file.plain_name.endswith(suffix) for file in upload.files):
            language_named(name).warm_up()
