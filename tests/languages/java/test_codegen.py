"""A reproduction compiles and runs when pasted into a main, and prints what the check saw."""

import pytest

from evenhand.languages.base import Step
from evenhand.languages.java.language import LANGUAGE
from evenhand.proxy.client.replies import read_value
from evenhand.proxy.protocol import Equals, Get, Invoke, Iterate, Main, New, Ref, Set, ToText, request_json
from languages.java.programs import build, member_of

pytestmark = pytest.mark.java

SOURCE = """
package m02;
import java.util.*;
public class Card {
    public static final int ACE = 1;
    enum Suit { CLUBS }
    static class Uno extends Card { Uno() { super(2, 'u'); } int own() { return 7; } }
    class Inner { public String toString() { return "inner"; } }
    int value;
    Card(int value, char sign) { this.value = value; }
    void add(int n) { value += n; }
    Card uno() { return new Uno(); }
    List<Card> list() { return List.of(this, new Uno()); }
    int[] array() { return new int[] {value}; }
    String pick(String a) { return "String"; }
    String pick(Card a) { return "Card"; }
    int risky() throws java.io.IOException { return 3; }
    public boolean equals(Card other) { return true; }
    static String all(long a, float b, Double c, byte d, String e, Suit f, List<Character> g, int[][] h,
            Set<Long> i, Map<String, Double> j, int... k) {
        return "" + a + b + c + d + e + f + g + Arrays.deepToString(h) + i + j + k.length;
    }
    public static void main(String[] args) { System.out.println(new Scanner(System.in).next() + args[0]); }
}
class Hand extends ArrayList<Card> { }
class Uno2 { String colour; Uno2(String colour) { this.colour = colour; } boolean red() { return colour == "red"; } }
"""


@pytest.fixture(scope="module")
def program():
    return build(SOURCE)


class Script:
    """Takes steps in an agent, as a check does."""

    def __init__(self, program, agent):
        self.program, self.agent, self.steps = program, agent, []

    def do(self, kind, path=None, *args, shown=False, times=1, remark=None, on=None, of="", **details):
        member = member_of(self.program, path) if path else None
        if kind in (New, Invoke):
            details["types"] = tuple(parameter.type.name for parameter in member.parameters)
        if kind in (Invoke, Get, Set):
            details["member"] = member.name
        request = kind(
            on=on, class_id=of, args=tuple(arg if isinstance(arg, Ref) else read_value(arg) for arg in args), **details
        )
        value = read_value(self.agent.value(**request_json(request)))
        self.steps.append(Step(request, value, member, times, shown, remark))
        return value

    def card(self):
        return self.do(New, "Card.new", {"static": "m02.Card", "name": "ACE"}, "'", of="m02.Card")

    @property
    def text(self):
        return LANGUAGE.write(self.program, self.steps)

    def printed(self):
        pasted = f"package m02; class Pasted {{ public static void main(String[] args) {{\n{self.text}\n}} }}"
        program = build({"Card.java": SOURCE, "Pasted.java": pasted})
        assert program.problems == [], self.text
        self.agent.load(program).value("main", of="m02.Pasted", args=[])
        return self.agent.printed.splitlines()

    def printed_inside(self, name, sources):
        assert self.text.startswith(f"// Paste this into a main method inside {name},")
        main = f"public static void main(String[] args) {{\n{self.text}\n}}"
        program = build(sources | {f"{name}.java": sources[f"{name}.java"].replace("/* main */", main)})
        assert program.problems == [], self.text
        self.agent.load(program).value("main", of=name, args=[])
        return self.agent.printed.splitlines()


@pytest.fixture
def script(load, program):
    return Script(program, load(program))


