"""What the outline says of a source."""

import pytest

from evenhand.rubric.signature import parse_type
from languages.java.programs import build, class_of, member_of

SOURCE = r"""
package m02;
import java.util.*;
public abstract class Card implements Comparable<Card> {
    public static final int ACE = 0x1, ALL[] = {010, 1_000};
    protected int value; // "not a literal" 77
    static String signs = "\u2660\t\\u" + '\'' + "\uD83C\uDCA1";
    public enum Suit { CLUBS, HEARTS; int order() { return ordinal(); } }
    interface Rule { int LIMIT = 2; boolean allows(Card card); }
    record Pair(int rank, Suit suit) { public int rank() { return rank; } }
    Card(int number) { value = number; }
    abstract java.util.Map<String, int[]> sort(List<? extends Card> cards, String... names);
    public int getValue() { return value; }
    boolean has(int a, String b) { int value = 0; value++; return getValue() == a && b.equals(signs); }
    public boolean equals(Card other) { return false; }
    public int hashCode() { return (int) Math.random(); }
}
abstract class Uno extends Card {
    Uno() { this(1); }
    Uno(int n) { super(n); this.value++; }
    public String toString() { return super.toString(); }
    public static void main(String... args) { }
}
class Console extends lib.Program { public void run() { } }
class Worker extends Thread { public void run() { } }
"""


@pytest.fixture(scope="module")
def program():
    built = build(SOURCE, supplied={"lib/Program.java": "package lib; public class Program { }"})
    assert built.problems == []
    return built


@pytest.mark.java
class TestOutline:
    def test_types(self, program):
        assert [(found.id, found.kind, found.public, found.abstract, found.runnable) for found in program.classes] == [
            ("m02.Card", "class", True, True, False),
            ("m02.Card$Suit", "enum", True, False, False),
            ("m02.Card$Rule", "interface", False, True, False),
            ("m02.Card$Pair", "class", False, False, False),
            ("m02.Uno", "class", False, True, True),
            ("m02.Console", "class", False, False, True),
            ("m02.Worker", "class", False, False, False),
        ]
        assert class_of(program, "Card").implements == (parse_type("Comparable<Card>"),)
        assert class_of(program, "Uno").extends == parse_type("Card")

    @pytest.mark.parametrize(
        ("path", "kind", "visibility", "declared", "line"),
        [
            ("Card.ALL", "constant", "public", "int[]", 4),
            ("Card.value", "field", "protected", "int", 5),
            ("Card.sort", "method", "package", "Map<String, int[]>", 11),
            ("Suit.HEARTS", "value", "public", "Suit", 7),
            ("Suit.order", "method", "package", "int", 7),
            ("Rule.LIMIT", "constant", "public", "int", 8),
            ("Rule.allows", "method", "public", "boolean", 8),
        ],
    )
    def test_members(self, program, path, kind, visibility, declared, line):
        member = member_of(program, path)
        assert (member.kind, member.visibility, str(member.type), member.line) == (kind, visibility, declared, line)

    def test_parameters_have_types_and_roles(self, program):
        assert [str(parameter.type) for parameter in member_of(program, "Card.sort").parameters] == [
            "List<Card>",
            "String[]",
        ]
        assert [parameter.roles for parameter in member_of(program, "Card.has").parameters] == [
            ("getValue",),
            ("signs",),
        ]
        assert member_of(program, "Card.new").parameters[0].roles == ("value",)
        assert class_of(program, "Uno").members[1].parameters[0].roles == ("number",)

    def test_what_the_language_adds_is_implicit(self, program):
        added = {(member.kind, member.plain_name) for member in class_of(program, "Pair").members if member.implicit}
        methods = {("method", name) for name in ("suit", "toString", "equals", "hashCode")}
        assert added == {("constructor", "new"), ("field", "rank"), ("field", "suit"), *methods}
        assert member_of(program, "Worker.new").implicit

    def test_only_main_and_true_overrides_are_customary(self, program):
        names = "Card.hashCode", "Uno.toString", "Uno.main", "Card.equals", "Card.getValue"
        assert [member_of(program, name).customary for name in names] == [True, True, True, False, False]

    def test_bodies(self, program):
        handing_on, handing_up = class_of(program, "Uno").members[:2]
        assert (handing_on.calls, handing_on.super_calls) == ({"new"}, set())
        assert (handing_up.super_calls, handing_up.assigns) == ({"new"}, {"value"})
        assert member_of(program, "Uno.toString").super_calls == {"toString"}
        assert member_of(program, "Card.has").calls == {"getValue", "equals"}
        assert member_of(program, "Card.has").assigns == set()
        assert member_of(program, "Card.hashCode").mentions == {"Math", "random", "Math.random"}

    def test_literals(self, program):
        assert program.literals == {0, 1, 2, 8, 1000, "♠\t\\u", "'", "🂡"}


@pytest.mark.java
def test_a_generic_superclass_takes_its_subclasses_types_unless_it_is_declared_or_they_differ():
    source = """
        class Link<T> { T next; void link(java.util.List<T> all) { } }
        class Box<T> { T item; }
        class Pile<T> extends Box<Card> { T top; }
        class Card extends Link<Card> { @java.lang.Override void link(java.util.List<Card> all) { } }
        class Deck extends Pile<Card> { }
        class Crate extends Box<Deck> { }
    """
    program = build(source, ["Card", "Pile"])
    assert [str(member_of(program, path).type) for path in ("Link.next", "Box.item", "Pile.top")] == ["Card", "T", "T"]
    assert str(member_of(program, "Link.link").parameters[0].type) == "List<Card>"
    assert member_of(program, "Card.link").overrides
