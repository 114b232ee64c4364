import acm.util.*;

public class Deck {
	private static final int FULL_DECK = 52;

	private Card front;
	private int deckSize;
	private RandomGenerator rgen = RandomGenerator.getInstance();

	public Deck() {
		for (int s = Card.SPADES; s <= Card.CLUBS; s++)
			for (int r = Card.ACE; r <= Card.KING; r++)
				addToEnd(r, s);
	}

	public void addToEnd(int r, int s) {
		if (deckSize >= FULL_DECK) {
			System.out.println("No room for another card.");
			return;
		}
		if (front == null) front = new Card(r, s);
		else get(deckSize - 1).setNext(new Card(r, s));
		deckSize++;
	}

	public int getDeckSize() { return deckSize; }

	public Card get(int index) {
		Card c = front;
		while (index-- > 0) c = c.getNext();
		return c;
	}

	public void remove(int index) {
		if (index == 0) front = front.getNext();
		else get(index - 1).setNext(get(index).getNext());
		deckSize--;
	}

	public void insert(int r, int s, int index) {
		Card c = new Card(r, s);
		c.setNext(get(index));
		if (index == 0) front = c;
		else get(index - 1).setNext(c);
		deckSize++;
	}

	public Card deal() {
		Card c = front;
		front = front.getNext();
		deckSize--;
		return c;
	}

	public void shuffle() {
		for (int i = 0; i < deckSize; i++)
			swap(i, rgen.nextInt(0, deckSize - 1));
	}

	private void swap(int i, int j) {
		Card a = get(i), b = get(j);
		remove(i);
		insert(b.getRank(), b.getSuit(), i);
		remove(j);
		insert(a.getRank(), a.getSuit(), j);
	}

	public boolean containsDuplicates() {
		for (int i = 1; i < deckSize; i++)
			for (int j = 0; j < i; j++)
				if (get(i).equals(get(j))) return true;
		return false;
	}

	public String toString() {
		String s = "";
		for (int i = 0; i < deckSize; i++) s += get(i) + " ";
		return s;
	}
}
