"""Which of several declared members of one name a check's arguments are for."""

from collections.abc import Sequence
from io import IOBase
from pathlib import PurePath
from typing import Any

from evenhand.matching.members import BoundMember
from evenhand.proxy.codec.decoder import NATIVE
from evenhand.proxy.codec.library_types import PATHS, READERS, VALUES, is_bytes, shape_of
from evenhand.proxy.codec.values import Handle, Option, remote_of
from evenhand.rubric.signature import Type

_EXACT, _NEAR, _POSSIBLE, _UNFIT = 3, 2, 1, -100


def choose(overloads: Sequence[BoundMember], arguments: Sequence[Any], owner: str) -> BoundMember:
    """The best fit; of equals, the one that is declared first."""
    if len(overloads) == 1 and len(overloads[0].declared.parameters) == len(arguments):
        return overloads[0]
    fitting = [overload for overload in overloads if len(overload.declared.parameters) == len(arguments)]
    if not fitting:
        is_method = overloads and overloads[0].declared.kind == "method"
        what = f"{owner}.{overloads[0].declared.name}" if is_method else f"constructor of {owner}"
        raise TypeError(f"The rubric declares no {what} that takes {len(arguments)} argument(s).")

    def fit(bound: BoundMember) -> int:
        kinds = [kind for kind, _ in bound.declared.parameters]
        return sum(map(_fit, kinds, arguments))

    return max(fitting, key=fit)


def _fit(kind: Type, argument: Any) -> int:
    wanted = NATIVE.get(kind.unboxed) or VALUES.get(kind.name)
    if kind.name == "Object" or len(kind.name) == 1:
        return _POSSIBLE
    match argument:
        case None:
            return _EXACT if kind.nullable else _UNFIT if wanted in (int, float, bool) else _POSSIBLE
        case Handle():
            remote = remote_of(argument)
            bound = remote.binding.classes.get(kind.name)
            if bound is None and wanted is None:  # a library's type, of which we know nothing
                return _POSSIBLE
            return _UNFIT if not bound or not remote.is_a(bound) else _EXACT if remote.owner is bound else _NEAR
        case Option() if wanted is None:
            return _NEAR
        case IOBase() | PurePath():
            is_own = kind.name in (READERS if isinstance(argument, IOBase) else PATHS)
            return _EXACT if is_own else _POSSIBLE if kind.name in (*READERS, "String") else _UNFIT
        case str() if kind.name in (*READERS, *PATHS):
            return _POSSIBLE
        case bytes():
            return _EXACT if is_bytes(kind) else _UNFIT
        case _ if callable(argument):
            return _EXACT if shape_of(kind) else _UNFIT if wanted else _POSSIBLE
        case bool():
            return _EXACT if wanted is bool else _UNFIT
        case int():
            is_too_big = kind.unboxed != "long" and abs(argument) >= 2**31
            return _EXACT if wanted is int and not is_too_big else _NEAR if wanted is float else _UNFIT
        case str() if kind.unboxed == "char":
            return _NEAR if len(argument) == 1 else _UNFIT
        case list() | tuple() | range() | set() | frozenset() if kind.arguments and wanted is not dict:
            own = set if isinstance(argument, set | frozenset) else list
            items = min((_fit(kind.arguments[0], item) for item in argument), default=0)
            return items + (_EXACT if wanted is own else _POSSIBLE)
    return _EXACT if wanted and isinstance(argument, wanted) else _UNFIT
