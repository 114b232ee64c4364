package m02;

/**
 * A card from poker.
 */
public class PokerCard extends Card {
	public static final String SPADE = "♠";
	public static final String HEART = "♥";
	public static final String CLUB = "♣";
	public static final String DIAMOND = "♦";

	private String suit;

	/**
	 * Makes a poker card.
	 * @param v its value
	 * @param s its suit
	 */
	public PokerCard(int v, String s) {
		super(v);
		suit = s;
	}

	/**
	 * Gets the suit.
	 * @return the suit
	 */
	public String getSuit() {
		return suit;
	}

	@Override
	public String toString() {
		return super.toString() + " " + suit;
	}
}
