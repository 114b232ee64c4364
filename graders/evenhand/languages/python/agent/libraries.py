"""Imports the installed packages that the rubric names. The folder in which they lie cannot be listed."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any


class Libraries:
    """A finder for `sys.meta_path`, which knows each package's place."""

    def __init__(self, modules: dict[str, str], records: list[str]) -> None:
        self._modules = modules
        self._records = records

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        from importlib import machinery, util  # slow to import, and seldom needed

        if file := self._modules[name]:
            return util.spec_from_file_location(name, file)
        return machinery.ModuleSpec(name, None, is_package=True)

    def find_distributions(self, context: Any = None) -> list[Any]:
        """For `importlib.metadata`."""
        found = map(sys.modules["importlib.metadata"].Distribution.at, self._records)
        wanted = getattr(context, "name", None)
        return [record for record in found if wanted is None or _plain(record.name) == _plain(wanted)]


def _plain(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


def install(libraries: dict[str, Any]) -> None:
    """Make the packages importable, and import those that will be needed, before any call is timed."""
    sys.meta_path.append(Libraries(libraries["modules"], libraries["records"]))
    for name in libraries["required"]:
        __import__(name)
    for name in libraries["likely"]:
        try:
            __import__(name)
        except Exception:  # the student's own import will say so
            continue
