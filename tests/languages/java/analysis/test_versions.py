"""Code for a newer JDK."""

import pytest

from evenhand.errors import GraderError
from evenhand.languages.java.toolchain.jdk import find_jdk
from languages.java.programs import build

pytestmark = pytest.mark.java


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
        assert (program.problems, [found.id for found in program.classes]) == ([], ["Card"])


def test_a_students_own_missing_method_is_not_taken_for_a_newer_java():
    assert build("class Card { Object f(Card deck) { return deck.getFirst(); } }").problems
