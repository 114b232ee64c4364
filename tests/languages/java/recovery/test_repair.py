"""A slip is mended where there is one way to do so, and never where there are two."""

import pytest

from evenhand.languages.java.analysis.tokens import tokenize
from evenhand.languages.java.language import LANGUAGE
from languages.java.programs import build

pytestmark = pytest.mark.java

CARD = """\
package cards;
import java.util.ArrayList;
import java.util.List;
public class Card {
    enum Suit { CLUBS, HEARTS }
    static final String[] NAMES = {"a", "b"};
    private List<Card> all = new ArrayList<>();
    private int value;
    Card(int value, Suit suit) {
        this.value = Math.abs(value);
    }
    String name(Suit suit) {
        switch (suit) {
            case CLUBS: return NAMES[0];
            default: return "";
        }
    }
}
"""


def repaired(source, declared=(), supplied=None):
    program = build(source, declared, supplied)
    assert program.problems
    return LANGUAGE.repair(program, declared, supplied or {})


def words(text):
    return [token.text for token in tokenize(text)]


@pytest.mark.parametrize(
    ("old", "new", "line", "instruction"),
    [
        ("abs(value);", "abs(value)", 10, "Add a `;` at the end of this line."),
        ("abs(value);", "abs(value):", 10, "Change the `:` after `abs(value)` to a `;`."),
        ("abs(value);", "abs(value;", 10, "Add a `)` after `Math.abs(value`."),
        ("abs(value);", "abs(value));", 10, "Remove the `)` after `abs(value)`."),
        ("CLUBS, HEARTS", "CLUBS HEARTS", 5, "Add a `,` after `CLUBS`."),
        ('"a", "b"', '"a" "b"', 6, 'Add a `,` after `"a"`.'),
        ("CLUBS:", "CLUBS", 14, "Add a `:` after `case CLUBS`."),
        ("NAMES[0]", "NAMES[0", 14, "Add a `]` after `return NAMES[0`."),
        ("name(Suit suit) {", "name(Suit suit)", 12, "Add a `{` at the end of this line."),
        ("abs(value);\n    }", "abs(value);\n", 10, "Add a `}` at the end of this line."),
        ("import java.util.List;", "", 2, "Add `import java.util.List;` above the class."),
    ],
)
def test_one_slip_is_undone(old, new, line, instruction):
    repair = repaired(CARD.replace(old, new))
    assert [(edit.file, edit.line, edit.message) for edit in repair.edits] == [("Card.java", line, instruction)]
    assert words(repair.files[0].text) == words(CARD)
    assert repair.files[0].text.count("\n") == CARD.count("\n")


def test_three_slips_are_mended_but_not_four():
    card = CARD.replace("int value;", "int value").replace("import java.util.List;", "")
    deck = "package cards;\nclass Deck {\n int a = 1\n int b = 2;\n}"
    repair = repaired({"Card.java": card, "Deck.java": deck})
    assert [(edit.file, edit.line) for edit in repair.edits] == [("Card.java", 2), ("Card.java", 8), ("Deck.java", 3)]
    assert not LANGUAGE.build(repair.files, (), {}).problems
    assert repaired({"Card.java": card, "Deck.java": deck.replace("2;", "2")}) is None


@pytest.mark.parametrize(
    "member",
    [
        "int f(int a) { return 2 * (a + 1; }",
        "void f(int a) {\n if (a > 0) {\n a++;\n a--;\n }",
        'String f(String a) { return String.format("%s" a); }',  # a comma, or a plus
        "Date day;",  # java.util's or java.sql's
        "int f() { return missing }",
        "Stack<Card> pile;",  # which is the student's to write
    ],
)
def test_nothing_is_guessed(member):
    assert repaired(f"class Card {{\n{member}\n}}", ["Card", "Stack"]) is None
