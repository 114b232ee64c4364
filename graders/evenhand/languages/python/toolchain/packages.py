"""Finds the installed packages that a rubric names, and those that they depend on, without importing any."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import evenhand
from evenhand.errors import GraderError, RubricError

_OURS = Path(evenhand.__file__).resolve().parent


@dataclass
class Packages:
    """What an agent needs in order to import some packages, and no others."""

    # By import name, the file that starts each. A namespace, which several packages may share, has "".
    modules: dict[str, str] = field(default_factory=dict)
    readable: list[Path] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)  # by the name that pip knows
    records: list[str] = field(default_factory=list)  # the .dist-info folders, where a package looks up its version


def find_packages(names: tuple[str, ...], private: tuple[Path, ...] = ()) -> Packages:
    """Raises GraderError if one is not installed, or if it would open any of the `private` folders to reading."""
    found = _find(names)
    for path in map(Path.resolve, found.readable):
        if any(path.is_relative_to(folder) or folder.is_relative_to(path) for folder in (_OURS, *private)):
            raise RubricError(
                f"`libraries` would let a submission read {path}, which holds checks. Take that name out."
            )
    return found


def is_installed(name: str) -> bool:
    """Whether some distribution here has a module of this name."""
    return name in _by_module()


@cache
def _find(names: tuple[str, ...]) -> Packages:
    found = Packages()
    waiting: list[metadata.Distribution] = []
    for name in names:
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names:
            continue
        makers = _makers(name)
        if not _add_regular(found, top) and not makers:
            raise GraderError(
                f"The rubric names the Python package `{name}`, which is not installed here. Install it beside "
                f"Evenhand, with `{sys.executable} -m pip install`. `libraries` takes import names: yaml, not PyYAML."
            )
        waiting += makers
    for distribution in waiting:  # which grows as we go
        if distribution.name not in found.versions and distribution.name.lower() != "evenhand":
            found.versions[distribution.name] = distribution.version
            _add_distribution(found, distribution)
            waiting += _dependencies(distribution)
    return found


def _makers(name: str) -> list[metadata.Distribution]:
    """The distributions that install a module. Most have its name, which saves reading the records of all."""
    with suppress(metadata.PackageNotFoundError):
        if _installs(namesake := metadata.distribution(name), name):
            return [namesake]
    candidates = map(metadata.distribution, _by_module().get(name.partition(".")[0], ()))
    return [distribution for distribution in candidates if _installs(distribution, name) or not distribution.files]


@cache
def _by_module() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _installs(distribution: metadata.Distribution, name: str) -> bool:
    return any(".".join(file.parts).startswith(f"{name}.") for file in distribution.files or ())


def _dependencies(distribution: metadata.Distribution) -> Iterator[metadata.Distribution]:
    from packaging.requirements import Requirement  # slow to import, and most rubrics name no package

    for text in distribution.requires or ():
        with suppress(metadata.PackageNotFoundError, ValueError):  # importing the package will show if it matters
            wanted = Requirement(text)
            if wanted.marker is None or wanted.marker.evaluate({"extra": ""}):
                yield metadata.distribution(wanted.name)


def _add_regular(found: Packages, name: str) -> bool:
    """Add a module or a package wherever this interpreter finds it. Returns whether it is there, and no namespace."""
    spec = find_spec(name) if name.isidentifier() and name not in sys.stdlib_module_names else None
    if spec is None or not spec.has_location or spec.origin is None:
        return False
    found.modules[name] = spec.origin
    found.readable.append(Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin))
    return True


def _add_distribution(found: Packages, distribution: metadata.Distribution) -> None:
    home = Path(str(distribution.locate_file("")))
    files = [file for file in distribution.files or () if file.parts[0] not in ("..", "__pycache__")]
    packages = {file.parts[:-1] for file in files if file.name == "__init__.py"}
    # Its outermost packages are readable whole. Any other folder may be shared, so there each file is named.
    roots = {
        next((file.parts[:end] for end in range(1, len(file.parts)) if file.parts[:end] in packages), file.parts)
        for file in files
    }
    for parts in sorted(roots):
        path = home.joinpath(*parts)
        found.readable.append(path)
        names = [*parts[:-1], parts[-1].partition(".")[0]]
        if parts[0].endswith(".dist-info") and path.name == "METADATA":
            found.records.append(str(path.parent))
        elif all(map(str.isidentifier, names)) and (parts in packages or path.suffix in (".py", ".so", ".pyd")):
            found.modules[".".join(names)] = str(path / "__init__.py" if parts in packages else path)
            for end in range(1, len(names)):
                found.modules.setdefault(".".join(names[:end]), "")
    if not files:  # a system's own packages often keep no record
        for name in (distribution.read_text("top_level.txt") or "").split():
            _add_regular(found, name)
