"""Splits the names in Canvas's download: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

A group's name may end in digits, and a file's may begin with them. So one name can have several readings.
"""

import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

ANONYMOUS = "anon"
_TAIL = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[^\W_]+){_TAIL}")
_AFTER_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>\d+){_TAIL}")
_GROUP_NUMBER = re.compile(r"\d\d?|20\d\d")
ENTRY = re.compile(rf"(?:(?:LATE_)?anon_[^\W_]+|\S+?_\d+){_TAIL}")


@dataclass(frozen=True)
class Reading:
    """One way to split an entry's name."""

    name: str
    id: str
    attachment: int  # 0 for a text or a link, which has none
    file: str
    late: bool


def readings(entry: str) -> list[Reading]:
    """Every way to split a name, from the shortest name of a student to the longest."""
    if found := _ANONYMOUS.fullmatch(entry):
        return [_reading(ANONYMOUS, found)]
    ends = (end for end in range(1, len(entry.partition(" ")[0])) if not entry[:end].endswith(("_LATE", "_late")))
    return [_reading(entry[:end], found) for end in ends if (found := _AFTER_NAME.fullmatch(entry, end))]


def _reading(name: str, found: re.Match[str]) -> Reading:
    return Reading(name, found["id"], int(found["attachment"] or 0), found["file"], bool(found["late"]))


def likeliest_readings(entries: Sequence[str]) -> list[Reading]:
    """A reading for each entry. Those with only one show who is in the class, and the size of an attachment's id."""
    choices = [readings(entry) for entry in entries]
    certain = [found[0] for found in choices if len(found) == 1]
    people = {(reading.name, reading.id) for reading in certain}
    usual = statistics.median([reading.attachment for reading in certain if reading.attachment] or [0])

    def likeliest(found: list[Reading]) -> Reading:
        if known := [reading for reading in found if (reading.name, reading.id) in people or reading.late]:
            return known[0]
        if usual:
            return min(found, key=lambda reading: abs(math.log((reading.attachment or 2 * usual) / usual)))
        return _by_shape(found, choices)

    return [likeliest(found) for found in choices]


def _by_shape(found: Sequence[Reading], choices: Sequence[Sequence[Reading]]) -> Reading:
    """The first reading, unless its user id looks like a group's number and the next has a larger attachment id."""
    for reading, following in pairwise(found):
        attachments = {other.attachment for others in choices for other in others if other.name == following.name}
        ids = {other.id for others in choices for other in others if other.name == following.name}
        is_one_group = len(ids) == 1 and (0 in attachments or following.attachment > reading.attachment)
        if not (_GROUP_NUMBER.fullmatch(reading.id) and is_one_group):
            return reading
    return found[-1]


def feedback_name(entry: str, user: str, file: str) -> str | None:
    """The name under which Canvas's re-upload gives `file` to the user who sent `entry`. A text or a link has none."""
    reading = next((reading for reading in readings(entry) if reading.id == user and reading.attachment), None)
    if not reading:
        return None
    # Canvas takes the first two numbers between underscores for the ids, so the name must offer none.
    name = re.sub(r"[\W_]", "", reading.name)
    return f"{name if name.strip('0123456789') else f'group{name}'}_{user}_{reading.attachment}_{file}"
