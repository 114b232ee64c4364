"""Finding a JDK, building the agent, and keeping the compiler alive."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from evenhand.errors import GraderError
from evenhand.languages.java.language import LANGUAGE
from evenhand.languages.java.toolchain import compiler, early, launcher
from evenhand.languages.java.toolchain.jdk import find_jdk
from languages.java.programs import ROOT, build, file

ONE = "public class Card { static int one() { return 1; } }"


def fake_jdk(home, version, *tools):
    (home / "bin").mkdir(parents=True)
    (home / "release").write_text(f'IMPLEMENTOR="x"\nJAVA_VERSION="{version}"\n')
    for name in tools:
        (home / "bin" / f"{name}{'.exe' * (os.name == 'nt')}").touch(0o755)
    return home


@pytest.fixture
def no_java(monkeypatch, tmp_path):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "path" / "bin"))


@pytest.mark.parametrize(
    ("version", "tools", "cause"),
    [("21", (), "none was found"), ("21.0.2", ("java",), "only a runtime"), ("1.8.0_392", ("java", "javac"), "Java 8")],
)
def test_an_unfit_java_is_the_machines_fault(no_java, tmp_path, version, tools, cause):
    fake_jdk(tmp_path / "path", version, *tools)
    assert LANGUAGE.survey(file(ONE)).declares == ("Card",)
    with pytest.raises(GraderError, match=f"{cause}.*apt install.*brew.*winget"):
        LANGUAGE.launch(256 << 20, None)


@pytest.mark.parametrize(("version", "chosen"), [("21", "home"), ("11.0.2", "path")])
def test_java_home_comes_first_if_it_will_do(no_java, monkeypatch, tmp_path, version, chosen):
    fake_jdk(tmp_path / "path", "17.0.1", "java", "javac")
    monkeypatch.setenv("JAVA_HOME", str(fake_jdk(tmp_path / "home", version, "java", "javac")))
    assert find_jdk().home == (tmp_path / chosen).resolve()


@pytest.mark.java
@pytest.mark.linux
def test_a_stand_in_launcher_is_seen_through(monkeypatch, tmp_path):
    real = find_jdk()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "java").write_text(f'#!/bin/sh\nexec "{real.tool("java")}" "$@"\n')
    (tmp_path / "bin" / "java").chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    assert find_jdk() == real


@pytest.mark.java
def test_workers_can_fill_an_empty_cache_at_once(tmp_path):
    script = f"from languages.java.programs import *; print(Agent().load(build({ONE!r})).call('Card', 'one'))"
    cache = tmp_path / "a cache"
    unused, recent, own = cache / f"java-11-{'a' * 16}", cache / f"java-11-{'b' * 16}", cache / "java-projects"
    for folder in unused, recent, own:
        folder.mkdir(parents=True)
    for folder in unused, own:
        os.utime(folder, (0, 0))
    environment = os.environ | {"EVENHAND_CACHE": str(cache), "PYTHONPATH": str(ROOT / "tests"), "LANG": "C"}
    with ThreadPoolExecutor() as pool:
        printed = pool.map(lambda _: subprocess.check_output([sys.executable, "-c", script], env=environment), range(2))
    assert [each.strip() for each in printed] == [b"1", b"1"]
    assert sorted(each.name for each in cache.glob("*/*")) == ["Agent.jsa", "Compiler.jsa", "evenhand.jar", "ready"]
    assert (unused.exists(), recent.exists(), own.exists()) == (False, True, True)


@pytest.mark.java
def test_our_own_sources_have_no_warnings(tmp_path):
    options = "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d", tmp_path
    assert subprocess.run([find_jdk().tool("javac"), *options, *launcher.SOURCES]).returncode == 0


@pytest.mark.java
def test_a_dead_compiler_is_replaced():
    compiler.COMPILER.start().close()
    assert list(build(ONE).code["classes"]) == ["Card"]


@pytest.mark.java
@pytest.mark.linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_starts_its_own_compiler():
    ours = compiler.COMPILER.start()
    if (child := os.fork()) == 0:
        try:
            os._exit(0 if build(ONE).code["classes"] and compiler.COMPILER.start() is not ours else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert build(ONE).code["classes"] and compiler.COMPILER.start() is ours


@pytest.mark.java
def test_what_was_compiled_ahead_answers_only_the_same_request(monkeypatch):
    early.start([file("class Deck { }", "Deck.java")], None)
    assert list(build(ONE).code["classes"]) == ["Card"]
    early.start([file(ONE)], None)
    process, sent = compiler.COMPILER.start(), []
    exchange = process.exchange
    monkeypatch.setattr(process, "exchange", lambda request, budget: sent.append(request) or exchange(request, budget))
    assert list(build(ONE).code["classes"]) == ["Card"]
    assert sent == [None]
