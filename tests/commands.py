"""Running the real command, and making submissions for it."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from subprocess import PIPE
from tempfile import NamedTemporaryFile

import pytest

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = [pytest.param("java", marks=pytest.mark.java), "python"]
READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_")  # Python reads these variables before a fork could set them
_FIRST_ENVIRONMENT = dict(os.environ)
_TURN = threading.Lock()


def evenhand(*arguments, cwd, env=None):
    """Run the command in a process of its own: a fork of command_server.py, where that comes to the same.

    `env` is laid over this process's environment, less what would make the command believe that it is in Actions.
    """
    arguments = list(map(str, arguments))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")} | (env or {})
    if sys.platform == "linux" and not any(name.startswith(READ_AT_START) for name in env or ()):
        with _TURN:
            return _in_fork(arguments, cwd, environment)
    command = [sys.executable, "-m", "evenhand", *arguments]
    return subprocess.run(
        command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False
    )


def _in_fork(arguments, cwd, environment):
    with NamedTemporaryFile("r", encoding="utf-8") as stdout, NamedTemporaryFile("r", encoding="utf-8") as stderr:
        streams = os.devnull, stdout.name, stderr.name
        command = {"arguments": arguments, "cwd": str(Path(cwd).absolute()), "environment": environment}
        print(json.dumps(command | {"streams": streams}), file=_server().stdin, flush=True)
        return subprocess.CompletedProcess(arguments, int(_server().stdout.readline()), stdout.read(), stderr.read())


@cache
def _server():
    command = [sys.executable, "-P", Path(__file__).with_name("command_server.py")]
    server = subprocess.Popen(command, cwd="/", env=_FIRST_ENVIRONMENT, stdin=PIPE, stdout=PIPE, text=True)
    atexit.register(server.communicate)
    return server


def copy_reference(assignment, language, folder, edits=()):
    """A reference solution in `folder`. Each edit is a file's name, text that is in it once, and what replaces that."""
    shutil.copytree(ROOT / "reference" / assignment / language, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name, old, new in edits:
        [path] = folder.rglob(name)
        text = path.read_text("utf-8")
        assert text.count(old) == 1, f"{old!r} is in {name} {text.count(old)} times"
        path.write_text(text.replace(old, new), "utf-8")
    return folder


def lost(result):
    """The ids of the criteria that are short of full marks."""
    return {each.id for each in result.criteria if each.score != each.max_score}


def write(folder, files):
    """Fill `folder` from a mapping of paths to text or bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
