from m02.card import Card


# Replace each raise with your own code, and add the docstrings. See TASK.md.
class PokerCard(Card):
    def __init__(self, value: int, suit: str) -> None:
        raise NotImplementedError("Write PokerCard.__init__")

    def get_suit(self) -> str:
        raise NotImplementedError("Write PokerCard.get_suit")

    def __str__(self) -> str:
        raise NotImplementedError("Write PokerCard.__str__")
