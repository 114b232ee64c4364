"""Writes values and operators as Python source."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from datetime import timedelta

from evenhand.languages.outline import Program
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.python.analysis.syntax import is_standard
from evenhand.languages.python.reader import read
from evenhand.proxy.protocol import Callback, Hexadecimal, Items, NonFinite, Pairs, Ref, Static, Tagged, Value

_SIGNS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
    "xor": "^",
    "lshift": "<<",
    "rshift": ">>",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}
_FORMS = {
    **{name: f"{{0}} {sign} {{1}}" for name, sign in _SIGNS.items()},
    **{name: f"{{0}}.__{name}__({{1}})" for name in ("iadd", "isub", "imul")},  # `+=` is no expression
    "neg": "-{0}",
    "pos": "+{0}",
    "invert": "~{0}",
    "contains": "{1} in {0}",
    "getitem": "{0}[{1}]",
    "setitem": "{0}[{1}] = {2}",
    "delitem": "del {0}[{1}]",
    "compare": "-1 if {0} < {1} else 1 if {1} < {0} else 0",
    "step": "next({0})",
    "hasNext": "any(True for _ in ahead)",
}
_MAKERS = {
    "decimal": "decimal.Decimal",
    "fraction": "fractions.Fraction",
    "path": "pathlib.Path",
    "reader": "io.StringIO",
    **{kind: f"datetime.{kind}.fromisoformat" for kind in ("date", "time", "datetime")},
}


class Expressions:
    """Writes the values of one reproduction, and remembers the variables and the imports that they need."""

    def __init__(self, program: Program) -> None:
        self._sources = {file.path: read(file) for file in program.files}
        self._package = _package_in_imports(list(self._sources.values()))
        self.libraries: set[str] = set()
        self._imported: dict[tuple[str, str], str] = {}  # by module and name, what it is called here
        self.objects: dict[int, str] = {}  # each one's expression, by its number
        self.loans: dict[Tagged, str] = {}
        self._taken = {*vars(builtins), "io", "sys", "ahead", "datetime", "decimal", "fractions", "pathlib"}
        self.place = ""  # the file or folder beside which the reproduction is saved

    def heading(self) -> Iterator[str]:
        """Where to save the reproduction, and its imports."""
        if self.place:
            yield f"# Save this beside {self.place}."
        yield from (f"import {name}" for name in sorted(self.libraries))
        for module in sorted({module for module, _ in self._imported}):
            names = sorted((name, local) for (home, name), local in self._imported.items() if home == module)
            if all(map(str.isidentifier, module.split("."))):
                yield f"from {module} import {', '.join(a if a == b else f'{a} as {b}' for a, b in names)}"
            else:
                yield from (f"{local} = importlib.import_module({quoted(module)}).{name}" for name, local in names)

    def write(self, wire: Value) -> str:
        match wire:
            case Ref(number):
                return self.objects.get(number, "...")
            case Static(owner, name):
                return self.static(owner, name)
            case NonFinite(text):
                return f"float({quoted(text)})"
            case Hexadecimal(digits):
                return hex(int(digits, 16))
            case Callback():
                return wire.source or f"function{wire.loan}"
            case Tagged() if wire in self.loans:
                return self.loans[wire]
            case Tagged():
                module, expression = _library_value(wire)
                self.libraries.update(filter(None, [module]))
                return expression
            case Items("array", items):
                self.libraries.add("numpy")
                return f"numpy.array({self.write(Items('list', items))})"
            case Items("slice", items):
                return f"slice({', '.join(map(self.write, items))})"
            case Items("tuple", [item]):
                return f"({self.write(item)},)"
            case Items("tuple", items):
                return f"({', '.join(map(self.write, items))})"
            case Items("set", items):
                return f"{{{', '.join(map(self._key, items))}}}" if items else "set()"
            case Items(_, items):
                return f"[{', '.join(map(self.write, items))}]"
            case Pairs(pairs):
                return f"{{{', '.join(f'{self._key(key)}: {self.write(value)}' for key, value in pairs)}}}"
        return quoted(wire) if isinstance(wire, str) else repr(wire)

    def _key(self, wire: Value) -> str:
        is_set = isinstance(wire, Items) and wire.shape == "set"
        return f"frozenset({self.write(wire)})" if is_set else self.write(wire)

    def static(self, identity: str, member: str = "") -> str:
        """A class, or a member of a class or a module, with the import that it needs."""
        first, *rest = filter(None, [*identity.partition("//")[2].split("."), member])
        key = self.module(identity), first
        if key not in self._imported:
            self._imported[key] = self.variable(first)
            if not all(map(str.isidentifier, key[0].split("."))):
                self.libraries.add("importlib")
        return ".".join([self._imported[key], *rest])

    def module(self, identity: str) -> str:
        """The name under which the student's own files would import it."""
        path = identity.partition("//")[0]
        source = self._sources.get(path)
        if source is None:  # supplied by the rubric
            return path.removesuffix(".py").replace("/", ".")
        package = self._package or (source.folders[-1:] if source.stem == "__init__" else ())
        if package and source.folders:  # else the upload lost them, and the student's own copy has not
            package = source.folders[source.folders.index(package[0]) :] if package[0] in source.folders else ()
        self.place = self.place or (f"the folder {package[0]}" if package else f"{source.stem}.py")
        return ".".join([*package, source.stem]).removesuffix(".__init__")

    def variable(self, wanted: str) -> str:
        """A new variable's name: `wanted`, with a number if that is taken."""
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}{number}"
        self._taken.add(name)
        return name


