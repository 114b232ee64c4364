"""Starts the agent in a bare interpreter."""

import marshal
import site
import sys
import sysconfig
import zlib
from base64 import b64encode
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path

import evenhand
from evenhand.sandbox import Folder, Process, library_path

# Each imports only those before it.
_PARTS = ("attempts", "console", "failures", "interpreter", "modules", "values", "server")

# The agent comes compiled, in the environment: it may not read Evenhand, and compiling would double its start-up.
_BOOTSTRAP = f"""\
import binascii, marshal, os, sys, zlib
os.environ.pop("LD_LIBRARY_PATH", None)  # the loader has read it by now
for name in {_PARTS}:
    part = sys.modules["_agent." + name] = type(sys)("_agent." + name)
    part.__package__ = "_agent"
    part.__builtins__ = dict(vars(__builtins__))  # its own, which student code does not change
    exec(marshal.loads(zlib.decompress(binascii.a2b_base64(os.environ.pop("AGENT_" + name.upper())))), vars(part))
part.serve()
"""


def launch(memory: int, folder: Folder | Path | None) -> Process:
    interpreter = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    readable, unreadable = _libraries()
    return Process(
        [str(interpreter), "-S", "-s", "-P", "-B", "-X", "utf8", "-c", _BOOTSTRAP],
        readable=readable,
        unreadable=unreadable,
        memory=memory,
        environment=_environment() | library_path(),
        folder=folder,
    )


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
