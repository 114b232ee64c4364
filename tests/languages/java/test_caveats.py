"""Code that leans on libraries, supplied files and the JDK's classes."""

import pytest

from languages.java.programs import build, class_of

pytestmark = pytest.mark.java


@pytest.mark.parametrize(
    ("imported", "library"),
    [
        ("com.google.common.collect.Thing", "com.google.common.collect"),
        ("javafx.scene.*", "javafx.scene"),
        ("java.utils.*", None),
        ("cards.Thing", None),
    ],
)
def test_an_absent_library_is_owned_up_to(imported, library):
    program = build(f"\nimport {imported};\nclass Card {{\n Thing thing; }}")
    assert [problem.line for problem in program.problems] == [1]
    assert [(caveat.line, caveat.message.split()[2]) for caveat in program.caveats] == (
        [(1, library)] if library else []
    )


@pytest.mark.parametrize(
    ("package", "change", "call", "lines"),
    [
        ("", "int extra;", "roll", [3]),
        ("", "// a remark", "roll", []),
        ("package lib;", "int extra;", "roll", []),
        ("package lib;", "public static int two() { return 2; }", "two", [3]),
    ],
)
def test_a_replaced_file_is_owned_up_to(package, change, call, lines):
    dice = f"{package} public class Dice {{\n public static int roll() {{ return 4; }}\n%s\n}}"
    card = f"{'import lib.*;' if package else ''} class Card {{ int f() {{ return Dice.{call}(); }} }}"
    program = build({"Card.java": card, "Dice.java": dice % change}, ["Card"], {"Dice.java": dice % ""})
    assert [(caveat.file, caveat.line) for caveat in program.caveats] == [("Dice.java", line) for line in lines]


def test_what_is_inherited_from_the_jdk_or_the_course_is_outlined():
    supplied = {"Named.java": 'interface Named { int MOST = 3; default String name() { return ""; } }'}
    source = "class Card extends java.util.ArrayList<Card> implements Named { }\nclass Plain { }"
    program = build(source, supplied=supplied)
    inherited = {(member.name, str(member.type), member.line) for member in class_of(program, "Card").inherited}
    assert {("get", "Card", 1), ("name", "String", 1), ("MOST", "int", 1)} <= inherited
    assert class_of(program, "Plain").inherited == []
