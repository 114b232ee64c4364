"""Writes calls of the student's code as a short program that they can run."""

import ast
import builtins
import re
import shlex
from collections.abc import Iterator, Sequence

from evenhand.languages.base import Step
from evenhand.languages.outline import Program
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.python.analysis.syntax import is_dunder, is_standard
from evenhand.languages.python.expressions import constant, operation
from evenhand.languages.python.reader import read
from evenhand.languages.python.signatures import snake_case
from evenhand.languages.shared.codegen import walkthrough
from evenhand.proxy.protocol import (
    Callback,
    Equals,
    Get,
    Hexadecimal,
    Invoke,
    Items,
    Iterate,
    Main,
    New,
    NonFinite,
    Operate,
    Pairs,
    ReadFile,
    Ref,
    Set,
    Static,
    Tagged,
    ToText,
    Value,
    WriteFile,
    callbacks,
    refs,
)

_FUNCTIONS = {"__len__": "len", "__str__": "str", "__repr__": "repr"}
_MOST_TYPED_LINES = 30


def write(program: Program, steps: Sequence[Step]) -> str:
    writer = _Writer(program)
    # What leads up to a run is done by hand, and so is a look at the files that it leaves.
    end = max((index + 1 for index, step in enumerate(steps) if isinstance(step.request, Main)), default=0)
    if end and all(isinstance(step.request, ReadFile) for step in steps[end:]):
        end = len(steps)
    by_hand = [f"# {line}".rstrip() for step in steps[:end] for line in writer.instructions(step)]
    if not (steps := steps[end:]):
        return "\n".join(by_hand)
    lines = []
    for index, step in enumerate(steps):
        used_later = {ref.number for later in steps[index + 1 :] for ref in refs(later.request)}
        lines += writer.lines(step, used_later)
    unwritten = [function for function in callbacks(*(step.request for step in steps)) if not function.source]
    if unwritten:
        return "\n".join(f"# {line}" for line in walkthrough(lines, unwritten))
    return "\n".join([*by_hand, *writer.heading(), "", *lines]).lstrip()


