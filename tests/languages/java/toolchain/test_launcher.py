"""Building our own Java programs into the cache."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from evenhand.languages.java.toolchain import launcher
from evenhand.languages.java.toolchain.jdk import find_jdk
from evenhand.sandbox import runtime_cache
from languages.java.programs import ONE, ROOT, build

pytestmark = pytest.mark.java


def test_workers_can_fill_an_empty_cache_at_once(tmp_path):
    build(ONE)
    jar = launcher._built(find_jdk(), runtime_cache()) / "evenhand.jar"
    script = f"""if True:
        import shutil
        from evenhand.languages.java.toolchain import launcher
        from languages.java.programs import *
        launcher._compile = lambda jdk, scratch: Path(shutil.copy2({str(jar)!r}, scratch))  # javac is slow
        print(Agent().load(build(ONE)).call("Card", "one"))"""
    cache = tmp_path / "a cache"
    unused, recent, own = cache / f"java-11-{'a' * 16}", cache / f"java-11-{'b' * 16}", cache / "java-projects"
    for folder in unused, recent, own:
        folder.mkdir(parents=True)
    for folder in unused, own:
        os.utime(folder, (0, 0))
    environment = os.environ | {"EVENHAND_CACHE": str(cache), "PYTHONPATH": str(ROOT / "tests"), "LANG": "C"}
    with ThreadPoolExecutor() as pool:
        printed = pool.map(lambda _: subprocess.check_output([sys.executable, "-c", script], env=environment), range(2))
    assert [output.strip() for output in printed] == [b"1", b"1"]
    assert sorted(path.name for path in cache.glob("*/*")) == ["Agent.jsa", "Compiler.jsa", "evenhand.jar", "ready"]
    assert (unused.exists(), recent.exists(), own.exists()) == (False, True, True)


def test_our_own_sources_have_no_warnings(tmp_path):
    options = "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d", tmp_path
    assert subprocess.run([find_jdk().tool("javac"), *options, *launcher.SOURCES]).returncode == 0
