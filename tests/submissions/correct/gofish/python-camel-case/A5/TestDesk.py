from Deck import Deck
from GoFishHand import GoFishHand

myDeck = Deck()
print("Original:", myDeck)
print("Size:", myDeck.getDeckSize())
print("Duplicates:", "yes" if myDeck.containsDuplicates() else "no")
myDeck.shuffle()
print("Shuffled:", myDeck)
print("Duplicates:", "yes" if myDeck.containsDuplicates() else "no")

handOne = GoFishHand()
handTwo = GoFishHand()
for i in range(7):
  handOne.append(myDeck.deal())
  handTwo.append(myDeck.deal())
print("Hand 1:", handOne)
print("Hand 2:", handTwo)
print("Left over:", myDeck)
print("Size:", myDeck.getDeckSize())
