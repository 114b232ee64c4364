"""A mistake costs the member that holds it and that member's callers, and nothing else."""

import random

import pytest

from evenhand.languages.base import Thrown
from evenhand.languages.java.analysis.declarations import walk
from evenhand.languages.java.analysis.splitter import split_declarations
from evenhand.languages.java.language import LANGUAGE
from languages.java.programs import ROOT, build, class_of, member_of, sources_in

pytestmark = pytest.mark.java

CARD = """\
import java.util.List;

public class Card implements Comparable<Card> {
    static final int ACE = 1;
    private int value;
    private StringBuilder log = new StringBuilder();

    public Card(int value) {
        this.value = value;
    }

    public int before() {
        return value;
    }

    public int target(int n) {
        if (n > 0) {
            n = Math.abs(n + "a".length());
        }
        return n;
    }

    int caller() {
        return target(1);
    }

    public int logged() {
        return log.length() + List.of().size();
    }

    @Override
    public String toString() {
        return "card";
    }

    @Override
    public int compareTo(Card other) {
        return 0;
    }

    public int last() {
        return ACE;
    }
}
"""
RESULTS = {"before": 5, "caller": 2, "logged": 0, "toString": "card", "last": 1}


def edited(*edits, text=CARD):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


def failures(load, program):
    """The methods that do not give their result, each with the line that it blames."""
    agent = load(program)
    card = agent.new("Card", 5)
    results = {name: agent.call(card, name) for name in RESULTS}
    causes = {problem.cause: problem.line for problem in program.problems}
    blamed = {name: member_of(program, f"Card.{name}").broken for name in RESULTS}
    return {
        name: causes[result.get("cause") or blamed[name].cause]
        for name, result in results.items()
        if result != RESULTS[name]
    }


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("return n;", "return n", 20, "';' expected"),
        ("length());", "length();", 18, "')'"),
        ('"a"', '"a', 18, "unclosed string literal"),
        ('"a"', "“a”", 18, "illegal character"),
        ("return n;", "return m;", 20, "cannot find symbol"),
        ("return n;", 'return "n";', 20, "incompatible types"),
        ("return n;", "", 21, "missing return statement"),
        ("if (n > 0) {", 'if (n > "0) {', 17, "unclosed string literal"),
        ("if (n > 0) {", "if equals(n)) {", 17, "'(' expected"),
        ("if (n > 0) {", "if (n > 0)", 20, ""),
        ("        }\n        return n;", "\n        return n;", 23, "';' expected"),
        ("return n;\n    }", "}return n;\n    }", 20, ""),
        ("target(int n) {", "target(int n)", 16, "expected"),
        ("target(int n) {", "target(int n); {", 16, "missing method body"),
        ("target(int n) {", "target(int n {", 16, "expected"),
        ("target(int n) {", "target(n) {", 16, "<identifier> expected"),
        ("target(int n) {", "target(Int n) {", 16, "cannot find symbol"),
        ("int target(", "target(", 16, "return type required"),
        ("public int target(", "@Override public int target(", 16, "does not override"),
    ],
)
def test_a_mistake_costs_its_method_and_the_callers(load, old, new, line, message):
    program = build(edited(old, new))
    (problem,) = program.problems
    assert message in problem.message
    assert problem.explanation
    assert (problem.file, problem.line) == ("Card.java", line)
    assert member_of(program, "Card.target").broken is problem
    assert member_of(program, "Card.last").line == 41
    assert failures(load, program) == {"caller": problem.line}


@pytest.mark.parametrize(
    ("old", "new", "lost", "flawed"),
    [
        ("new StringBuilder()", "new StringBulder()", {"logged": 6}, False),
        ("new StringBuilder()", "new StringBuilder(", {"logged": 6}, True),
        ("ACE = 1;", 'ACE = "1";', {"last": 4}, False),
        ("import java.util.List;", "// nothing", {"logged": 28}, False),
        ("java.util.List;", "java.utils.List;", {"logged": 1}, False),
        ("public String toString()", "String toString()", {"toString": 32}, False),
        ("public String toString()", "public toString()", {"toString": 32}, True),
        ("return ACE;\n    }", "return ACE;\n", {"last": 44}, False),
        ("    public int last() {", "    int last() { return 2; }\n    public int last() {", {"last": 42}, False),
        # These leave every method whole.
        ("java.util.List;", "java.util.List", {}, True),
        ("int value;", "int value", {}, True),
        ("Comparable<Card> {", "Comparable<Card>", {}, True),
        ("Comparable<Card> {", "Comparible<Card> {", {}, True),
        ("implements Comparable", "implments Comparable", {}, True),
        ("implements Comparable<Card>", "implements Comparable<Card>, Runnable", {}, True),
        ("public class", "private class", {}, True),
        ("public class", "pubic class", {}, True),
        ("ACE;\n    }\n}", "ACE;\n    }", {}, True),
        ("ACE;\n    }\n}", "ACE;\n    }\n}\n}", {}, True),
        ("ACE;\n    }\n}", "ACE;\n    }\n}\nstatic void play() { }", {}, True),
        ("int value;", 'int value;\n    System.out.println("hi");', {}, True),
        ("int value;", "int value; // C:\\users", {}, True),
        ("int value;", "int value;\n    abstract void play();", {}, True),
    ],
)
def test_a_mistake_outside_a_body_costs_only_its_users(load, old, new, lost, flawed):
    program = build(edited(old, new))
    assert len(program.problems) == 1
    assert failures(load, program) == lost
    assert (class_of(program, "Card").flawed is not None) == flawed


