"""What a check holds in place of a function that belongs to no declared class."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.languages.outline import Member
from evenhand.matching.binding import BoundClass
from evenhand.proxy.call import Call
from evenhand.proxy.objects.proxies import Method
from evenhand.proxy.protocol import New
from evenhand.proxy.session import Question, Session


class Function(Method):
    """One of the student's functions, with all its declared overloads."""

    def __init__(self, session: Session, bound: BoundClass) -> None:
        super().__init__(session, bound, bound.members, None)

    def declaration(self) -> Member:
        """The student's declaration, or that of the first overload. Raises Fault if there is none."""
        self._session.require_class(self._owner)
        if member := next((bound.member for bound in self._overloads if bound.member), None):
            return member
        raise self._session.missing(self._overloads[0], self._owner)

    def _prepare(
        self, arguments: Sequence[Any], report: int | None = None, times: int = 1, keywords: Mapping[str, Any] = {}
    ) -> Question:
        """One that lacks `static` is called on a new object, so that the slip costs only the interface's points."""
        if any(bound.member and bound.member.static for bound in self._overloads):
            return super()._prepare(arguments, report, times, keywords)
        home = self._session.require_class(self._owner)
        constructors = [member for member in home.members if member.kind == "constructor"]
        if home.abstract or all(member.parameters for member in constructors):
            return super()._prepare(arguments, report, times, keywords)
        on = self._session.result_of(Call(New(class_id=home.id, types=()), f"The {home.name} constructor"), None)
        return Method(self._session, self._owner, self._overloads, on)._prepare(arguments, report, times, keywords)
