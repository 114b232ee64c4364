package m02;

/**
 * A plain card.
 */
public class Card implements Comparable<Card> {
	protected int value;

	/**
	 * Makes a card.
	 * @param v its value
	 */
	public Card(int v) {
		value = v;
	}

	/**
	 * Gets the value.
	 * @return the value
	 */
	public int getValue() {
		return value;
	}

	/**
	 * Plays against another card.
	 * @param topCard the other card
	 */
	public void play(Card topCard) {
		if (topCard.equals(this)) {
			System.out.println("I just played " + toString());
			return;
		}
		if (value == topCard.value) {
			System.out.println("Nobody wins this one.");
			return;
		}
		Card higher = value > topCard.value ? this : topCard;
		System.out.println("AND THE WINNER IS...." + higher.toString());
	}

	/**
	 * Checks the class and the value.
	 * @param other the other card
	 * @return whether both are the same
	 */
	public boolean equals(Card other) {
		return other != null && getClass() == other.getClass() && value == other.value;
	}

	@Override
	public int compareTo(Card other) {
		int result = toString().compareTo(other.toString());
		if (result < 0) {
			return -1;
		} else if (result > 0) {
			return 1;
		}
		return 0;
	}

	@Override
	public String toString() {
		return getClass().getSimpleName() + ": " + value;
	}
}
