"""How near a student's name is to a declared one."""

import re
from collections import Counter
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_OPPOSITES = ({"get", "set"}, {"min", "max"}, {"next", "prev"})


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """`howManyColour` and `how_many_colour` both give ("how", "many", "colour")."""
    return tuple(word.lower() for word in _WORD.findall(name)) or (name,)


@lru_cache(maxsize=4096)
def subject(name: str) -> tuple[str, ...]:
    """What a getter or a setter is about: `getDeckSize` gives ("deck", "size")."""
    parts = words(name)
    return parts[1:] if len(parts) > 1 and parts[0] in ("get", "set", "is") else parts


@lru_cache(maxsize=4096)
def edit_distance(declared: str, found: str) -> int | None:
    """The edits between two names if `found` is a near miss of `declared`, else None.

    A near miss has one edit for each five letters, and two at most. Swapping two neighbours is one edit.
    Letter case, underscores and the order of the words count for nothing.
    """
    ours, theirs = words(declared), words(found)
    if sorted(ours) == sorted(theirs):
        return 0
    if set(ours) ^ set(theirs) in _OPPOSITES:
        return None
    first, second = "".join(ours), "".join(theirs)
    allowed = min(2, max(len(first), len(second)) // 5)
    # An edit takes one letter away at most. Nearly every pair ends here, which saves a slow import.
    if (Counter(first) - Counter(second)).total() > allowed or (Counter(second) - Counter(first)).total() > allowed:
        return None

    from rapidfuzz.distance import OSA

    # Two long names that differ in one short word (`sortByAge`, `sortByTag`) are different names.
    if len(ours) == len(theirs) and any(
        OSA.distance(a, b) > max(1, len(a) // 3) for a, b in zip(ours, theirs, strict=True)
    ):
        return None
    distance = OSA.distance(first, second)
    return distance if distance <= allowed else None


def is_near_miss(declared: str, found: str) -> bool:
    return edit_distance(declared, found) is not None


def extends_name(declared: tuple[str, ...], found: tuple[str, ...]) -> bool:
    """Whether `found` is `declared` with one more word, as `dealCard` is to `deal`."""
    return any(found[:index] + found[index + 1 :] == declared for index in range(len(found)))
