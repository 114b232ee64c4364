"""A check's functions, as student code sees them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_BUILT_IN: dict[str, Any] = dict(vars(__import__("builtins")))


class Function:
    """Stands for a function in the grader. It also serves as an object with one method, such as `order.compare`."""

    __slots__ = ("_ask", "_number")

    def __init__(self, number: int, ask: Callable[[int, tuple[object, ...], dict[str, object]], object]) -> None:
        self._number = number
        self._ask = ask

    def __call__(self, /, *arguments: object, **keywords: object) -> object:
        return self._ask(self._number, arguments, keywords)

    def __getattr__(self, name: str) -> object:
        if name in ("__name__", "__qualname__"):
            return "function"
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __repr__(self) -> str:
        return "<the check's function>"


def exception_of(family: list[str], message: str) -> BaseException:
    """An exception named as the first of `family`, whose class comes from the first of them that is built in."""
    base = next(_BUILT_IN[name] for name in family if name in _BUILT_IN)
    kind: Any = base if family[0] in _BUILT_IN else type(family[0], (base,), {})
    error: BaseException = kind.__new__(kind, message)  # some constructors want more than a message
    return error
