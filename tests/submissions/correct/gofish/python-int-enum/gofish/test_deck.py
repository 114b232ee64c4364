"""The driver: python -m gofish.test_deck."""

from . import Deck, GoFishHand


def verdict(deck: Deck) -> str:
    return "Some cards are repeated." if deck.contains_duplicates() else "Every card is different."


def main() -> int:
    deck = Deck()
    print(f"== Ordered ==\n{deck}\n{len(deck)} cards. {verdict(deck)}\n")
    deck.shuffle()
    print(f"== Shuffled ==\n{deck}\n{verdict(deck)}\n")
    for name in ("North", "South"):
        hand = GoFishHand(deck.deal() for _ in range(GoFishHand.OPENING_SIZE))
        print(f"{name} holds {hand}")
    print(f"{len(deck)} cards to fish from.")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
