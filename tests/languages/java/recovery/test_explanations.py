"""The compiler's errors, in plain words."""

import pytest

from languages.java.programs import build

pytestmark = pytest.mark.java


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return 1", "semicolon is missing"),
        ("retrun a + 1;", "misspelt word"),
        ("  System.out println();\n  f(1); return 1;", "middle of this line"),
        ("system.out.println(); return 1;", "does not know system"),
        ("Object o = this; Card c = o; return 1;", "the cast `(Card)`"),
        ("String s = 'a' + 'b'; return 1;", 'begin with `"" +`'),
        ("String s = a; return 1;", "of another type"),
        ("if (a = 1) return 1; return 0;", "A single ="),
        ("if (a > 0 && f(a) = 1) return 1; return 0;", "A single ="),
        ("if (a == 1) a = true; return 0;", "of another type"),
        ("class Uno { Uno() { super(1); } } return 1;", "`extends` missing"),
        ("java.util.Collections.sort(new java.util.ArrayList<Card>()); return 1;", "implements Comparable"),
    ],
)
def test_an_explanation_fits_the_line(body, said):
    (problem,) = build(f"class Card {{ int f(int a) {{\n{body}\n}} }}").problems
    assert said in problem.explanation


def test_an_ambiguous_type_is_one_problem():
    (problem,) = build("import java.awt.*; import java.util.*;\nclass Card { List a;\n List b; }").problems
    assert "java.awt.List" in problem.explanation and "java.util.List" in problem.explanation
