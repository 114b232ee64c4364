from enum import Enum

Shape = Enum("Shape", ["RHOMBUS", "CIRCLE", "DIAMOND", "HEXAGON"])
