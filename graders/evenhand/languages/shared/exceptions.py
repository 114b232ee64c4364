"""Looks up what an exception means, in a language's table of messages."""

import re
from collections.abc import Collection, Mapping

# For a class of exception: a pattern for the start of its message, and the meaning, which may quote the groups.
Meanings = Mapping[str, Mapping[str, str]]


def meaning_of(message: str, classes: Collection[str], meanings: Meanings) -> str | None:
    """The first meaning in the table that fits an exception of any of these `classes`."""
    for name, patterns in meanings.items():
        for pattern, meaning in patterns.items():
            if name in classes and (found := re.match(pattern, message)):
                return meaning.format(*filter(None, found.groups()))
    return None
