"""One call of the student's code, remembered so that a failure can be reproduced."""

from dataclasses import dataclass
from typing import Any

from evenhand.languages.outline import Member
from evenhand.proxy.fault import Fault


@dataclass(eq=False)
class Call:
    request: dict[str, Any]
    label: str  # what to call it in a message: "Deck.remove"
    member: Member | None = None
    is_query: bool = True
    returns: bool = True
    value: Any = None
    printed: str = ""
    seen: Any = None  # the constructor calls that a watched program made
    objects: Any = None  # the fields of the objects that a snapshot reached
    refusal: str | None = None  # what the grader would not allow, where that is why it threw
    failed: bool = False
    must_throw: bool = False  # it failed as the check wanted
    cut_short: Fault | None = None  # why a program's output is not complete
