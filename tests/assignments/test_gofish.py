"""Go Fish leaves the numbers and the names to the student, and no expected value rests on a guess at them."""

import re

import evenhand
from commands import copy_reference, lost
from evenhand.result import Status

CARD = """
class Card:
    def __init__(self, rank, suit):
        self._rank, self._suit = rank, suit

    def __str__(self):
        return "..23456789TJQKA"[self._rank] + ".dchs"[self._suit]
"""
DECK = """
class Deck:
    def __init__(self):
        self._jokers = 0
        self._cards = [Card(rank, suit) for rank in range(2, 15) for suit in range(1, 5)]
"""


def grade(folder, source):
    (folder / "game.py").write_text(source, "utf-8")
    return {check.id: check for criterion in evenhand.grade(folder, "gofish").criteria for check in criterion.checks}


def test_without_constants_or_a_deck_the_text_is_blocked_rather_than_wrong(tmp_path):
    check = grade(tmp_path, CARD)["card.to_string.numbers"]
    assert (check.status, check.expected) == (Status.BLOCKED, None)
    assert "constants" in check.message


def test_the_numbers_are_learnt_from_a_deck_and_another_field_is_not_its_size(tmp_path):
    checks = grade(tmp_path, CARD + DECK)
    for name in "card.to_string.numbers", "card.to_string.letters", "deck.constructor.all_cards":
        assert checks[name].status is Status.PASSED, checks[name].message


def test_ranks_that_are_text_are_the_first_thing_to_fix(tmp_path):
    card = CARD.partition("    def __str__")[0]
    (tmp_path / "game.py").write_text(card + DECK.replace("range(2, 15)", "'23456789TJQKA'"), "utf-8")
    _, check = evenhand.grade(tmp_path, "gofish").fixes()[0].checks[0]
    assert "have to be integers" in check.message


def test_a_setter_that_compares_is_the_one_thing_to_fix(tmp_path):
    work = copy_reference("gofish", "python", tmp_path / "work")
    before, setter, after = (work / "card.py").read_text("utf-8").partition("def set_next")
    (work / "card.py").write_text(before + setter + re.sub("_next = ", "_next == ", after, count=1), "utf-8")
    edit = (work / "deck.py").read_text("utf-8").replace("self.get(index - 1)\n", "self._first\n")
    (work / "deck.py").write_text(edit, "utf-8")
    result = evenhand.grade(work)
    criterion, check = result.fixes()[0].checks[0]
    assert criterion.id == "card.accessors"
    assert "set_next" in check.reproduction
    assert {"deck.insert", "main.decks"} <= lost(result)
    assert {"deck.insert", "main.decks"} <= {criterion.id for criterion, _ in result.fixes()[0].checks}


def test_a_deck_that_keeps_no_card_comes_before_what_is_still_to_write(tmp_path):
    deck = "class Deck:\n    def __init__(self):\n        self._top = None\n"
    (tmp_path / "game.py").write_text(CARD + deck, "utf-8")
    _, check = evenhand.grade(tmp_path, "gofish").fixes()[0].checks[0]
    assert (check.id, check.message) == ("deck.constructor.all_cards", "A new deck holds too few cards.")


def test_a_dummy_first_card_hides_no_other_method_and_get_is_shown_with_its_index(tmp_path):
    edits = [
        ("deck.py", "self._first: Card | None = None", "self._first = Card(0, 0)"),
        ("deck.py", "card = self._first\n", "card = self._first.get_next()\n"),
        ("deck.py", "self._first = following", "self._first.set_next(following)"),
        (
            "deck.py",
            "(self._first)\n            self._first = card",
            "(self._first.get_next()); self._first.set_next(card)",
        ),
    ]
    work = copy_reference("gofish", "python", tmp_path / "work", edits)
    source = (work / "deck.py").read_text("utf-8").replace(".get(", "._at(").replace("def get(", "def _at(")
    wrong_get = "\n    def get(self, index):\n        return self._at(max(index - 1, 0))\n"
    (work / "deck.py").write_text(source + wrong_get, "utf-8")
    [(_, check)] = evenhand.grade(work, "gofish").failures()
    assert check.reproduction.endswith("print(deck.get(1))  # expected 2s, got As")


def test_a_missing_size_gets_no_hint_about_the_hands(tmp_path):
    main = "deck = Deck()\nprint(*deck._cards)\n"
    (tmp_path / "test_deck.py").write_text(CARD + DECK + main, "utf-8")
    hints = {check.id: check.hint for check in evenhand.grade(tmp_path, "gofish").checks}
    assert "Each hand" in hints["main.hands.hands"]
    assert hints["main.hands.size_after"] is None


def test_a_deal_that_returns_nothing_comes_before_the_main_that_trips_over_it(tmp_path):
    work = copy_reference("gofish", "python", tmp_path / "work")
    with (work / "deck.py").open("a", encoding="utf-8") as deck:
        deck.write("\n    def deal(self):\n        self.remove(0)\n\n    def shuffle(self):\n")
        deck.write("        card = self.deal()\n        self.add_to_end(card.get_rank(), card.get_suit())\n")
    (work / "test_deck.py").write_text("from deck import Deck\nDeck().shuffle()\n", "utf-8")
    criterion, _ = evenhand.grade(work).fixes()[0].checks[0]
    assert criterion.id == "deck.deal"


def test_a_report_in_any_words_may_share_a_line_with_the_size(tmp_path):
    work = copy_reference("gofish", "python", tmp_path / "work")
    report = "print(deck, '\\nCards: 52', '(bad)' if deck.contains_duplicates() else '(all fine)')\n"
    main = f"from deck import Deck\ndeck = Deck()\n{report}deck.shuffle()\n{report}"
    (work / "test_deck.py").write_text(main, "utf-8")
    assert "main.reports" not in lost(evenhand.grade(work))
