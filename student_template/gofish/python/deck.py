from card import Card


# Add the constant, and replace each raise with your own code. See TASK.md.
class Deck:
    def __init__(self) -> None:
        raise NotImplementedError("Write Deck.__init__")

    def add_to_end(self, rank: int, suit: int) -> None:
        raise NotImplementedError("Write Deck.add_to_end")

    def get_size(self) -> int:
        raise NotImplementedError("Write Deck.get_size")

    def get(self, index: int) -> Card:
        raise NotImplementedError("Write Deck.get")

    def remove(self, index: int) -> None:
        raise NotImplementedError("Write Deck.remove")

    def insert(self, rank: int, suit: int, index: int) -> None:
        raise NotImplementedError("Write Deck.insert")

    def deal(self) -> Card:
        raise NotImplementedError("Write Deck.deal")

    def shuffle(self) -> None:
        raise NotImplementedError("Write Deck.shuffle")

    def contains_duplicates(self) -> bool:
        raise NotImplementedError("Write Deck.contains_duplicates")

    def __str__(self) -> str:
        raise NotImplementedError("Write Deck.__str__")
