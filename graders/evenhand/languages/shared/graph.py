"""Follows links, such as those from a class to its parents or from a file to what it imports."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(starts: Iterable[T], links: Callable[[T], Iterable[T]]) -> list[T]:
    """`starts` and all that they lead to, nearest first and once each. The links may form a cycle."""
    found = list(starts)
    for item in found:  # which grows as we go
        found += [linked for linked in dict.fromkeys(links(item)) if linked not in found]
    return found
