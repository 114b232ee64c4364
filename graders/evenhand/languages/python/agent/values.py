"""Objects to plain data and back. Only `member` runs student code."""

from __future__ import annotations

import sys

from .failures import Refusal
from .introspection import (
    MODULE,
    about,
    address,
    attributes,
    form_of,
    is_a,
    is_enum,
    is_standard,
    name_of,
    qualified_name,
    spellings,
)
from .tagged import KINDS, text_of, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

    from .modules import Modules

_DEEPEST = 50
_LONGEST_INTEGER = 14_000  # bits: Python refuses to write many more in decimal


class Values:
    """Converts values to and from JSON, and numbers the objects that stay here."""

    def __init__(self, modules: Modules, limit: int, function: Callable[[int], object]) -> None:
        self._modules = modules
        self._function = function  # makes what stands for a function of the check's
        self._loans: dict[int, object] = {}  # the check's functions and readers, each the same object every time
        self._limit = self.room = limit
        self._objects: list[object] = []
        self.numbers: dict[int, int] = {}  # of the objects, by address
        self._enums: dict[str, type] = {}
        # By its address, each of the student's classes that is no enum, with its name. Its objects need no closer look.
        self._ordinary: dict[int, tuple[type, str]] = {}

    def decode(self, data: Any, *, is_key: bool = False) -> Any:
        """A key, or an item of a set, has to be of a kind that cannot change."""
        if type(data) is not dict:
            return data
        if "ref" in data:
            if not 0 < data["ref"] <= len(self._objects):
                raise Refusal("agent_error", f"There is no object {data['ref']}.")
            return self._objects[data["ref"] - 1]
        if "static" in data:
            return self.member(self._enums.get(data["static"]) or self.find(data["static"]), data["name"])
        if "map" in data:
            return {self.decode(key, is_key=True): self.decode(value) for key, value in data["map"]}
        if "float" in data:
            return float(data["float"])
        if "int" in data:
            return int(data["int"], 16)
        if "loan" in data:
            if (number := data["loan"]) not in self._loans:
                made = value_of(data["as"], data["text"]) if "as" in data else self._function(number)
                self._loans[number] = made
            return self._loans[number]
        if "as" in data:
            return value_of(data["as"], data["text"])
        if "set" in data:
            return (frozenset if is_key else set)(self.decode(item, is_key=True) for item in data["set"])
        items = [self.decode(item, is_key=is_key) for item in data["list"]]
        if "slice" in data:
            return slice(*items)
        if "array" in data:
            return __import__("numpy").array(items)
        return tuple(items) if is_key or "tuple" in data else items

    def find(self, identity: str) -> Any:
        """The module `card.py`, or the class `card.py//Card`."""
        path, _, names = identity.partition("//")
        if path not in self._modules.sources:
            raise Refusal("missing", f"There is no {path}.")
        found = self._modules.load(self._modules.sources[path])
        for name in names.split(".") if names else ():
            found = self.member(found, name)
        return found

    def member(self, owner: object, name: str) -> Any:
        """Read a member as student code would."""
        if not name.startswith("__"):
            return getattr(owner, name)
        *mangled, plain = spellings(owner, name)
        return getattr(owner, next((spelling for spelling in mangled if hasattr(owner, spelling)), plain))

    def start_reply(self) -> None:
        self.room = self._limit

    def encode(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        self.room -= len(value) + 2 if kind is str else 2
        if self.room < 0:
            raise Refusal("reply", "The value is too large to report.")
        if depth > _DEEPEST:
            raise Refusal("reply", "The value is too large to report, or contains itself.")
        if kind is int and value.bit_length() > _LONGEST_INTEGER:
            self.room -= value.bit_length() // 4
            return {"int": f"{value:x}"}
        if value is None or kind is str or kind is int or kind is bool:
            return value
        if kind is float:
            return value if value - value == 0 else {"float": repr(value)}
        if known := self._ordinary.get(address(kind)):
            return self._ref(value, known[1])
        if is_a(value, MODULE):
            return self._ref(value, f"module {attributes(value).get('__name__')}")
        if (identity := self.identify(kind)) is not None:
            if not is_enum(value):
                self._ordinary[address(kind)] = kind, name_of(kind)
            return self._enum_value(value, identity) or self._ref(value, name_of(kind))
        name = qualified_name(kind)
        if name in KINDS and is_standard(kind, name):
            return {"as": KINDS[name], "text": self.encode(text_of(value, KINDS[name]))}
        if _is_numpy(value):
            if value.size > self.room:
                raise Refusal("reply", "The value is too large to report.")
            if type(plain := value.tolist()) is not kind:
                return self.encode(plain, depth + 1)
        form = form_of(kind)
        if form == "map":
            return self.encode_map(value.items(), depth + 1)
        if form is None:
            return self._ref(value, name)
        return {form: [self.encode(item, depth + 1) for item in value]} | ({"tuple": True} if kind is tuple else {})

    def identify(self, kind: type) -> str | None:
        """A student's class's id, which is the same in a script as in its imported form."""
        home = about(kind, "__dict__").get("__module__")
        if type(home) is not str or home not in self._modules.by_name:
            return None
        source, module = self._modules.by_name[home]
        name = about(kind, "__qualname__")
        if name not in vars(module):  # `Colour = Enum("Color", ...)` is known by the name on the left
            name = _name_in(vars(module), kind, home) or name
        return f"{source.path}//{name}"

    def encode_map(self, pairs: Iterable[tuple[object, object]], depth: int) -> dict[str, Any]:
        encode = self.encode
        return {"map": [[encode(key, depth), encode(value, depth)] for key, value in pairs]}

    def _enum_value(self, value: object, identity: str) -> dict[str, Any] | None:
        own = attributes(value) if is_enum(value) else {}
        name, plain = own.get("_name_"), own.get("_value_")
        if type(name) is not str or not name.isidentifier():
            return None
        self._enums.setdefault(identity, type(value))
        return {"static": identity, "name": name} | ({"value": plain} if is_a(value, int) or is_a(value, str) else {})

    def _ref(self, value: object, name: str) -> dict[str, Any]:
        number = self.numbers.get(address(value))
        if number is None:
            self._objects.append(value)
            number = self.numbers[address(value)] = len(self._objects)
        return {"ref": number, "class": name}


def _is_numpy(value: object) -> bool:
    """Whether it is one of NumPy's arrays or numbers."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and any(is_a(value, vars(numpy).get(name)) for name in ("ndarray", "generic"))


def _name_in(namespace: Mapping[str, Any], kind: type, home: str, depth: int = 3) -> str | None:
    classes = {name: value for name, value in namespace.items() if is_a(value, type)}
    for name, value in classes.items():
        own = about(value, "__dict__")
        if value is kind:
            return name
        if depth and own.get("__module__") == home and (inner := _name_in(own, kind, home, depth - 1)):
            return f"{name}.{inner}"
    return None
