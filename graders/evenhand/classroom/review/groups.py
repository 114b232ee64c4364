"""Students who fail a check in the same way, and so can be decided together."""

from dataclasses import dataclass, field

from evenhand.classroom.review.anonymity import handle
from evenhand.classroom.review.desk import Lineup


@dataclass
class Group:
    """One way of failing one check, and the keys of the students who share it."""

    check: str
    keys: list[str] = field(default_factory=list)


def group_name(check: str, signature: str) -> str:
    return handle(f"{check} {signature}")


def find_groups(lineup: Lineup) -> dict[str, Group]:
    """Every group of two or more by its name, the largest first."""
    failures = lineup.stored.failures()
    groups: dict[tuple[str, str], Group] = {}
    for student in lineup.students:
        for check, signature in failures.get(student.key, {}).items():
            if (check, signature) not in groups:
                groups[check, signature] = Group(check)
            groups[check, signature].keys.append(student.key)
    largest_first = sorted(groups.items(), key=lambda pair: -len(pair[1].keys))
    return {group_name(*way): group for way, group in largest_first if len(group.keys) > 1}
