from .cards import Card
from .enums import Colour, Shape
from .players import Player

__all__ = ["Card", "Colour", "Player", "Shape"]
