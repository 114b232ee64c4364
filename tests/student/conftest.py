import os
import sys
from types import SimpleNamespace

import pytest

from evenhand.cli import main
from student.courses import write_course


@pytest.fixture
def run(monkeypatch, capsys):
    """The command, in this process so that the Java compiler stays warm. Student code runs in real agents."""
    for name in [name for name in os.environ if name.startswith("GITHUB_") or name == "FORCE_COLOR"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("COLUMNS", "100")

    def run(*arguments, cwd):
        monkeypatch.chdir(cwd)
        monkeypatch.setattr(sys, "argv", ["evenhand", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        said = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=said.out, err=said.err)

    return run


@pytest.fixture
def course(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """For tests that unpack bundles, and need no Java."""
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
