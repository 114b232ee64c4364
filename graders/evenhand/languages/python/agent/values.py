"""Objects to plain data and back. Nothing here runs student code, so types are compared by identity."""

from __future__ import annotations

import sys

from .failures import Refusal
from .tagged import KINDS, text_of, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

    from .modules import Modules

_DEEPEST = 50
_MOST_OBJECTS = 300
_LONGEST_INTEGER = 14_000  # bits: Python refuses to write many more in decimal
_SMALL = 1 << 30
_MODULE = type(sys)
# As unique as `id`, which is ten times slower here because it calls the audit hook.
_id: Callable[[object], int] = object.__hash__
_SLOT = type(vars(type)["__mro__"]), type(vars(type)["__dict__"]), type(vars(_MODULE)["__dict__"])
_MRO: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__
_FORMS = {
    **dict.fromkeys(["list", "tuple", "range", "dict_keys", "dict_values", "dict_items"], "list"),
    **dict.fromkeys(["collections.deque", "array.array"], "list"),
    **dict.fromkeys(["set", "frozenset"], "set"),
    **dict.fromkeys(["dict", "collections.OrderedDict", "collections.defaultdict", "collections.Counter"], "map"),
}


def _about(kind: type, name: str) -> Any:
    """A class's own facts, past any metaclass."""
    return vars(type)[name].__get__(kind)


def lineage(kind: type) -> tuple[type, ...]:
    return _MRO(kind)


def name_of(kind: type) -> str:
    return str(_about(kind, "__name__"))


def is_a(value: object, base: object) -> bool:
    return any(ancestor is base for ancestor in lineage(type(value)))


def spellings(owner: object, name: str) -> list[str]:
    """The names under which a member may be stored: `__value` in `Card` is `_Card__value`."""
    if not name.startswith("__") or name.endswith("__"):
        return [name]
    kind: Any = owner if is_a(owner, type) else type(owner)
    return [*(f"_{name_of(base).lstrip('_')}{name}" for base in lineage(kind)), name]


class Values:
    """Converts values to and from JSON, and numbers the objects that stay here."""

    def __init__(self, modules: Modules, limit: int, function: Callable[[int], object]) -> None:
        self._modules = modules
        self._function = function  # makes what stands for a function of the check's
        self._loans: dict[int, object] = {}  # the check's functions and readers, each the same object every time
        self._limit = self.room = limit
        self._objects: list[object] = []
        self._numbers: dict[int, int] = {}
        self._enums: dict[str, type] = {}
        # By their ids, the student's classes whose objects keep everything in a dictionary: the class, its name,
        # the way to that dictionary, and its attributes' names as written. Most objects need no other look.
        self._ordinary: dict[int, tuple[type, str, Any, dict[str, str]]] = {}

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
        """Read a member as student code would. Only this runs that code."""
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
        if known := self._ordinary.get(_id(kind)):
            return self._ref(value, known[1])
        if is_a(value, _MODULE):
            return self._ref(value, f"module {_attributes(value).get('__name__')}")
        if (identity := self.identify(kind)) is not None:
            if slot := _only_slot(value):
                self._ordinary[_id(kind)] = kind, name_of(kind), slot, {}
            return self._enum_value(value, identity) or self._ref(value, name_of(kind))
        name = f"{_about(kind, '__module__')}.{_about(kind, '__qualname__')}".removeprefix("builtins.")
        if name in KINDS and _is_standard(kind, name):
            return {"as": KINDS[name], "text": self.encode(text_of(value, KINDS[name]))}
        if _is_numpy(value):
            if value.size > self.room:
                raise Refusal("reply", "The value is too large to report.")
            if type(plain := value.tolist()) is not kind:
                return self.encode(plain, depth + 1)
        form = _FORMS.get(name) if _is_standard(kind, name) else None
        if form == "map":
            return self._encode_map(value.items(), depth + 1)
        if form is None:
            return self._ref(value, name)
        return {form: [self.encode(item, depth + 1) for item in value]} | ({"tuple": True} if kind is tuple else {})

    def identify(self, kind: type) -> str | None:
        """A student's class's id, which is the same in a script as in its imported form."""
        home = _about(kind, "__dict__").get("__module__")
        if type(home) is not str or home not in self._modules.by_name:
            return None
        source, module = self._modules.by_name[home]
        name = _about(kind, "__qualname__")
        if name not in vars(module):  # `Colour = Enum("Color", ...)` is known by the name on the left
            name = _name_in(vars(module), kind, home) or name
        return f"{source.path}//{name}"

    def fields(self, target: object) -> dict[str, Any]:
        first = self._instance_fields(target) if self._is_students(target) else {}
        named = self._shared_fields(target) | first
        answer: dict[str, Any] = {"value": self._encode_map(named.items(), 0), "objects": {}}
        if static := [name for name in named if name not in first]:
            answer["static"] = static
        waiting, passed = [target, *named.values()], set()
        objects, numbers = answer["objects"], self._numbers
        for value in waiting:  # which grows as we go
            if (place := _id(value)) in passed or len(objects) == _MOST_OBJECTS:
                continue
            passed.add(place)
            if place not in numbers:
                waiting += _contents(value)
            elif self._is_students(value):
                objects[numbers[place]] = own = self._instance_fields(value)
                for name, item in own.items():
                    if item is not None and (type(item) is not int or not -_SMALL < item < _SMALL):
                        own[name] = self.encode(item)
                        waiting.append(item)
        return answer

    def _is_students(self, value: object) -> bool:
        return _id(type(value)) in self._ordinary or (not is_a(value, type) and self.identify(type(value)) is not None)

    def _instance_fields(self, value: object) -> dict[str, object]:
        if known := self._ordinary.get(_id(type(value))):
            kind, _, slot, written = known
            own = {}
            for name, item in dict.items(slot.__get__(value)):
                if type(name) is str:
                    if name not in written:
                        written[name] = "" if _is_machinery(name) else _unmangled(name, kind)
                    own[written[name]] = item
            own.pop("", None)
            return own
        found = _attributes(value)
        if _is_enum(value):
            return {"value": found.get("_value_")} | {k: v for k, v in found.items() if not _is_machinery(k)}
        return {_unmangled(name, type(value)): item for name, item in found.items() if not _is_machinery(name)}

    def _shared_fields(self, target: object) -> dict[str, object]:
        if is_a(target, _MODULE):
            return {name: value for name, value in _attributes(target).items() if _is_data(name, value)}
        kind: Any = target if is_a(target, type) else type(target)
        found: dict[str, object] = {}
        for ancestor in reversed(lineage(kind)):
            if self.identify(ancestor) and not _is_enum(target):
                own = _about(ancestor, "__dict__")
                named = {**own, **own.get("_member_map_", {})}
                found |= {_unmangled(name, kind): value for name, value in named.items() if _is_data(name, value)}
        return found

    def _encode_map(self, pairs: Iterable[tuple[object, object]], depth: int) -> dict[str, Any]:
        encode = self.encode
        return {"map": [[encode(key, depth), encode(value, depth)] for key, value in pairs]}

    def _enum_value(self, value: object, identity: str) -> dict[str, Any] | None:
        own = _attributes(value) if _is_enum(value) else {}
        name, plain = own.get("_name_"), own.get("_value_")
        if type(name) is not str or not name.isidentifier():
            return None
        self._enums.setdefault(identity, type(value))
        return {"static": identity, "name": name} | ({"value": plain} if is_a(value, int) or is_a(value, str) else {})

    def _ref(self, value: object, name: str) -> dict[str, Any]:
        number = self._numbers.get(_id(value))
        if number is None:
            self._objects.append(value)
            number = self._numbers[_id(value)] = len(self._objects)
        return {"ref": number, "class": name}


