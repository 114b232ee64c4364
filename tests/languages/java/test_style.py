"""Doc comments, names, indentation and imports."""

from fractions import Fraction

import pytest

from evenhand.languages.java.language import LANGUAGE
from languages.java.programs import build

pytestmark = pytest.mark.java


def review(source, allowed=()):
    return LANGUAGE.review(build(source), allowed)


def lines(findings):
    return [finding.line for finding in findings]


def test_doc_comments_earn_credit_in_proportion():
    source = """
        /** A card. */
        public class Card implements Comparable<Card> {
            public static final int ACE = 1;
            public enum Suit { CLUBS }
            /** Makes one. @param value its value */
            public Card(int value) { }
            /** Adds. @param a one */
            public int add(int a) { return a; }
            // Plays.
            public void play() { }
            /** {@return the value} */
            public int getValue() { return 1; }
            public int compareTo(Card other) { return 0; }
            public String toString() { return ""; }
            private void help() { }
            /** Runs. */
            public static void main(String[] args) { }
        }
        /** Another. */
        class Uno extends Card { Uno() { super(1); } public void play() { } }
    """
    documented = review(source).documented
    assert [credit for credit, _ in documented] == [1, 1, Fraction(3, 4), 0, 1, 1, 1]
    assert [finding.message for _, finding in documented if finding] == [
        "Card.add has a doc comment that lacks @return.",
        "Card.play has no doc comment. One begins with /**.",
    ]


def test_names_follow_the_custom_unless_the_rubric_gave_them():
    source = """
        class card {
            static final int MAX_SIZE = 1, seed = 2;
            enum Colour { Red, BLUE, green }
            int top_card;
            void Play(int Value) {
                for (int each_one : new int[0]) { top_card++; }
            }
            void get_size() { }
        }
    """
    found = review(source, ["get_size"]).breaches["naming"]
    assert [finding.message.split()[0] for finding in found] == [
        "card",
        "green",
        "top_card",
        "Play",
        "Value",
        "each_one",
    ]


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("class A\n{\n  void f()\n  {\n    if (true)\n    {\n      f();\n    } else {\n      f();\n    }\n  }\n}", []),
        ("class A {\n\tint a;\n    int b;\n\tvoid f(int x,\n\t\t\tint y) {\n\t\ta = x\n\t\t\t+ y;\n\t}\n}", []),
        ("enum A {\n  B;\n  int f() {\n    switch (1) {\n    case 1:\n      f();\n    }\n    return 1;\n  }\n}", []),
        ("class A {\n    int a;\n      int b;\n    int c;\n}", [3]),
        ("class A {\n    void f() {\n    f();\n    f();\n    }\n}", [3]),
    ],
)
def test_indentation_only_has_to_be_consistent(source, wrong):
    assert lines(review(source).breaches["indentation"]) == wrong


def test_an_import_is_used_by_code_broken_or_not_or_by_a_link():
    source = """
        import java.util.List;
        import java.util.Map;
        import java.util.Set;
        import java.io.*;
        /** See {@link Set}. No Map here. */
        class Card { void f() { List.of() } }
    """
    assert lines(review(source).breaches["imports"]) == [2]


def test_a_broken_method_keeps_its_doc_comment():
    source = "/** A. */ public class Card {\n /** B. */\n public void f() { f( }\n @Override\n public int g() { g( } }"
    assert [credit for credit, _ in review(source).documented] == [1, 1]
