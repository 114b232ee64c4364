"""The test client: python Module02.py."""

import functools
import random

from PokerCard import PokerCard
from UnoCard import UnoCard

cardList = []
for i in range(10):
  cardList.append(UnoCard(random.randint(1, 12), random.choice(UnoCard.COLORS)))
  cardList.append(PokerCard(random.randint(1, 12), random.choice(PokerCard.SUITS)))

random.shuffle(cardList)
random.shuffle(cardList)
print("[" + ", ".join(map(str, cardList)) + "]")

cardList.sort(key=functools.cmp_to_key(lambda a, b: a.compareTo(b)))
for i in range(len(cardList)):
  cardList[i].play(cardList[max(i - 1, 0)])