class _Writer:
    """Writes the steps as Python, and collects the imports that they need."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._sources = {file.path: read(file) for file in program.files}
        self._package = _package_in_imports(list(self._sources.values()))
        self._libraries: set[str] = set()
        self._imported: dict[tuple[str, str], str] = {}  # by module and name, what it is called here
        self._objects: dict[int, str] = {}
        self._loans: dict[Tagged, str] = {}
        self._taken = {*vars(builtins), "io", "sys", "ahead", "datetime", "decimal", "fractions", "pathlib"}
        self._place = ""

    def heading(self) -> Iterator[str]:
        if self._place:
            yield f"# Save this beside {self._place}."
        yield from (f"import {name}" for name in sorted(self._libraries))
        for module in sorted({module for module, _ in self._imported}):
            names = sorted((name, local) for (home, name), local in self._imported.items() if home == module)
            if all(map(str.isidentifier, module.split("."))):
                yield f"from {module} import {', '.join(a if a == b else f'{a} as {b}' for a, b in names)}"
            else:
                yield from (f"{local} = importlib.import_module({_text(module)}).{name}" for name, local in names)

    def instructions(self, step: Step) -> Iterator[str]:
        """How to make a file, run a program or look at a file, by hand."""
        match step.request:
            case WriteFile(name=name, text=None):
                yield f"Delete the file {name}."
            case WriteFile(name=name, text=str(text)):
                yield f"Make a file {name} that holds{':' if text else ' nothing.'}"
                yield from (f"    {line}" for line in text.splitlines()[:_MOST_TYPED_LINES])
                if rest := text.splitlines()[_MOST_TYPED_LINES:]:
                    yield f"The check's file goes on to line {_MOST_TYPED_LINES + len(rest):,}."
            case ReadFile(name=name):
                yield f"Look at the file {name}."
            case Main():
                yield from self._running(step)
        if step.remark:
            yield " ".join(step.remark.split())

    def _running(self, step: Step) -> Iterator[str]:
        module = self._module(step.request.class_id)
        command = ["-m", module] if "." in module else [f"{module}.py"]
        words = shlex.join(["python", *command, *map(str, step.request.args)])
        yield f"Open a terminal in the folder that holds {self._place or command[-1]}, and run:"
        yield from (f"    {line}" for line in words.splitlines())
        if typed := step.request.input.splitlines():
            yield "Then type these lines, with Enter after each:" if typed[1:] else "Then type this, and press Enter:"
            yield from (f"    {line or '(an empty line)'}" for line in typed[:_MOST_TYPED_LINES])
            if rest := typed[_MOST_TYPED_LINES:]:
                yield f"The check goes on to line {_MOST_TYPED_LINES + len(rest):,}."

    def lines(self, step: Step, used_later: set[int]) -> list[str]:
        request, lines = step.request, []
        if request.input:
            self._libraries |= {"io", "sys"}
            lines.append(f"sys.stdin = io.StringIO({_text(request.input)})")
        for loan in request.args:
            if isinstance(loan, Tagged) and loan.loan and loan not in self._loans:
                lines.append(f"{(name := self._new_name('source'))} = {self._value(loan)}")
                self._loans[loan] = name
        if isinstance(request, Operate) and request.operator == "hasNext":
            self._libraries.add("itertools")
            lines.append("{0}, ahead = itertools.tee({0})".format(self._value(request.on)))
        arguments = [self._value(argument) for argument in request.args]
        keywords = request.keywords or ()
        for index, keyword in enumerate(keywords, len(arguments) - len(keywords)):
            arguments[index] = f"{keyword}={arguments[index]}"
        if isinstance(request, Invoke) and request.report is not None:
            code = self._new_name("values")
            lines.append(f"{code} = {arguments[request.report]}")
            arguments[request.report] = code
            lines.append(self._code(step, arguments))
        else:
            code = self._code(step, arguments)
        if step.caught:
            return [*lines, "try:", f"    {code}", "except Exception:", "    pass  # as it should"]
        fresh = [(ref, route) for ref, route in _routes(step.value) if ref in used_later and ref not in self._objects]
        if fresh:
            kind = step.value.class_name if isinstance(step.value, Ref) else "items"
            name = self._new_name(snake_case(re.sub(r"\W", "_", kind.rpartition(".")[2])))
            self._objects |= {ref: route.replace("\0", name) for ref, route in fresh}
            code = f"{name} = {code}"
        elif step.shown:
            code = f"print({self._value(step.request.on) if isinstance(step.request, ToText) else code})"
        code += f"  # {' '.join(step.remark.split())}" if step.remark else ""
        return [*lines, *([f"for _ in range({step.times}):", f"    {code}"] if step.times > 1 else [code])]

    def _code(self, step: Step, arguments: list[str]) -> str:
        request = step.request
        on = self._value(request.on) if request.on else ""
        match request:
            case New():
                return f"{self._static(request.class_id)}({', '.join(arguments)})"
            case Equals():
                return f"{on} == {arguments[0]}"
            case ToText():
                return f"str({on})"
            case Iterate():
                return f"list({on})"
            case Operate():
                return operation(request.operator, [*arguments, on] if request.reflected else [on, *arguments])
            case WriteFile(text=None):
                return f"{self._value(Tagged('path', request.name))}.unlink()"
            case WriteFile(text=str(text)):
                return f'{self._value(Tagged("path", request.name))}.write_text({_text(text)}, "utf-8")'
            case ReadFile():
                return f'{self._value(Tagged("path", request.name))}.read_text("utf-8")'
        assert isinstance(request, Invoke | Get | Set)
        name = self._mangled(request.member, step)
        if on and isinstance(request, Invoke) and request.class_id:
            on, arguments = "", [on, *arguments]
        elif on and name in _FUNCTIONS:
            return f"{_FUNCTIONS[name]}({on})"
        member = f"{on}.{name}" if on else self._static(request.class_id, name)
        if isinstance(request, Invoke):
            return f"{member}({', '.join(arguments)})"
        return f"{member} = {arguments[0]}" if isinstance(request, Set) else member

    def _value(self, wire: Value) -> str:
        match wire:
            case Ref(number):
                return self._objects.get(number, "...")
            case Static(owner, name):
                return self._static(owner, name)
            case NonFinite(text):
                return f"float({_text(text)})"
            case Hexadecimal(digits):
                return hex(int(digits, 16))
            case Callback():
                return wire.source or f"function{wire.loan}"
            case Tagged() if wire in self._loans:
                return self._loans[wire]
            case Tagged():
                module, expression = constant(wire, _text)
                self._libraries.update(filter(None, [module]))
                return expression
            case Items("array", items):
                self._libraries.add("numpy")
                return f"numpy.array({self._value(Items('list', items))})"
            case Items("slice", items):
                return f"slice({', '.join(map(self._value, items))})"
            case Items("tuple", [item]):
                return f"({self._value(item)},)"
            case Items("tuple", items):
                return f"({', '.join(map(self._value, items))})"
            case Items("set", items):
                return f"{{{', '.join(map(self._key, items))}}}" if items else "set()"
            case Items(_, items):
                return f"[{', '.join(map(self._value, items))}]"
            case Pairs(pairs):
                return f"{{{', '.join(f'{self._key(key)}: {self._value(value)}' for key, value in pairs)}}}"
        return _text(wire) if isinstance(wire, str) else repr(wire)

    def _key(self, wire: Value) -> str:
        is_set = isinstance(wire, Items) and wire.shape == "set"
        return f"frozenset({self._value(wire)})" if is_set else self._value(wire)

    def _static(self, identity: str, member: str = "") -> str:
        """A class, or a member of a class or a module, with the import that it needs."""
        first, *rest = filter(None, [*identity.partition("//")[2].split("."), member])
        key = self._module(identity), first
        if key not in self._imported:
            self._imported[key] = self._new_name(first)
            if not all(map(str.isidentifier, key[0].split("."))):
                self._libraries.add("importlib")
        return ".".join([self._imported[key], *rest])

    def _module(self, identity: str) -> str:
        """The name under which the student's own files would import it."""
        path = identity.partition("//")[0]
        source = self._sources.get(path)
        if source is None:  # supplied by the rubric
            return path.removesuffix(".py").replace("/", ".")
        package = self._package or (source.folders[-1:] if source.stem == "__init__" else ())
        if package and source.folders:  # else the upload lost them, and the student's own copy has not
            package = source.folders[source.folders.index(package[0]) :] if package[0] in source.folders else ()
        self._place = self._place or (f"the folder {package[0]}" if package else f"{source.stem}.py")
        return ".".join([*package, source.stem]).removesuffix(".__init__")

    def _mangled(self, name: str, step: Step) -> str:
        """Outside its class, `__value` goes by `_Card__value`."""
        if name.startswith("__") and not is_dunder(name):
            for owner in (*self._program.classes, *self._program.supplied):
                if step.member in owner.members and owner.kind != "module":
                    return f"_{owner.name.lstrip('_')}{name}"
        return name

    def _new_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}{number}"
        self._taken.add(name)
        return name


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


def _routes(wire: Value, route: str = "\0") -> Iterator[tuple[int, str]]:
    """The number of each object in a value, and the expression that reaches it. A NUL stands for the whole value."""
    match wire:
        case Ref(number):
            yield number, route
        case Items(shape, items):
            for index, item in enumerate(items):
                yield from _routes(item, f"list({route})[{index}]" if shape == "set" else f"{route}[{index}]")
        case Pairs(pairs):
            for index, pair in enumerate(pairs):
                yield from _routes(Items("tuple", pair), f"list({route}.items())[{index}]")


def _text(text: str) -> str:
    written = str.__repr__(text)
    return written if '"' in text else f'"{written[1:-1]}"'
