"""The record of one call of the student's code."""

from dataclasses import dataclass

from evenhand.languages.outline import Member
from evenhand.proxy.protocol import Reply, Request, Value

_NO_REPLY = Reply()


@dataclass(eq=False)
class Call:
    """A request and its outcome, kept so that a failure can be explained and reproduced."""

    request: Request
    label: str  # what to call it in a message: "Deck.remove"
    member: Member | None = None
    is_query: bool = True
    returns: bool = True
    value: Value = None
    printed: str = ""
    reply: Reply = _NO_REPLY
    refusal: str | None = None  # what the grader would not allow, where that is why it threw
    failed: bool = False
    must_throw: bool = False  # it failed as the check wanted
    origin: str = ""  # for a library's object: the label of the call that gave it
    seconds: float = 0  # of work and waiting, as the limits count them: a quick call has none
    before: tuple["Call", ...] = ()  # of a call in focus: those that led to it, or that left files for a run
    ending_is_read: bool = False  # of a run: the check has looked at its exit status
