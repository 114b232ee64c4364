from dataclasses import dataclass

from .enums import Colour, Shape


@dataclass(frozen=True, slots=True, repr=False)
class Card:
    _colour: Colour
    _shape: Shape
    _number: int

    def __post_init__(self):
        if not isinstance(self._colour, Colour) or not isinstance(self._shape, Shape):
            raise TypeError("a card needs a Colour and a Shape")
        if self._number not in range(1, 5):
            raise ValueError(f"no card has the number {self._number!r}")

    @property
    def colour(self) -> Colour:
        return self._colour

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def number(self) -> int:
        return self._number

    def __repr__(self):
        return f"{self.number}, {self.colour}, {self.shape}"
