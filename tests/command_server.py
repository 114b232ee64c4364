"""Imports Evenhand once, and forks for each command that a test runs. Starting Python anew takes most of a command.

Each line of input describes a command, and each line of output is its exit status.
"""

import gc
import json
import os
import pkgutil
import sys
import tempfile
import time
from importlib import import_module

import evenhand
from evenhand.cli import main
from evenhand.intake import File

NOT_FOR_IMPORT = ("evenhand.__main__", "evenhand.languages.python.agent", "evenhand.sandbox.windows")


def preload():
    for module in pkgutil.walk_packages(evenhand.__path__, "evenhand."):
        if not module.name.startswith(NOT_FOR_IMPORT):
            import_module(module.name)
    assert File("a.py", b"a").text  # which loads the decoder's tables
    gc.freeze()


def next_command():
    """Returns only in a fork."""
    for line in sys.stdin:
        if (pid := os.fork()) == 0:
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    os._exit(0)


def become(arguments, cwd, environment, streams):
    for descriptor, path in enumerate(streams):
        opened = os.open(path, os.O_RDWR | os.O_APPEND)
        os.dup2(opened, descriptor)
        os.close(opened)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    time.tzset()
    sys.argv[1:] = arguments


if __name__ == "__main__":
    preload()
    become(**next_command())
    main()