def test_a_constant_with_no_value_does_not_cost_the_constructor(load):
    program = build(edited("ACE = 1;", "ACE;"))
    (problem,) = program.problems  # whose line differs between JDKs
    assert failures(load, program) == {"last": problem.line}


def test_a_class_that_lost_its_package_is_broken_rather_than_missing():
    program = build("import java.util.List;\npackage m02;\nclass Card { }")
    assert class_of(program, "Card").broken is program.problems[0]


def test_a_wrong_override_does_not_break_the_subclasses(load):
    source = """
        abstract class Card implements Comparable<Card> { int compareTo(Card other) { return 0; } }
        class Uno extends Card { int one() { return 1; } }
    """
    program = build(source)
    assert [problem.line for problem in program.problems] == [1]
    agent = load(program)
    uno = agent.new("Uno")
    assert (agent.call(uno, "one"), agent.call(uno, "compareTo", uno)["cause"]) == (1, "Card.java:1")


def test_several_errors_are_each_found_and_lines_are_kept(load):
    edits = "return n;", "return n", 'return "card";', "", "log.length()", "log.size()", "return ACE;", "return 1 / 0;"
    program = build(edited(*edits))
    assert [problem.line for problem in program.problems] == [20, 28, 34]
    agent = load(program)
    card = agent.new("Card", 5)
    assert agent.call(card, "before") == 5
    assert agent.call(card, "last")["trace"] == [{"file": "Card.java", "line": 42, "function": "last"}]


def test_a_missing_import_is_one_problem_that_names_the_package():
    program = build("class Card {\n List<Card> a;\n int f(List<Card> b) { return 1; }\n int g() { return a.size(); } }")
    (problem,) = program.problems
    assert "java.util" in problem.explanation
    assert [member.broken for member in class_of(program, "Card").members if not member.implicit] == [problem] * 3


def test_catching_the_error_does_not_hide_it(load):
    source = """
        class Card { static int a() { return; }
            static int b() { try { return a(); } catch (Error e) { return 1; } } }
    """
    assert load(build(source)).call("Card", "b")["cause"] == "Card.java:1"


FAMILY = {
    "Card.java": 'public class Card {\n    Card(int value) { }\n    String play(Card top) { return "card"; }\n}',
    "Uno.java": """\
public class Uno extends Card {
    final int colour;
    Uno(int value) { super(value); colour = 1; }
    @Override
    String play(Card top) { return "uno"; }
}""",
    "Main.java": """\
public class Main {
    static String play() { Card card = new Uno(1); return card.play(card); }
    static String plain() { return new Card(1).play(null); }
}""",
}


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("super(value);", "", 3),
        ("super(value);", "super(value)", 3),
        ("colour = 1;", "", 3),
        ("Uno(int value)", "Uno(int value", 3),
        ("Uno(int value)", "uno(int value)", 3),
        ("Uno(int value) {", "Uno(int value)", 3),
        ("    final int colour;\n    Uno(int value) { super(value); colour = 1; }", "", 1),
        ("play(Card top)", "play(Crad top)", 5),
        ("extends Card", "extends Crad", 1),
        ("extends Card", "Card", 1),
        ("public class", "public", 1),
    ],
)
def test_nothing_inherited_answers_in_place_of_what_is_broken(load, old, new, line):
    program = build(FAMILY | {"Uno.java": edited(old, new, text=FAMILY["Uno.java"])}, ["Main", "Uno"])
    assert [problem.cause for problem in program.problems] == [f"Uno.java:{line}"]
    agent = load(program)
    assert agent.call("Main", "play")["cause"] == f"Uno.java:{line}"
    assert agent.call("Main", "plain") == "card"
    assert (class_of(program, "Uno").broken is not None) == ("extends" in old or "class" in old)


def test_an_override_is_not_blamed_for_its_parents_mistake(load):
    program = build(FAMILY | {"Card.java": edited("String play", "play", text=FAMILY["Card.java"])})
    assert [problem.cause for problem in program.problems] == ["Card.java:3"]
    agent = load(program)
    assert agent.call(agent.new("Uno", 1), "play", None) == "uno"


def test_a_lost_brace_does_not_swallow_the_next_class(load):
    source = """
        class Card {
            enum Suit { CLUBS, HEARTS }
            static int a() {
                return 1;
        }
        class Deck {
            static int b() { return Card.Suit.values().length; }
        }
    """
    program = build(source)
    assert [found.id for found in program.classes] == ["Card", "Card$Suit", "Deck"]
    agent = load(program)
    assert (agent.call("Card", "a")["kind"], agent.call("Deck", "b")) == ("broken", 2)


