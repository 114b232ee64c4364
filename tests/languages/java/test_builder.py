"""Choosing what is compiled, and whose mistake an error is."""

import pytest

from evenhand.languages.java.language import LANGUAGE
from languages.java.programs import ONE, ROOT, build, class_of, sources_in

pytestmark = pytest.mark.java

DICE = {"lib/Dice.java": "package lib; public class Dice { public static int roll() { return 4; } }"}


def test_nothing_builds_and_loads(load):
    assert load(LANGUAGE.build([], [], {})).call("Card", "one")["kind"] == "missing"


def test_the_files_name_and_folder_are_free(load):
    program = build({"src/card (1).java.txt": f"package m02; {ONE}"})
    assert [note.message[:57] for note in program.notes] == [
        "Card is public, so javac needs it to be in a file named C"
    ]
    assert load(program).call("m02.Card", "one") == 1
    assert build({"Card-1.java": ONE}).notes == []


def test_files_that_are_not_needed_do_no_harm():
    others = {"Scratch.java": "class Scratch { Card {", "module-info.java": "module cards { requires absent; }"}
    program = build({"Card.java": ONE, **others}, ["Card"])
    assert ([source.path for source in program.files], program.problems) == (["Card.java"], [])


def test_supplied_sources_silently_replace_copies(load):
    card = "import lib.*; class Card { static int roll() { return Dice.roll(); } }"
    program = build({"Card.java": card, "x/Dice.java": "package lib; public class Dice { Absent a; }"}, ["Card"], DICE)
    assert ([found.name for found in program.classes], program.problems, program.notes) == (["Card"], [], [])
    assert load(program).call("Card", "roll") == 4


def test_of_two_copies_of_a_class_the_one_in_its_own_file_is_graded(load):
    both = "class Card { } class All { static int one() { return Card.one(); } }"
    program = build({"All.java": both, "Card.java": ONE}, ["All", "Card"])
    assert (class_of(program, "Card").file, program.problems, len(program.notes)) == ("Card.java", [], 1)
    assert load(program).call("All", "one") == 1


@pytest.mark.parametrize("assignment", ["module02", "sleuth", "gofish"])
def test_a_reference_is_faultless(assignment):
    program = build(sources_in(ROOT / "reference" / assignment / "java"))
    style = LANGUAGE.review(program, [])
    assert program.problems == program.notes == []
    assert not any(style.breaches.values())
    assert {credit for credit, _ in style.documented} == {1}
    assert not any(member.suspicions for found in program.classes for member in found.members)


def test_a_constructor_with_a_return_type_gets_a_note():
    [note] = build("class Card { void Card(int n) { } }").notes
    assert "no constructor" in note.message
