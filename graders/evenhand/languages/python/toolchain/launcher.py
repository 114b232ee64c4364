"""Starts the agent in a bare interpreter, which on Linux is forked from a server."""

import marshal
import site
import sys
import sysconfig
import zlib
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path

import evenhand
from evenhand.sandbox import Folder, Process, library_path, start_fork_server

_MEMORY_FOR_PACKAGES = 192 << 20
# Numerical libraries would start a thread, with its buffers, for each of the machine's cores.
_FOR_PACKAGES = {f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL", "NUMEXPR")} | {
    "MPLBACKEND": "agg"  # Matplotlib's way to draw without a screen
}

# Each imports only those before it.
_PARTS = (
    "attempts",
    "console",
    "failures",
    "interpreter",
    "libraries",
    "modules",
    "callbacks",
    "operators",
    "tagged",
    "introspection",
    "values",
    "fields",
    "operations",
    "server",
)

# A fork server imports these once for all its agents. `dataclasses` is left out: it would slow a single grading.
_USUAL_MODULES = "abc, collections.abc, copy, enum, functools, itertools, math, random, string, typing"

# The agent comes compiled, in the environment: it may not read Evenhand, and compiling would double its start-up.
_BOOTSTRAP = f"""\
import binascii, marshal, os, sys, zlib
os.environ.pop("LD_LIBRARY_PATH", None)  # the loader has read it by now
for name in {_PARTS}:
    part = sys.modules["_agent." + name] = type(sys)("_agent." + name)
    part.__package__ = "_agent"
    part.__builtins__ = dict(vars(__builtins__))  # its own, which student code does not change
    exec(marshal.loads(zlib.decompress(binascii.a2b_base64(os.environ.pop("AGENT_" + name.upper())))), vars(part))
if sys.argv[1:]:  # the fork server's file, whose run ends only in a confined fork
    import {_USUAL_MODULES}
    from importlib.machinery import SourceFileLoader
    exec(SourceFileLoader("__main__", sys.argv.pop()).get_code("__main__"), {{"__name__": "__main__"}})
part.serve()
"""


def warm_up() -> None:
    """Start the fork server, without waiting for it."""
    start_fork_server(_command(), _environment() | library_path())
    _libraries()


def launch(memory: int, folder: Folder | Path | None, packages: Sequence[Path] = ()) -> Process:
    """Start an agent. It may read the paths in `packages` too, and has more memory for them."""
    readable, unreadable = _libraries()
    return Process(
        _command(),
        readable=[*readable, *packages],
        unreadable=unreadable,
        memory=memory + _MEMORY_FOR_PACKAGES if packages else memory,
        environment=_FOR_PACKAGES if packages else {},
        server_environment=_environment() | library_path(),
        folder=folder,
    )


def _command() -> list[str]:
    interpreter = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    return [str(interpreter), "-S", "-s", "-P", "-B", "-X", "utf8", "-c", _BOOTSTRAP]


@cache
def _libraries() -> tuple[list[Path], list[Path]]:
    """The standard library, and the installed packages, which may lie inside it."""
    base = sysconfig.get_paths(vars={"base": sys.base_prefix, "platbase": sys.base_exec_prefix})
    standard = {Path(base["stdlib"]), Path(base["platstdlib"])}
    installed = {
        *map(Path, site.getsitepackages([sys.base_prefix, sys.prefix])),
        *(folder / "site-packages" for folder in standard),
        Path(evenhand.__file__).parent,
    }
    return sorted(standard), sorted(installed)


@cache
def _environment() -> dict[str, str]:
    environment = {"PYTHONHASHSEED": "0"}
    for name in _PARTS:
        code = SourceFileLoader(name, str(Path(__file__).parent.with_name("agent") / f"{name}.py")).get_code(name)
        environment[f"AGENT_{name.upper()}"] = b64encode(zlib.compress(marshal.dumps(code), 1)).decode()
    return environment
