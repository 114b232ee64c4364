"""The hints about beginners' slips."""

import pytest

from languages.java.programs import build

pytestmark = pytest.mark.java


@pytest.mark.parametrize(
    ("code", "idea"),
    [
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
    ],
)
def test_a_slip_is_named_and_sound_code_is_left_alone(code, idea):
    program = build(f"class Card {{ String name; java.util.List<Card> all; static int count;\n{code} }}")
    hints = [hint for member in program.classes[0].members for hint in member.suspicions]
    assert program.problems == []
    assert [(idea in each.message, each.line) for each in hints] == ([(True, 2)] if idea else [])
