class Card:
    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3
    ACE = 1
    JACK = 11
    QUEEN = 12
    KING = 13

    def __init__(self, rank, suit):
        self._rank = rank
        self._suit = suit
        self._next = None

    def get_rank(self):
        return self._rank

    def get_suit(self):
        return self._suit

    def get_next(self):
        return self._next

    def set_next(self, card):
        self._next = card

    def __eq__(self, other):
        if type(other) != Card:
            return False
        # check all the fields
        return self._rank == other._rank and self._suit == other._suit and self._next == other._next

    def __repr__(self):
        names = {Card.ACE: "A", Card.JACK: "J", Card.QUEEN: "Q", Card.KING: "K"}
        suits = ["s", "h", "d", "c"]
        if self._rank in names:
            return names[self._rank] + suits[self._suit]
        return str(self._rank) + suits[self._suit]
