import enum


class _Named(enum.Enum):
    def __str__(self):
        return self.value


class Colour(_Named):
    BLUE = "Blue"
    GREEN = "Green"
    RED = "Red"
    YELLOW = "Yellow"


class Shape(_Named):
    CIRCLE = "Circle"
    DIAMOND = "Diamond"
    HEXAGON = "Hexagon"
    RHOMBUS = "Rhombus"
