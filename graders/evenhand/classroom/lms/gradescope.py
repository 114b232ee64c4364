"""Who handed in what, from the metadata of Gradescope's export."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import yaml

from evenhand.errors import InputError
from evenhand.intake import UnreadableError, decode_text
from evenhand.intake.tree import Node, read_start

_MAX_BYTES = 100_000_000
_DEEPEST = 100


class Submitter(NamedTuple):
    """A person who is named on a submission."""

    name: str = ""
    sid: str = ""
    email: str = ""
    origin: str = ""  # tells namesakes apart where nothing else does


@dataclass
class Record:
    """What the metadata says of one submission."""

    created: str = ""
    submitters: list[Submitter] = field(default_factory=list)


def read_metadata(node: Node) -> defaultdict[str, Record]:
    """Each submission by its folder's name."""
    submissions: defaultdict[str, Record] = defaultdict(Record)
    people: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    try:
        data = read_start(node, _MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise UnreadableError(f"larger than {_MAX_BYTES // 1_000_000} MB")
        for path, value in _scalars(decode_text(data)):
            match [step.removeprefix(":") for step in path]:
                case [folder, "created_at"]:
                    submissions[folder].created = value
                case [folder, "submitters", index, "name" | "sid" | "email" as key]:
                    people[folder, index][key] = value
    except (UnreadableError, yaml.YAMLError, ValueError) as error:
        reason = " ".join(str(error).replace('"<unicode string>"', "the file").split())
        raise InputError(f"Cannot read {node.name} ({reason}). Export the submissions from Gradescope again.") from None
    for (folder, _), fields in people.items():
        submissions[folder].submitters.append(Submitter(**fields))
    return submissions


def _scalars(text: str) -> Iterator[tuple[list[str], str]]:
    """Each value as text, with the keys and indexes that lead to it.

    The file also holds every earlier result, so it is too large to load whole; and an id such as 0123 is no number.
    """
    path: list[str | int | None] = []  # None where a mapping's next scalar is a key
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            path.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
            if len(path) > _DEEPEST:
                raise UnreadableError("nested too deeply")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            path.pop()
        elif isinstance(event, yaml.ScalarEvent) and path:
            if path[-1] is None:
                path[-1] = event.value
                continue
            if event.style or event.value not in ("~", "null"):
                yield [str(step) for step in path], event.value.strip()
        if path:
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
