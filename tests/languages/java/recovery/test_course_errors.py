"""Whose fault an error in the course's own sources is."""

from pathlib import Path

import pytest

from evenhand.errors import RubricError
from evenhand.languages.base import Environment
from evenhand.languages.java.language import LANGUAGE
from languages.java.programs import ONE, build, file

pytestmark = pytest.mark.java


def test_a_mistake_in_supplied_sources_is_the_rubrics():
    with pytest.raises(RubricError, match=r"Dice\.java, line 1: ';' expected"):
        build(ONE, supplied={"Dice.java": "class Dice { int a }"})


def built_with_test(statement):
    jars = tuple(Path("/usr/share/java", name) for name in ("junit4.jar", "hamcrest-core.jar"))
    junit = LANGUAGE.within(Environment(jars=jars, expected=frozenset(["Card", "Players", "ATM", "ACE", "suit"]))).tests
    test = f"import org.junit.Test; public class CardTest {{ @Test public void one() {{ {statement} }} }}"
    return junit.build("CardTest.java", [file(ONE)], ["Card"], {"CardTest.java": test}).program


def test_a_test_may_use_an_undeclared_class_that_the_student_lacks():
    (lack,) = built_with_test("new Joker(); Joker.shuffle();").unmet
    assert lack.message == "It needs your class Joker, which is not there yet."


@pytest.mark.parametrize("name", ["Random", "ComparisonFailure", "Palyers"])
def test_a_missing_import_or_a_typo_in_a_test_is_the_rubrics(name):
    with pytest.raises(RubricError, match=name):
        built_with_test(f"new {name}();")


@pytest.mark.parametrize(
    ("statement", "lack"),
    [
        ("int ace = Card.ACE;", "`ACE`, which Card does not have yet"),
        ("int made = Card.count;", "`count`, which Card does not have yet"),
        ("Object hearts = Suit.HEARTS;", "Suit"),
        ("ATM.open();", "`ATM`, which your code does not have yet"),
    ],
)
def test_a_constant_that_the_student_lacks_fails_only_its_test(statement, lack):
    (unmet,) = built_with_test(statement).unmet
    assert lack in unmet.message


@pytest.mark.parametrize("statement", ["double pi = Math.pi;", "int made = cuont;", 'int size = "";'])
def test_other_mistakes_in_a_test_are_the_rubrics(statement):
    with pytest.raises(RubricError, match="do not compile"):
        built_with_test(statement)
