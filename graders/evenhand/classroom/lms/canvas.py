"""Splits the names in Canvas's download: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

A group's name may end in digits, and a file's may begin with them. So a name can often be split in several ways.
"""

import math
import re
import statistics
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

ANONYMOUS = "anon"
_TAIL = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[^\W_]+){_TAIL}")
_AFTER_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>\d+){_TAIL}")
_GROUP_NUMBER = re.compile(r"\d\d?|20\d\d")
ENTRY = re.compile(rf"(?:(?:LATE_)?anon_[^\W_]+|\S+?_\d+){_TAIL}")


class Split(NamedTuple):
    """One way to split an entry's name."""

    name: str
    id: str
    attachment: int  # 0 for a text or a link, which has none
    file: str
    late: bool


def splits(entry: str) -> list[Split]:
    """Every way to split a name, from the shortest name of a student to the longest."""
    if found := _ANONYMOUS.fullmatch(entry):
        return [_split(ANONYMOUS, found)]
    ends = range(1, len(entry.partition(" ")[0]))
    every = [_split(entry[:end], found) for end in ends if (found := _AFTER_NAME.fullmatch(entry, end))]
    return [split for split in every if split.late or not split.name[1:].endswith(("_LATE", "_late"))]


def _split(name: str, found: re.Match[str]) -> Split:
    return Split(name, found["id"], int(found["attachment"] or 0), found["file"], bool(found["late"]))


def likeliest_splits(entries: Sequence[str]) -> list[Split]:
    """A split for each entry. Those with only one show who is in the class, and the size of an attachment's id."""
    choices = [splits(entry) for entry in entries]
    certain = [found[0] for found in choices if len(found) == 1]
    people = {(split.name, split.id) for split in certain}
    usual = statistics.median([split.attachment for split in certain if split.attachment] or [0])

    def likeliest(found: list[Split]) -> Split:
        if known := [split for split in found if (split.name, split.id) in people or split.late]:
            return known[0]
        if usual:
            return min(found, key=lambda split: abs(math.log((split.attachment or 2 * usual) / usual)))
        return _by_shape(found, choices)

    return [likeliest(found) for found in choices]


def _by_shape(found: Sequence[Split], choices: Sequence[Sequence[Split]]) -> Split:
    """The first split, unless its user id looks like a group's number and the next has a larger attachment id."""
    for split, following in pairwise(found):
        attachments = {other.attachment for others in choices for other in others if other.name == following.name}
        ids = {other.id for others in choices for other in others if other.name == following.name}
        is_one_group = len(ids) == 1 and (0 in attachments or following.attachment > split.attachment)
        if not (_GROUP_NUMBER.fullmatch(split.id) and is_one_group):
            return split
    return found[-1]


def feedback_name(entry: str, user: str, file: str) -> str | None:
    """The name under which Canvas's re-upload gives `file` to the user who sent `entry`. A text or a link has none."""
    split = next((split for split in splits(entry) if split.id == user and split.attachment), None)
    if not split:
        return None
    # Canvas takes the first two numbers between underscores for the ids, so the name must offer none.
    name = re.sub(r"[\W_]", "", split.name)
    return f"{name if name.strip('0123456789') else f'group{name}'}_{user}_{split.attachment}_{file}"
