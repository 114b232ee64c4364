"""Python's operators and built-in functions, applied to an object on request."""

from __future__ import annotations

import _operator

from .failures import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_FUNCTIONS: dict[str, Callable[..., object]] = {
    **{function.__name__: function for function in (len, repr, iter, reversed, round, divmod, int, float, bool)},
    **vars(_operator),
    "and": _operator.and_,
    "or": _operator.or_,
    "compare": lambda left, right: -1 if left < right else 1 if right < left else 0,
}


class Operators:
    """Applies operators. An iterator cannot say whether it has more, so `hasNext` takes an item and keeps it here."""

    def __init__(self) -> None:
        self._ahead: dict[int, object] = {}  # by the iterator's id

    def apply(self, name: str, operands: list[Any], keywords: dict[str, Any]) -> object:
        target = operands[0]
        match name:
            case "has":
                return _sort_of_member(target, operands[1])
            case "hasNext":
                try:
                    self._ahead[id(target)] = self._next(target)
                except StopIteration:
                    return False
                return True
            case "next":
                return self._next(target)
            case "step":
                try:
                    return self._next(target)
                except StopIteration:
                    raise Refusal("end", "StopIteration") from None
        return _FUNCTIONS[name](*operands, **keywords)

    def items(self, target: Any) -> Iterator[object]:
        if id(target) in self._ahead:
            yield self._next(target)
        for item in target:  # noqa: UP028 (`yield from` would close a generator that is left unfinished)
            yield item

    def _next(self, target: Any) -> object:
        return self._ahead.pop(id(target)) if id(target) in self._ahead else next(target)


def _sort_of_member(target: object, name: str) -> str | None:
    if hasattr(type(target), name):
        return "method" if callable(getattr(type(target), name)) else "field"
    return "field" if hasattr(target, name) else None
