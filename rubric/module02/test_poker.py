from contextlib import suppress

from evenhand.checks import Fault, criterion, fail, literals, runs

from .cards import ending_in, poker, value_of

SYMBOLS = {"SPADES": "♠♤", "HEARTS": "♥♡", "CLUBS": "♣♧", "DIAMONDS": "♦♢"}


def suits_without_symbol(work):
    code_points = range(ord("♠"), ord("♧") + 1)  # a symbol may be written as its number
    written = "".join(chr(literal) if literal in code_points else str(literal) for literal in literals(work))
    return [suit for suit, symbols in SYMBOLS.items() if not set(symbols) & set(written)]


@criterion("poker.constructor")
def test_value(work):
    """A poker card keeps its value."""
    for value, card in poker.of_each(work).items():
        assert value_of(card, value) == value


@criterion("poker.constructor")
def test_suit(work):
    """getSuit returns the suit that the card was made with, for each of the four."""
    suits = work.Suit.SPADES, work.Suit.HEARTS, work.Suit.CLUBS, work.Suit.DIAMONDS
    cards = {suit: work.PokerCard(7, suit) for suit in suits}
    for suit, card in cards.items():
        assert card.getSuit() == suit


@criterion("poker.to_string")
def test_ending(work):
    """A poker card's text ends with its suit."""
    cards = {suit: work.PokerCard(7, suit) for suit in work.Suit}
    unwritten = suits_without_symbol(work)
    for suit, card in cards.items():
        # A suit that has no symbol anywhere is charged under poker.suits.
        spellings = suit.spellings if suit in unwritten else [*SYMBOLS[suit], suit.text or suit.spellings[0]]
        assert card.toString() == ending_in(suit, spellings)


@criterion("poker.suits")
def test_symbols(work):
    """The program uses the symbols ♠ ♥ ♣ ♦."""
    missing = suits_without_symbol(work)
    if missing:
        # They may be computed. Thirty runs all miss some suit with a chance of 4 * 0.75 ** 300, about 1e-37.
        with suppress(Fault):
            shown = {character for run in runs(work.Module02, most=30) for character in run.text}
            missing = [suit for suit in missing if not shown & set(SYMBOLS[suit])]
    if missing:
        fail(f"Your code does not use {' '.join(SYMBOLS[suit][0] for suit in missing)}.")
