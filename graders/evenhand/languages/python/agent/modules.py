"""Finds and runs the student's modules, by whatever route they are imported."""

from __future__ import annotations

import builtins
import importlib
import marshal
import sys
from binascii import a2b_base64

from .failures import home
from .libraries import install

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType
    from typing import Any

    from .console import Console
    from .failures import Failures
    from .interpreter import Interpreter
else:
    ModuleType = type(sys)

_standard_import = builtins.__import__
_standard_import_module = importlib.import_module

# Libraries that only inform a type checker. They are not installed here, so the agent stands in for them.
STAND_INS = ("typing_extensions", "overrides", "mypy_extensions")
_MARKERS = ("override", "overrides", "final", "deprecated", "disjoint_base", "trait", "mypyc_attr")


class Source:
    """One file, as the build sent it."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.path: str = record["path"]
        self.stem: str = record["stem"]
        self.name: str = record["name"]  # its `__name__`, which no other module has
        self.folders: list[str] = record["folders"]
        self.shadows: bool = record["shadows"]  # it wins over a standard module of its name
        self._forms: dict[str, str] = record["forms"]
        self._code: dict[str, CodeType] = {}

    def run(self, form: str, module: ModuleType) -> None:
        if form in self._forms:
            if form not in self._code:
                self._code[form] = marshal.loads(a2b_base64(self._forms[form]))
            exec(self._code[form], vars(module))


class Modules:
    """Imports the student's modules, and forgets them for a fresh start."""

    def __init__(
        self, records: list[dict[str, Any]], console: Console, failures: Failures, interpreter: Interpreter
    ) -> None:
        self.sources = {record["path"]: Source(record) for record in records}
        self._by_stem: dict[str, list[Source]] = {}
        for source in self.sources.values():
            self._by_stem.setdefault(source.stem.lower(), []).append(source)
        self._folders = {folder.lower() for source in self.sources.values() for folder in source.folders}
        self._libraries: frozenset[str] = frozenset()
        self._home = home()
        self._console = console
        self._failures = failures
        self._interpreter = interpreter
        self._loaded: dict[Source, ModuleType] = {}
        self._packages: dict[str, ModuleType] = {}
        self._unfinished: list[Source] | None = None
        self.by_name: dict[str, tuple[Source, ModuleType]] = {}

    def provide(self, libraries: dict[str, Any] | None) -> None:
        """Let the student's modules import the installed packages that the build names."""
        if libraries:
            self._libraries = frozenset(libraries["modules"])
            self._console.mute(True)
            install(libraries)

    def forget(self) -> None:
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()
        for name in self.by_name.keys() - {"__main__"}:
            sys.modules.pop(name, None)
        for table in (self._loaded, self._packages, self.by_name):
            table.clear()

    def load(self, source: Source) -> ModuleType:
        if source not in self._loaded and source.stem != "__init__":
            for front in self._by_stem.get("__init__", ()):  # as in Python, a package starts before its modules
                if front.stem == "__init__" and front.folders == source.folders:
                    self.load(front)
        if source in self._loaded:
            return self._loaded[source]
        module = self._loaded[source] = self._create(source, source.name)
        if source.stem == "__init__":
            self._as_package(module, source)
        if self._unfinished is not None:
            self._unfinished.append(source)
            source.run("imported", module)
            return module
        self._unfinished = [source]
        reached = self._failures.reached
        self._console.mute(True)
        try:
            source.run("imported", module)
            for unfinished in self._unfinished:  # imports that go round in a circle come last
                unfinished.run("late", self._loaded[unfinished])
        finally:
            self._console.mute(False)
            self._failures.reached = reached
            self._unfinished = None
        return module

    def run_script(self, source: Source, arguments: Sequence[str]) -> None:
        sys.argv = [source.path, *arguments]
        source.run("script", self._create(source, "__main__"))

    def import_(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        """Stands for `__import__`."""
        file = str(globals.get("__file__", "")) if type(globals) is dict else ""
        importer = self.sources.get(file.removeprefix(self._home))
        parts = name.split(".") if name else []
        if importer is None:
            return _standard_import(name, globals, locals, fromlist, level)
        if not level and self._is_standard(parts, importer):
            module = _standard_import(name, globals, locals, fromlist, level)
            if name == "typing":
                vars(module).setdefault("override", _marker)  # new in Python 3.12
            self._interpreter.remember(name)
            if name == "importlib":  # whose own function knows nothing of the student's files
                vars(module)["import_module"] = self._import_module
            return module
        if not level and name in STAND_INS and not self._find(parts, importer):
            return _stand_in(name)
        holders = self._holders(parts or importer.folders[-level:][:1] or [""], importer, fromlist, bare=not parts)
        if not holders:
            raise ModuleNotFoundError(f"No module named '{'.' * level}{name}'", name=name)
        if not fromlist:
            return holders[0] if len(parts) == 1 else self._package(parts[0], importer)
        if "*" in fromlist:
            return holders[0]
        wanted = ModuleType(name)
        for attribute in fromlist:
            setattr(wanted, attribute, _take(attribute, holders, name or "."))
        return wanted

    def _import_module(self, name: str, package: str | None = None) -> Any:
        """Stands for `importlib.import_module`."""
        caller = sys._getframe(1).f_globals
        if str(caller.get("__file__")).removeprefix(self._home) not in self.sources:
            return _standard_import_module(name, package)
        bare = name.lstrip(".")
        return self.import_(bare, caller, None, ("*",), len(name) - len(bare))

    def _create(self, source: Source, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        vars(module)["__builtins__"] = vars(builtins)  # or it would get the agent's own copy
        module.__file__ = self._home + source.path
        module.__package__ = "".join(source.folders[-1:])
        self.by_name[name] = source, module
        return module

    def _is_standard(self, parts: list[str], importer: Source) -> bool:
        if parts[0] not in sys.stdlib_module_names and parts[0] not in self._libraries:
            return False
        source = self._find(parts, importer)
        if source is None or source is importer:
            return True
        return not (source.shadows if len(parts) == 1 else parts[0].lower() in self._folders)

    def _holders(self, parts: list[str], importer: Source, fromlist: Any, bare: bool) -> list[ModuleType]:
        """The module and the package that a dotted name may mean."""
        source = None if bare else self._find(parts, importer)
        is_package = bare or parts[-1].lower() in self._folders
        if source and not (is_package and source is importer):
            return [self.load(source), *([self._package(parts[-1], importer)] if is_package and fromlist else [])]
        # Where an LMS has dropped the folders, a package is known only by what is taken from it.
        flat = not importer.folders and fromlist
        if is_package or (flat and all(self._in_flat_package(wanted, importer) for wanted in fromlist)):
            return [self._package(parts[-1], importer)]
        return []

    def _in_flat_package(self, name: str, importer: Source) -> bool:
        if self._find([name], importer) not in (None, importer):
            return True
        front = self._find(["__init__"], importer)
        return front is not None and (name == "*" or name in vars(self.load(front)))

    def _find(self, parts: list[str], importer: Source) -> Source | None:
        def fit(source: Source) -> tuple[bool, ...]:
            beside = source.folders == importer.folders
            return source is not importer, source.folders[-1:] == parts[-2:-1] != [], source.stem == parts[-1], beside

        matches = self._by_stem.get(parts[-1].lower(), [])
        return matches[0] if len(matches) == 1 else max(matches, key=fit, default=None)

    def _package(self, name: str, importer: Source) -> ModuleType:
        folder = [name.lower()] if name.lower() in self._folders else []
        for source in self.sources.values():
            if source.stem == "__init__" and [part.lower() for part in source.folders[-1:]] == folder:
                return self.load(source)
        if name not in self._packages:
            self._packages[name] = self._as_package(ModuleType(name), importer)
        return self._packages[name]

    def _as_package(self, package: ModuleType, importer: Source) -> ModuleType:
        def member(name: str) -> object:
            if not name.startswith("__") and (source := self._find([package.__name__, name], importer)):
                module = self.load(source)
                return module if source.stem == name else vars(module).get(name, module)
            if name.lower() in self._folders:
                return self._package(name, importer)
            raise AttributeError(f"module '{package.__name__}' has no attribute '{name}'", name=name, obj=package)

        vars(package).update(__getattr__=member, __path__=[])
        return package


def _marker(target: object = None, *_: object, **__: object) -> object:
    """A decorator that changes nothing, with or without arguments."""
    return target if callable(target) or hasattr(target, "__get__") else _marker


def _stand_in(name: str) -> ModuleType:
    import typing  # slow to import, and seldom needed

    def member(wanted: str) -> object:
        if wanted.startswith("__"):
            raise AttributeError(wanted)
        if wanted in _MARKERS:
            return _marker
        return getattr(typing, wanted) if hasattr(typing, wanted) else type(wanted, (), {"__class_getitem__": _first})

    module = ModuleType(name)
    vars(module).update(__getattr__=member, __all__=[*vars(typing)["__all__"], *_MARKERS])
    return module


def _first(kind: type, _: object) -> type:
    return kind


def _take(name: str, holders: list[ModuleType], origin: str) -> object:
    for holder in holders:
        try:
            return getattr(holder, name)
        except AttributeError:
            continue
    raise ImportError(f"cannot import name '{name}' from '{origin}'", name=name)