def test_it_reads_like_a_students_code(script):
    card = script.card()
    script.do(Invoke, "Card.add", 2, on=card, times=3)
    script.do(Get, "Card.value", on=card, shown=True, remark="expected 8, got 7")
    assert script.text.splitlines() == [
        "// Paste this into the main method of a new class in package m02, beside Card.java.",
        "Card card = new Card(Card.ACE, '\\'');",
        "for (int i = 0; i < 3; i++) {",
        "    card.add(2);",
        "}",
        "System.out.println(card.value);    // expected 8, got 7",
    ]
    assert script.printed() == ["7"]


def test_every_kind_of_argument(script):
    suit, grid = {"static": "m02.Card$Suit", "name": "CLUBS"}, {"list": [{"list": [1]}]}
    arguments = 2**40, 2, 3, -4, '"♠\\u\x00', suit, {"list": ["a"]}, grid, {"set": [5]}, {"map": [["k", 6]]}, 7, 8
    value = script.do(Invoke, "Card.all", *arguments, of="m02.Card", shown=True, remark="C:\\users")
    assert script.printed() == [value]


def test_objects_that_came_back_can_be_used(script):
    card = script.card()
    script.do(Invoke, "Uno.own", on=script.do(Invoke, "Card.uno", on=card), shown=True)
    script.do(Invoke, "Uno.own", on=script.do(Invoke, "Card.list", on=card).items[1], shown=True)
    script.do(Set, "Card.value", 5, on=card)
    script.do(Get, "Card.value", on=card)
    script.do(Invoke, "Card.array", on=card, shown=True)
    script.do(Invoke, "Card.risky", on=card, shown=True)
    script.do(Iterate, on=script.do(New, "Hand.new", of="m02.Hand"), shown=True)
    assert script.printed() == ["7", "7", "[5]", "3", "[]"]


def test_the_same_overload_is_chosen(script):
    card = script.card()
    assert script.do(Equals, None, script.card(), on=card, shown=True) is False
    script.do(Invoke, "Card.pick", None, on=card, shown=True)
    assert script.printed() == ["false", "String"]


def test_an_inner_class_gets_an_outer_object(script):
    script.do(ToText, on=script.do(New, "Inner.new", of="m02.Card$Inner"), shown=True)
    assert script.printed() == ["inner"]


def test_a_program_gets_its_arguments_and_input(script):
    script.do(Main, None, "!", of="m02.Card", input="hi\n")
    assert script.printed() == ["hi!"]


def test_a_string_is_new_only_where_that_matters(script):
    script.do(Invoke, "Card.pick", "red", on=script.card())
    assert "new String" not in script.text
    assert script.do(Invoke, "Uno2.red", on=script.do(New, "Uno2.new", "red", of="m02.Uno2"), shown=True) is False
    assert script.printed() == ["false"]


def test_it_compiles_where_it_says_though_members_of_two_classes_are_private(load):
    sources = {
        "Card.java": "class Card { private int[] values = {1}; private Card() { }"
        " private Card add(int n) { values[0] += n; return new Card(); } }",
        "Deck.java": "class Deck { private static int size(Card card) { return 5; } /* main */ }",
    }
    program = build(sources)
    script = Script(program, load(program))
    card = script.do(New, "Card.new", of="Card")
    other = script.do(Invoke, "Card.add", 2, on=card)
    script.do(Get, "Card.values", on=card, shown=True)
    script.do(Invoke, "Deck.size", other, of="Deck", shown=True)
    assert script.printed_inside("Deck", sources) == ["[3]", "5"]


def test_private_constants_classes_and_inherited_members_can_be_reached(load):
    sources = {
        "Card.java": "class Card { private static final int ACE = 1; }",
        "Deck.java": """class Deck {
            private static class Node { private int rank; Node(int rank) { this.rank = rank; } }
            private static class Last extends Node { Last(int rank) { super(rank); } } /* main */ }""",
    }
    program = build(sources)
    script = Script(program, load(program))
    last = script.do(New, "Last.new", {"static": "Card", "name": "ACE"}, of="Deck$Last")
    script.do(Get, "Node.rank", on=last, shown=True)
    assert script.printed_inside("Deck", sources) == ["1"]
