from __future__ import annotations


# Replace each raise with your own code, and add the docstrings. See TASK.md.
class Card:
    def __init__(self, value: int) -> None:
        raise NotImplementedError("Write Card.__init__")

    def get_value(self) -> int:
        raise NotImplementedError("Write Card.get_value")

    def play(self, top_card: Card) -> None:
        raise NotImplementedError("Write Card.play")

    def compare_to(self, other: Card) -> int:
        raise NotImplementedError("Write Card.compare_to")

    def __lt__(self, other: Card) -> bool:
        raise NotImplementedError("Write Card.__lt__")

    def __eq__(self, other: object) -> bool:
        raise NotImplementedError("Write Card.__eq__")

    def __str__(self) -> str:
        raise NotImplementedError("Write Card.__str__")
