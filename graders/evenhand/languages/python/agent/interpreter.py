"""Puts back what student code may have changed outside its own modules."""

from __future__ import annotations

import builtins
import gc
import sys
from os import chdir, getcwd
from threading import stack_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_THREAD_STACK = 2 << 20  # stacks count as memory, and the usual 8 MB would end the threads before their own limit


def _exit(code: Any = None) -> None:
    """The built-in `exit` and `quit`, which a bare interpreter lacks."""
    raise SystemExit(code)


class Interpreter:
    """The state of the interpreter that student code can change, kept so that it can be restored."""

    def __init__(self) -> None:
        self._recursion_limit = sys.getrecursionlimit()
        self._folder = getcwd()  # noqa: PTH109 (pathlib is slow to import)
        self._path = [self._folder, *sys.path]  # scripts look for their data files in `sys.path[0]`
        self._originals: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
        self._keys: dict[int, list[str]] = {}  # of each namespace, by its id, when it was last put back
        self._builtins = vars(builtins) | {"exit": _exit, "quit": _exit}

    def provide(self, **names: object) -> None:
        """Add to the built-in names, from the next `restore` on."""
        self._builtins |= names

    def remember(self, name: str) -> None:
        """Note how a standard module looks before student code first gets hold of it."""
        if name not in self._originals and name != "builtins" and name in sys.modules:
            names = vars(sys.modules[name])
            self._originals[name] = names, {key: value for key, value in names.items() if key[0] != "_"}

    def forget_logs(self) -> None:
        """`logging` holds on to its files, and is set up only once."""
        for name in [name for name in sys.modules if name.partition(".")[0] == "logging"]:
            del sys.modules[name]
            self._originals.pop(name, None)

    def restore(self) -> None:
        for names, original in ((vars(builtins), self._builtins), *self._originals.values()):
            names.update(original)
            if list(names) != self._keys.get(id(names)):
                for added in names.keys() - original.keys():
                    # A module's private names are its own affair, and a package gains its parts as they are imported.
                    if added[0] != "_" and type(names[added]) is not type(sys):
                        del names[added]
                self._keys[id(names)] = list(names)
        sys.setrecursionlimit(self._recursion_limit)
        sys.settrace(None)
        sys.path[:] = self._path
        sys.argv = [""]
        chdir(self._folder)
        gc.enable()
        stack_size(_THREAD_STACK)
        if "random" in sys.modules:
            sys.modules["random"].seed()
