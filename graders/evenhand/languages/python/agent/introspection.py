"""Looks at objects and classes without running student code, so types are compared by identity."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MODULE = type(sys)
# As unique as `id`, which is ten times slower here because it calls the audit hook.
address: Callable[[object], int] = object.__hash__
lineage: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__

_SLOT = type(vars(type)["__mro__"]), type(vars(type)["__dict__"]), type(vars(MODULE)["__dict__"])
_IS_NOT_BUILT_IN = 1 << 9  # among a class's flags
_FORMS = {
    **dict.fromkeys(["list", "tuple", "range", "dict_keys", "dict_values", "dict_items"], "list"),
    **dict.fromkeys(["collections.deque", "array.array"], "list"),
    **dict.fromkeys(["set", "frozenset"], "set"),
    **dict.fromkeys(["dict", "collections.OrderedDict", "collections.defaultdict", "collections.Counter"], "map"),
}


def about(kind: type, name: str) -> Any:
    """One of a class's own facts, past any metaclass."""
    return vars(type)[name].__get__(kind)


def name_of(kind: type) -> str:
    return str(about(kind, "__name__"))


def qualified_name(kind: type) -> str:
    return f"{about(kind, '__module__')}.{about(kind, '__qualname__')}".removeprefix("builtins.")


def is_a(value: object, base: object) -> bool:
    return any(ancestor is base for ancestor in lineage(type(value)))


def is_enum(value: object) -> bool:
    return "enum" in sys.modules and is_a(value, sys.modules["enum"].Enum)


def is_standard(kind: type, name: str) -> bool:
    """Whether `kind` is what its qualified name says."""
    module, _, simple = name.rpartition(".")
    is_built_in = not about(kind, "__flags__") & _IS_NOT_BUILT_IN
    return is_built_in or (module in sys.modules and vars(sys.modules[module]).get(simple) is kind)


def form_of(kind: type) -> str | None:
    """Which kind of standard collection this is: "list", "set" or "map". None for any other class."""
    name = qualified_name(kind)
    return _FORMS[name] if name in _FORMS and is_standard(kind, name) else None


def spellings(owner: object, name: str) -> list[str]:
    """The names under which a member may be stored: `__value` in `Card` is `_Card__value`."""
    if not name.startswith("__") or name.endswith("__"):
        return [name]
    kind: Any = owner if is_a(owner, type) else type(owner)
    return [*(f"_{name_of(base).lstrip('_')}{name}" for base in lineage(kind)), name]


def attributes(value: Any) -> dict[str, Any]:
    """What an object holds in its dictionary and its slots, or as a named tuple."""
    found: dict[str, Any] = {}
    for kind in reversed(lineage(type(value))):
        own = about(kind, "__dict__")
        if is_a(value, tuple) and type(own.get("_fields")) is tuple:
            found.update(zip(own["_fields"], tuple.__iter__(value), strict=False))
        for name, slot in own.items():
            if any(type(slot) is descriptor for descriptor in _SLOT) and (name == "__dict__" or "__slots__" in own):
                try:
                    held = slot.__get__(value)
                except AttributeError:
                    continue
                found.update(dict.items(held) if name == "__dict__" else {name: held})
    return {name: item for name, item in found.items() if type(name) is str}


def only_slot(value: object) -> Any:
    """The way to an object's dictionary, if that is all that it has."""
    owned = [about(base, "__dict__") for base in lineage(type(value))]
    if is_a(value, tuple) or is_a(value, type) or is_enum(value) or any("__slots__" in own for own in owned):
        return None
    return next((own["__dict__"] for own in owned if type(own.get("__dict__")) is _SLOT[1]), None)
