import pytest

from evenhand.classroom.lms import Student
from evenhand.classroom.review.anonymity import Mask


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("Ada Lovelace", "@author ADA lovelace, 20417", "@author # #, #"),
        ("Ada Lovelace", "hw_ada/AdaLovelaceDeck.java alovelace@school", "hw_#/##Deck.java a#@school"),
        ("Ada Lovelace", "adapter Canada 204170 deckAda", "adapter Canada 204170 deck#"),
        ("Núñez, José", "JOSÉ Nunez jose_deck.py", "# # #_deck.py"),
        ("王小明", "作者王小明", "作者#"),
        ("lovelaceada", "// Ada Lovelace wrote this Deck", "// # wrote this Deck"),
    ],
)
def test_a_name_is_hidden_however_it_is_written(name, text, shown):
    assert Mask(Student(name, [], "", "20417"))(text).replace("▒▒▒", "#") == shown
