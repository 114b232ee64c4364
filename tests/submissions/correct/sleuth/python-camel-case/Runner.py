from Card import Card
from Colour import Colour
from Player import Player
from Shape import Shape

testPlayer = Player([Card(Colour.RED, Shape.CIRCLE, n) for n in (1, 2, 3)])
print(testPlayer.howManyColourShape(Colour.RED, Shape.CIRCLE))
