"""What a quick look says of a file, however broken."""

from hypothesis import given
from hypothesis import strategies as st

from evenhand.languages.java.language import LANGUAGE
from languages.java.programs import file


def test_a_survey_reads_broken_code():
    source = """
        package a.b
        import java.util.LinkedList;
        class Node { enum Kind { A } }
        public class Card {
            LinkedList<Deck> decks = "oops;
            void play() {
                if (true) { // class Comment
            }
            public static void main(String[] args) { }
        }
    """
    survey = LANGUAGE.survey(file(source))
    assert (survey.declares, survey.provides) == (("Node", "Kind", "Card"), ("Card", "Node"))
    assert (survey.package, survey.runnable, survey.is_test) == ("a.b", True, False)
    assert survey.refers & {"Deck", "LinkedList", "Node", "Comment"} == {"Deck"}


def test_a_survey_knows_a_test_and_a_class_that_lost_its_keyword():
    assert LANGUAGE.survey(file("import static org.junit.Assert.*; class CardTest { }")).is_test
    assert LANGUAGE.survey(file("public Card {\n int value;\n}")).declares == ("Card",)


WORDS = "class enum record A a int public @ import package extends new { } ( ) ; , . = < > \" ' /* */ \n \n\t"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=30))
def test_a_survey_never_fails(words):
    survey = LANGUAGE.survey(file(" ".join(words)))
    assert set(survey.provides) <= set(survey.declares)
