import java.util.*;

public class Player {
	private Card[] hand;

	public Player(List<Card> cards) {
		hand = cards.toArray(new Card[0]);
	}

	// null stands for "any"
	private int tally(Card.Colour c, Card.Shape s, Integer n) {
		int total = 0;
		for (int i = 0; i < hand.length; i++) {
			if (c != null && hand[i].c != c) continue;
			if (s != null && hand[i].s != s) continue;
			if (n != null && hand[i].n != n) continue;
			total++;
		}
		return total;
	}

	public int howManyColour(Card.Colour c) { return tally(c, null, null); }

	public int howManyShape(Card.Shape s) { return tally(null, s, null); }

	public int howManyNumber(int n) { return tally(null, null, n); }

	public int howManyColourNumber(Card.Colour c, int n) { return tally(c, null, n); }

	public int howManyColourShape(Card.Colour c, Card.Shape s) { return tally(c, s, null); }

	public int howManyShapeNumber(Card.Shape s, int n) { return tally(null, s, n); }

	public boolean hasCard(Card guess) {
		System.out.println("DEBUG guessing " + guess);
		for (Card card : hand) {
			if (card.sameAs(guess)) return true;
		}
		return false;
	}

	public static void main(String[] args) {
		Player p = new Player(Arrays.asList(
				new Card(Card.Colour.RED, Card.Shape.CIRCLE, 1),
				new Card(Card.Colour.RED, Card.Shape.CIRCLE, 2),
				new Card(Card.Colour.BLUE, Card.Shape.RHOMBUS, 2)));
		System.out.println(p.howManyNumber(2));
	}
}
