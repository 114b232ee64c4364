from enum import Enum

Colour = Enum("Colour", "RED GREEN YELLOW BLUE")