def test_an_enum_with_a_mistake_among_its_values_is_broken():
    overloads = "void take(Suit a) { } void take(int a) { } void call() { take(1); take(null); }"
    program = build(f"enum Suit {{ CLUBS HEARTS }}\nclass Card {{ Suit suit; int one() {{ return 1; }} {overloads} }}")
    (problem,) = program.problems
    assert class_of(program, "Suit").broken is member_of(program, "Card.suit").broken is problem
    assert member_of(program, "Card.one").broken is None


@pytest.mark.parametrize(
    "text", ["def card(:\n  pass\n" * 100, "class Card { /* int a; }", "}{" * 50, "class Card {" * 200]
)
def test_any_text_builds_to_a_problem(text):
    assert build(text).problems


def test_a_token_lost_from_a_body_breaks_no_other_method():
    sources = sources_in(ROOT / "reference/gofish/java")
    text = sources["Deck.java"]
    methods = [decl for decl in walk(split_declarations(text, "Deck", parses=True)) if decl.kind == "method"]
    sites = [
        (method, token) for method in methods for token in method.tokens[len(method.header) :] if token.text in "{}();"
    ]
    for method, token in random.Random(0).sample(sites, 20):
        program = build(sources | {"Deck.java": text[: token.start] + text[token.end :]})
        assert [member.name for found in program.classes for member in found.members if member.broken] == [method.name]
        assert len(program.problems) == 1


SUITS = {
    "Suit.java": "package cards;\nenum Suit { CLUBS, HEARTS }",
    "Card.java": """\
package cards;
import java.util.List;
class Card {
    Suit suit;
    List<Card> all;
    int rank() { switch (suit) { case CLUBS: return all.size(); default: return 0; } }
}""",
    "Uno.java": "package cards;\nclass Uno extends Card { int twice() { return 2 * rank(); } }",
}


@pytest.mark.parametrize(
    ("path", "old", "new", "line"),
    [
        ("Suit.java", "CLUBS,", "CLUBS", 2),
        ("Suit.java", "enum", "Enum", 2),
        ("Suit.java", "package cards", "package", 1),
        ("Card.java", "import ", "", 2),
        ("Card.java", "util.List", "util.list", 2),
        ("Card.java", "> all;", ">;", 5),
        ("Card.java", "int rank()", "int ra nk()", 6),
    ],
)
def test_what_rescue_removes_causes_no_further_problem(path, old, new, line):
    program = build(SUITS | {path: edited(old, new, text=SUITS[path])})
    assert [problem.cause for problem in program.problems] == [f"{path}:{line}"]


def test_each_file_waits_on_its_own_imports():
    card = "import java.utils.List;\nclass Card { List<Card> all; }"
    program = build({"Card.java": card, "Deck.java": "class Deck {\n\n List<Card> all = new ArrayList<>(); }"})
    assert [member_of(program, f"{name}.all").broken.cause for name in ("Card", "Deck")] == [
        "Card.java:1",
        "Deck.java:3",
    ]
    assert "java.util.List" in program.problems[1].explanation
    assert "java.util.ArrayList" in program.problems[1].explanation


def test_a_subclass_is_not_blamed_for_lacking_what_its_parent_lost():
    card = "abstract class Card implements Runnable {\n public void () { }\n}\nclass Uno extends Card { }"
    assert [problem.line for problem in build(card).problems] == [2]


def test_a_subclass_of_a_sealed_class_keeps_its_members_without_its_modifier(load):
    program = build("sealed class Card permits Uno { }\nclass Uno extends Card { static int one() { return 1; } }")
    assert [problem.line for problem in program.problems] == [2]
    assert load(program).call("Uno", "one") == 1


@pytest.mark.parametrize("interfaces", ["Absent, Comparable<Card>", "Comparable<Card>, Absent<Card, Card>, Cloneable"])
def test_an_unknown_interface_does_not_take_the_others_with_it(load, interfaces):
    source = f"""class Card implements {interfaces} {{
        public int compareTo(Card other) {{ return 0; }}
        static int count() {{ return new java.util.TreeSet<>(java.util.List.of(new Card(), new Card())).size(); }} }}"""
    program = build(source)
    assert [problem.line for problem in program.problems] == [1]
    assert load(program).call("Card", "count") == 1


def test_a_cast_that_fails_for_a_lost_interface_points_at_the_header():
    thrown = Thrown(["ClassCastException"], "class Card cannot be cast to class java.lang.Comparable", "sort(all);")
    assert "in Card at line 1" in LANGUAGE.diagnose(thrown, build("class Card implements Comparible<Card> { }")).hint


def test_a_sealed_type_is_not_blamed_for_its_subclasses_header():
    source = "sealed interface Card permits Uno, Joker { }\nrecord Uno(Absent a) implements Card { }"
    assert [problem.line for problem in build(source + " record Joker() implements Card { }").problems] == [2]
