public class Card {
	public static final int SPADES = 1, HEARTS = 2, DIAMONDS = 3, CLUBS = 4;
	public static final int ACE = 1, JACK = 11, QUEEN = 12, KING = 13;

	private int rank, suit;
	private Card next;

	public Card(int r, int s) {
		rank = r;
		suit = s;
		next = null;
	}

	public int getRank() { return rank; }

	public int getSuit() { return suit; }

	public Card getNext() { return next; }

	public void setNext(Card c) { next = c; }

	public boolean equals(Object o) {
		if (o == null) return false;
		if (o.getClass() != this.getClass()) return false;
		Card c = (Card) o;
		return c.rank == rank && c.suit == suit;
	}

	public String toString() {
		String s;
		switch (rank) {
			case ACE: s = "A"; break;
			case 10: s = "T"; break;
			case JACK: s = "J"; break;
			case QUEEN: s = "Q"; break;
			case KING: s = "K"; break;
			default: s = "" + rank;
		}
		if (suit == SPADES) return s + "s";
		if (suit == HEARTS) return s + "h";
		if (suit == DIAMONDS) return s + "d";
		return s + "c";
	}
}
