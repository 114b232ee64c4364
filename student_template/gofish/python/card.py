from __future__ import annotations


# Add the constants, and replace each raise with your own code. See TASK.md.
class Card:
    def __init__(self, rank: int, suit: int) -> None:
        raise NotImplementedError("Write Card.__init__")

    def get_rank(self) -> int:
        raise NotImplementedError("Write Card.get_rank")

    def get_suit(self) -> int:
        raise NotImplementedError("Write Card.get_suit")

    def get_next(self) -> Card | None:
        raise NotImplementedError("Write Card.get_next")

    def set_next(self, card: Card | None) -> None:
        raise NotImplementedError("Write Card.set_next")

    def __eq__(self, other: object) -> bool:
        raise NotImplementedError("Write Card.__eq__")

    def __repr__(self) -> str:
        raise NotImplementedError("Write Card.__repr__")
