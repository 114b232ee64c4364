"""Finding a JDK, keeping the compiler alive, and choosing what is compiled."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from evenhand.errors import GraderError, RubricError
from evenhand.languages.java import LANGUAGE
from evenhand.languages.java.toolchain import compiler, launcher
from evenhand.languages.java.toolchain.jdk import find_jdk
from languages.java.programs import ROOT, build, class_of, file, sources_in

ONE = "public class Card { static int one() { return 1; } }"
DICE = {"lib/Dice.java": "package lib; public class Dice { public static int roll() { return 4; } }"}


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
    assert subprocess.run([find_jdk().tool("javac"), *options, *launcher.SOURCES.glob("*.java")]).returncode == 0


@pytest.mark.java
def test_nothing_builds_and_loads(load):
    assert load(LANGUAGE.build([], [], {})).call("Card", "one")["kind"] == "missing"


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
@pytest.mark.parametrize(
    "body",
    ["int a = " + "(" * 20_000 + "1" + ")" * 20_000 + ";", "void f() {" + "try { f(); } finally {" * 40 + "}" * 41],
    ids=["deep", "slow"],
)
def test_a_source_that_stops_the_compiler_costs_only_its_file(load, monkeypatch, body):
    monkeypatch.setattr(compiler, "_BUDGET", replace(compiler._BUDGET, cpu=3))
    program = build({"Card.java": ONE, "Hard.java": f"class Hard {{ {body} }}"})
    assert "gave up" in class_of(program, "Hard").broken.message
    assert load(program).call("Card", "one") == 1


@pytest.mark.java
def test_the_files_name_and_folder_are_free(load):
    program = build({"src/card (1).java.txt": f"package m02; {ONE}"})
    assert [each.message[:57] for each in program.notes] == [
        "Card is public, so javac needs it to be in a file named C"
    ]
    assert load(program).call("m02.Card", "one") == 1
    assert build({"Card-1.java": ONE}).notes == []


@pytest.mark.java
def test_files_that_are_not_needed_do_no_harm():
    others = {"Scratch.java": "class Scratch { Card {", "module-info.java": "module cards { requires absent; }"}
    program = build({"Card.java": ONE, **others}, ["Card"])
    assert ([each.path for each in program.files], program.problems) == (["Card.java"], [])


@pytest.mark.java
def test_supplied_sources_silently_replace_copies(load):
    card = "import lib.*; class Card { static int roll() { return Dice.roll(); } }"
    program = build({"Card.java": card, "x/Dice.java": "package lib; public class Dice { Absent a; }"}, ["Card"], DICE)
    assert ([each.name for each in program.classes], program.problems, program.notes) == (["Card"], [], [])
    assert load(program).call("Card", "roll") == 4


@pytest.mark.java
def test_a_mistake_in_supplied_sources_is_the_rubrics():
    with pytest.raises(RubricError, match=r"Dice\.java, line 1: ';' expected"):
        build(ONE, supplied={"Dice.java": "class Dice { int a }"})


@pytest.mark.java
def test_of_two_copies_of_a_class_the_one_in_its_own_file_is_graded(load):
    both = "class Card { } class All { static int one() { return Card.one(); } }"
    program = build({"All.java": both, "Card.java": ONE}, ["All", "Card"])
    assert (class_of(program, "Card").file, program.problems, len(program.notes)) == ("Card.java", [], 1)
    assert load(program).call("All", "one") == 1


@pytest.mark.java
@pytest.mark.parametrize(
    ("source", "release"),
    [
        ("class Card { int f(Object o) { return switch (o) { case String s -> 1; default -> 2; }; } }", 21),
        ("record Card(int a) { boolean f(Object o) { return o instanceof Card(int b); } }", 21),
        ("class Card { Object f(java.util.List<Card> all) { return all.getLast(); } }", 21),
        ("class Card extends java.util.ArrayList<Card> { Object f() { return getFirst(); } }", 21),
        ("class Card { void f() { for (int _ : new int[0]) { } } }", 22),
        ("class Card { void f() { IO.println(1); } }", 25),
        ("import module java.base;\nclass Card { List<Card> all; }", 25),
        ("void main() { System.out.println(1); }", 25),
    ],
)
def test_code_for_a_newer_java_is_never_the_students_fault(source, release):
    if find_jdk().release < release:
        with pytest.raises(GraderError, match=f"needs Java {release}"):
            build(source)
    else:
        program = build(source)
        assert (program.problems, [each.id for each in program.classes]) == ([], ["Card"])


@pytest.mark.java
def test_a_students_own_missing_method_is_not_taken_for_a_newer_java():
    assert build("class Card { Object f(Card deck) { return deck.getFirst(); } }").problems


@pytest.mark.java
@pytest.mark.parametrize("assignment", ["module02", "sleuth", "gofish"])
def test_a_reference_is_faultless(assignment):
    program = build(sources_in(ROOT / "reference" / assignment / "java"))
    style = LANGUAGE.review(program, [])
    assert program.problems == program.notes == []
    assert not any(style.breaches.values())
    assert {credit for credit, _ in style.documented} == {1}
    assert not any(member.suspicions for each in program.classes for member in each.members)
