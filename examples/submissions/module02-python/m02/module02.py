"""Tests my cards."""

import random

from m02.poker_card import PokerCard
from m02.uno_card import UnoCard


def main():
    """Makes 20 cards and plays them."""
    colors = ["Blue", "Yellow", "Red", "Green"]
    suits = ["♠", "♥", "♣", "♦"]
    cards = []
    for i in range(10):
        cards.append(UnoCard(random.randint(1, 12), random.choice(colors)))
        cards.append(PokerCard(random.randint(1, 12), random.choice(suits)))

    random.shuffle(cards)
    random.shuffle(cards)
    print(cards)

    # now sort them
    sorted(cards)

    for i in range(len(cards)):
        if i == 0:
            cards[i].play(cards[i])
        else:
            cards[i].play(cards[i - 1])


if __name__ == "__main__":
    main()
