"""Which of the student's members a failure points to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from evenhand.grading.driving.record import Call
from evenhand.grading.matching.binding import Binding
from evenhand.rubric.names import words

Key = TypeVar("Key")


def culprit(calls: Sequence[Call], subject: str = "") -> Call | None:
    """The last call of the member that `subject` speaks of, since later ones only observe; else the last of all."""
    ran = [each for each in reversed(calls) if each.request["op"] != "fields"]  # reading fields runs no code
    if ran and ran[0].failed:
        return ran[0]
    named = {words(name) for name in re.findall(r"\w+", subject)}
    meant = (each for each in ran if each.member and words(each.member.plain_name) in named)
    return next(meant, ran[0] if ran else None)


def knock_on_effects(culprits: Mapping[Key, Call], binding: Binding) -> Iterator[tuple[Key, str]]:
    """Each failure whose member calls another failing member, with the name of that one."""
    members = {call.member: call.label for call in culprits.values() if call.member}
    reached = {member: binding.reached_from(member) for member in members}
    for key, call in culprits.items():
        for other in reached[call.member][1:] if call.member else ():
            if other in members and call.member not in reached[other]:
                yield key, members[other]
                break
