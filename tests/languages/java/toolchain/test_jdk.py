"""Finding a JDK."""

import os

import pytest

from evenhand.errors import GraderError
from evenhand.languages.java.language import LANGUAGE
from evenhand.languages.java.toolchain.jdk import find_jdk
from languages.java.programs import ONE, file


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
