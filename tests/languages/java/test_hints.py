"""The hints about beginners' slips."""

import pytest

from languages.java.programs import build

pytestmark = pytest.mark.java

CASES = [
    ('boolean f() { return name == "a"; }', "very same object"),
    ("String get() { return name; } boolean f(Card c) { return c.get() != get(); }", "very same object"),
    ("boolean f(Card c) { return all.contains(c); }", "contains relies on equals(Object)"),
    ("int f() { return all.indexOf(new Card()); }", "indexOf relies on equals(Object)"),
    ("boolean equals(Card other) { return all.contains(other); }", "not an override"),
    ("Card(int n) { count = n; }", "count is static"),
    ("Card(String name) { name = name; }", "same variable"),
    ("void f() { this.name = name; }", "same variable"),
    ("void f(int n) { count =+ n; }", "=+ is not one operator"),
    ("boolean f(int name) { return name == 1 || this.name == null; }", None),
    ("boolean f(Card c) { return all.contains(c); } public boolean equals(Object o) { return true; }", None),
    ("void remove(Card c) { } void f(Card c) { remove(c); all.remove(0); }", None),
    ("Card(String name) { this.name = name; count++; count = count + 1; }", None),
    ("void f() { count =-1; count = +1; }", None),
    ("void f() { if (count > 0); count++; }", "semicolon after `if (...)`"),
    ("void f() { for (Card c : all); { count++; } }", "semicolon after `for (...)`"),
    ("void f() { while (--count > 0); count++; }", None),
]


@pytest.fixture(scope="module")
def hints():
    """Those for each case's code, which is the second line of a class of its own."""
    header = "class Card { String name; java.util.List<Card> all; static int count;"
    sources = {
        f"Card{index}.java": f"{header}\n{code} }}".replace("Card", f"Card{index}")
        for index, (code, _) in enumerate(CASES)
    }
    program = build(sources)
    assert program.problems == []
    pairs = zip(CASES, program.classes, strict=True)
    return {code: [hint for member in found.members for hint in member.suspicions] for (code, _), found in pairs}


@pytest.mark.parametrize(("code", "idea"), CASES)
def test_a_slip_is_named_and_sound_code_is_left_alone(hints, code, idea):
    assert [(idea in hint.message, hint.line) for hint in hints[code]] == ([(True, 2)] if idea else [])