def operation(operator: str, operands: Sequence[str]) -> str:
    if operator in _FORMS:
        return _FORMS[operator].format(*operands)
    function, *arguments = operands if operator == "call" else (operator, *operands)
    return f"{function}({', '.join(arguments)})"


def _library_value(wire: Tagged) -> tuple[str, str]:
    """The module that a value needs, if any, and its expression."""
    match wire.kind:
        case "bytes":
            return "", repr(bytes.fromhex(wire.text))
        case "stream":
            return "io", f"io.BytesIO({bytes.fromhex(wire.text)!r})"
        case "file":
            return "", f'open({quoted(wire.text)}, encoding="utf-8")'
        case "duration":
            return "datetime", repr(timedelta(microseconds=int(wire.text)))
    return _MAKERS[wire.kind].partition(".")[0], f"{_MAKERS[wire.kind]}({quoted(wire.text)})"


def _package_in_imports(sources: Sequence[PythonSource]) -> tuple[str, ...]:
    """The package through which the student's files import each other, or nothing if they do so by bare names."""
    stems = {source.stem for source in sources}
    for source in sources:
        for node in source.imports:
            if isinstance(node, ast.ImportFrom) and node.level:
                return source.folders[-node.level :]
            origin = (node.module or "").split(".") if isinstance(node, ast.ImportFrom) else []
            for parts in ([*origin, *alias.name.split(".")] for alias in node.names):
                if parts[0] in source.folders and (parts[0] not in stems or stems.intersection(parts[1:])):
                    return (parts[0],)
                if parts[0] not in stems and not is_standard(parts[0]) and stems.intersection(parts):
                    return tuple(parts[: next(index for index, part in enumerate(parts) if part in stems)])
    return ()


def routes(wire: Value, route: str = "\0") -> Iterator[tuple[int, str]]:
    """The number of each object in a value, and the expression that reaches it. A NUL stands for the whole value."""
    match wire:
        case Ref(number):
            yield number, route
        case Items(shape, items):
            for index, item in enumerate(items):
                yield from routes(item, f"list({route})[{index}]" if shape == "set" else f"{route}[{index}]")
        case Pairs(pairs):
            for index, pair in enumerate(pairs):
                yield from routes(Items("tuple", pair), f"list({route}.items())[{index}]")


def quoted(text: str) -> str:
    written = str.__repr__(text)
    return written if '"' in text else f'"{written[1:-1]}"'
