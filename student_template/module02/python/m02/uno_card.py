from m02.card import Card


# Replace each raise with your own code, and add the docstrings. See TASK.md.
class UnoCard(Card):
    def __init__(self, value: int, color: str) -> None:
        raise NotImplementedError("Write UnoCard.__init__")

    def get_color(self) -> str:
        raise NotImplementedError("Write UnoCard.get_color")

    def play(self, top_card: Card) -> None:
        raise NotImplementedError("Write UnoCard.play")

    def __str__(self) -> str:
        raise NotImplementedError("Write UnoCard.__str__")