def _is_standard(kind: type, name: str) -> bool:
    """Whether `kind` is what its qualified name says."""
    module, _, simple = name.rpartition(".")
    is_built_in = not _about(kind, "__flags__") & 1 << 9
    return is_built_in or (module in sys.modules and vars(sys.modules[module]).get(simple) is kind)


def _is_numpy(value: object) -> bool:
    """Whether it is one of NumPy's arrays or numbers."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and any(is_a(value, vars(numpy).get(name)) for name in ("ndarray", "generic"))


def _is_enum(value: object) -> bool:
    return "enum" in sys.modules and is_a(value, sys.modules["enum"].Enum)


def _is_machinery(name: str) -> bool:
    return name == "_abc_impl" or (len(name) > 2 and name[0] == name[-1] == "_")


def _is_data(name: str, value: object) -> bool:
    if type(value) is type(_is_data) or _is_machinery(name):
        return False
    is_routine = any("__get__" in _about(base, "__dict__") for base in lineage(type(value)))
    is_routine = is_routine or name_of(type(value)) in ("builtin_function_or_method", "method")
    return not (is_routine or is_a(value, type) or name in ("_fields", "_field_defaults"))


def _attributes(value: Any) -> dict[str, Any]:
    """What an object holds in its dictionary and its slots, or as a named tuple."""
    found: dict[str, Any] = {}
    for kind in reversed(lineage(type(value))):
        own = _about(kind, "__dict__")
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


def _only_slot(value: object) -> Any:
    """The way to an object's dictionary, if that is all that it has."""
    owned = [_about(base, "__dict__") for base in lineage(type(value))]
    if is_a(value, tuple) or is_a(value, type) or _is_enum(value) or any("__slots__" in own for own in owned):
        return None
    return next((own["__dict__"] for own in owned if type(own.get("__dict__")) is _SLOT[1]), None)


def _contents(value: Any) -> list[object]:
    if type(value) is int or type(value) is str:
        return []
    name = f"{_about(type(value), '__module__')}.{name_of(type(value))}".removeprefix("builtins.")
    if name not in _FORMS or not _is_standard(type(value), name):
        return []
    return [*value, *value.values()] if _FORMS[name] == "map" else list(value)


def _unmangled(name: str, kind: type) -> str:
    for ancestor in lineage(kind):
        if name.startswith(prefix := f"_{name_of(ancestor).lstrip('_')}__"):
            return name[len(prefix) - 2 :]
    return name


def _name_in(namespace: Mapping[str, Any], kind: type, home: str, depth: int = 3) -> str | None:
    classes = {name: value for name, value in namespace.items() if is_a(value, type)}
    for name, value in classes.items():
        own = _about(value, "__dict__")
        if value is kind:
            return name
        if depth and own.get("__module__") == home and (inner := _name_in(own, kind, home, depth - 1)):
            return f"{name}.{inner}"
    return None
