"""Choosing what is compiled, and whose mistake an error is."""

from dataclasses import replace

import pytest

from evenhand.errors import GraderError, RubricError
from evenhand.languages.java.language import LANGUAGE
from evenhand.languages.java.toolchain import compiler
from evenhand.languages.java.toolchain.jdk import find_jdk
from languages.java.programs import ROOT, build, class_of, sources_in

ONE = "public class Card { static int one() { return 1; } }"
DICE = {"lib/Dice.java": "package lib; public class Dice { public static int roll() { return 4; } }"}


@pytest.mark.java
def test_nothing_builds_and_loads(load):
    assert load(LANGUAGE.build([], [], {})).call("Card", "one")["kind"] == "missing"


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
