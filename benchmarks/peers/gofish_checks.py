"""What an instructor would write for Go Fish in plain pytest: 29 checks, run in the submission's folder."""

import runpy

import pytest
from card import Card
from deck import Deck
from go_fish_hand import GoFishHand

SUITS = {"s": Card.SPADES, "h": Card.HEARTS, "d": Card.DIAMONDS, "c": Card.CLUBS}
RANKS = dict(zip("A23456789TJQK", [Card.ACE, *range(2, 11), Card.JACK, Card.QUEEN, Card.KING], strict=True))


def names(deck):
    return [str(deck.get(index)) for index in range(deck.get_size())]


def holding(count):
    deck = Deck()
    while deck.get_size() > count:
        deck.deal()
    return deck


def main_output(capsys):
    runpy.run_path("test_deck.py", run_name="__main__")
    return capsys.readouterr().out


def test_constants():
    assert (len(set(SUITS.values())), len(set(RANKS.values()))) == (4, 13)


def test_private_state():
    assert all(name.startswith("_") for name in vars(Card(2, Card.CLUBS)))


def test_getters():
    card = Card(7, Card.HEARTS)
    assert (card.get_rank(), card.get_suit(), card.get_next()) == (7, Card.HEARTS, None)


def test_setter():
    card, other = Card(7, Card.HEARTS), Card(8, Card.CLUBS)
    card.set_next(other)
    assert card.get_next() is other


def test_equal():
    assert Card(7, Card.HEARTS) == Card(7, Card.HEARTS)


@pytest.mark.parametrize("other", [Card(8, Card.HEARTS), Card(7, Card.CLUBS), None])
def test_unequal(other):
    assert Card(7, Card.HEARTS) != other


def test_card_text():
    assert all(str(Card(RANKS[rank], SUITS[suit])) == rank + suit for rank in RANKS for suit in SUITS)


def test_new_deck():
    assert sorted(names(Deck())) == sorted(rank + suit for rank in RANKS for suit in SUITS)


@pytest.mark.parametrize(("count", "size"), [(0, 1), (3, 4), (52, 52)])
def test_add_to_end(count, size):
    deck = holding(count)
    before = names(deck)
    deck.add_to_end(7, Card.HEARTS)
    assert names(deck) == [*before, "7h"][:size]


@pytest.mark.parametrize("index", [0, 20, 51])
def test_remove(index):
    deck = Deck()
    expected = names(deck)
    deck.remove(index)
    del expected[index]
    assert names(deck) == expected


@pytest.mark.parametrize("index", [0, 2, 5])
def test_insert(index):
    deck = holding(5)
    expected = names(deck)
    deck.insert(7, Card.HEARTS, index)
    expected.insert(index, "7h")
    assert names(deck) == expected


def test_deal():
    deck = Deck()
    assert names(deck) == [str(deck.deal()) for _ in range(52)]


@pytest.mark.parametrize("count", [52, 20])
def test_shuffle(count):
    deck = holding(count)
    before = names(deck)
    for _ in range(10):
        deck.shuffle()
        assert sorted(names(deck)) == sorted(before)
    assert names(deck) != before


def test_no_duplicates():
    assert not Deck().contains_duplicates()


def test_duplicates():
    deck = holding(10)
    deck.add_to_end(deck.get(0).get_rank(), deck.get(0).get_suit())
    assert deck.contains_duplicates()


def test_deck_text():
    assert str(Deck()).split() == names(Deck())


def test_hand():
    assert GoFishHand() == []


def test_main_decks(capsys):
    assert main_output(capsys).count("7h") >= 2


def test_main_reports(capsys):
    assert main_output(capsys).count("duplicate") >= 2


def test_main_size(capsys):
    assert "38" in main_output(capsys)
