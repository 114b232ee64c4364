"""The driver: python -m m02.module02."""

from random import choice, randrange, shuffle

from . import Color, PokerCard, Suit, UnoCard


def main() -> int:
    """Deal, shuffle, sort and play."""
    deck = [UnoCard(randrange(1, 13), choice(list(Color))) for _ in range(10)]
    deck += [PokerCard(randrange(1, 13), choice(list(Suit))) for _ in range(10)]
    for _ in range(3):
        shuffle(deck)
    print(deck)
    ordered = sorted(deck)
    for top_card, card in zip([ordered[0], *ordered], ordered):
        card.play(top_card)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
