"""Build a random deck of Uno and poker cards and play through it.

Run it with `python -m m02.module02`.
"""

import random

from m02.card import Card
from m02.poker_card import PokerCard, Suit
from m02.uno_card import Color, UnoCard

CARDS_PER_TYPE = 10
HIGHEST_VALUE = 12
SHUFFLES = 3


def main() -> None:
    """Print a shuffled deck, then play its cards in sorted order."""
    deck = _build_deck()
    for _ in range(SHUFFLES):
        random.shuffle(deck)
    # print(deck) would show each card's repr(), not its str().
    listing = ", ".join(str(card) for card in deck)
    print(f"[{listing}]")

    deck.sort()
    _play_all(deck)


def _build_deck() -> list[Card]:
    """Return equally many random Uno and poker cards."""
    deck: list[Card] = []
    for _ in range(CARDS_PER_TYPE):
        deck.append(UnoCard(_random_value(), random.choice(list(Color))))
        deck.append(PokerCard(_random_value(), random.choice(list(Suit))))
    return deck


def _play_all(deck: list[Card]) -> None:
    """Play each card on the one before it, and the first card on itself."""
    top_card = deck[0]
    for card in deck:
        card.play(top_card)
        top_card = card


def _random_value() -> int:
    """Return a value from 1 to `HIGHEST_VALUE`, both included."""
    return random.randint(1, HIGHEST_VALUE)


if __name__ == "__main__":
    main()
