import random
import textwrap


class Card:
    SPADES, CLUBS, HEARTS, DIAMONDS = range(4)
    ACE = 14
    JACK, QUEEN, KING = 11, 12, 13

    def __init__(self, r, s):
        self._r = r
        self._s = s
        self.next = None

    def rank(self):
        return self._r

    def suit(self):
        return self._s

    def __eq__(self, other):
        return isinstance(other, Card) and str(self) == str(other)

    def __str__(self):
        return "..23456789TJQKA"[self._r] + "schd"[self._s]

    __repr__ = __str__


class Deck:
    FULL = 52

    def __init__(self):
        self.top = None
        self._count = 0
        self.rng = random.Random()
        for n in range(self.FULL):
            self.add_to_end(Card.ACE - n // 4, Card.SPADES + n % 4)

    @property
    def size(self):
        return self._count

    def _cards(self):
        found, card = [], self.top
        while card:
            found.append(card)
            card = card.next
        return found

    def add_to_end(self, r, s):
        if self.size >= self.FULL:
            return False
        self.insert(r, s, self.size)
        return True

    def get(self, i):
        return self._cards()[i]

    def remove(self, i):
        if i:
            self.get(i - 1).next = self.get(i).next
        else:
            self.top = self.top.next
        self._count -= 1

    def insert(self, r, s, i):
        card = Card(r, s)
        if i:
            before = self.get(i - 1)
            card.next, before.next = before.next, card
        else:
            card.next, self.top = self.top, card
        self._count += 1

    def deal(self):
        card = self.top
        self.remove(0)
        return card

    def shuffle(self):
        order = self.rng.sample(self._cards(), self.size)
        self.top = None
        for card in order:
            card.next, self.top = self.top, card

    def contains_duplicates(self):
        cards = self._cards()
        return any(cards.count(card) > 1 for card in cards)

    def __str__(self):
        # Thirteen cards to a line.
        return textwrap.fill(" ".join(map(str, self._cards())), 38)


class GoFishHand(list):
    def __init__(self):
        super().__init__()


class TestDeck:
    @staticmethod
    def main():
        deck = Deck()
        print("before", deck, deck.size, deck.contains_duplicates(), sep="\n")
        deck.shuffle()
        print("after", deck, deck.contains_duplicates(), sep="\n")
        hands = GoFishHand(), GoFishHand()
        for n in range(14):
            hands[n % 2].append(deck.deal())
        print("hands", *hands, deck.size, sep="\n")


TestDeck.main()
