public class Card {
    public static final int SPADES = 1;
    public static final int HEARTS = 2;
    public static final int DIAMONDS = 3;
    public static final int CLUBS = 4;
    public static final int ACE = 1;
    public static final int JACK = 11;
    public static final int QUEEN = 12;
    public static final int KING = 13;

    private int rank;
    private int suit;
    private Card next;

    public Card(int r, int s) {
        rank = r;
        suit = s;
        next = null;
    }

    public int getRank() {
        return rank;
    }

    public int getSuit() {
        return suit;
    }

    public Card getNext() {
        return next;
    }

    public void setNext(Card c) {
        next = c;
    }

    public boolean equals(Card other) {
        if (other == null) {
            return false;
        }
        return rank == other.rank && suit == other.suit;
    }

    public String toString() {
        String[] ranks = {"", "A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K"};
        String[] suits = {"", "s", "h", "d", "c"};
        return ranks[rank] + suits[suit];
    }
}
