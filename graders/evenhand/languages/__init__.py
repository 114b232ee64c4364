"""The only part of the engine that knows a programming language.

In each language, `toolchain/` runs its compiler and starts its agent, `analysis/` reads source files, and `recovery/`
keeps what it can of broken ones. Of these three, each imports only those named before it.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evenhand.intake import File, Upload
    from evenhand.languages.base import Language
    from evenhand.rubric.course import Assignment

SUFFIXES = {"java": ".java", "python": ".py"}


@cache
def language_named(name: str) -> "Language":
    """The language called `name`, which is imported only now."""
    language: Language = import_module(f"{__name__}.{name}.language").LANGUAGE
    return language


def start_early(name: str, files: Sequence["File"], assignment: "Assignment | None") -> None:
    """Set a language's tools to work on `files`, so that they run while the rest of the engine is imported."""
    import_module(f"{__name__}.{name}.toolchain.early_start").start(files, assignment)


def languages_in(upload: "Upload") -> list[str]:
    """The names of the languages that an upload has source files in."""
    return [name for name, suffix in SUFFIXES.items() if upload.sources(suffix)]
