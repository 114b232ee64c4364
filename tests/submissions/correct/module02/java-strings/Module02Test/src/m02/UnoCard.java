package m02;

/**
 * A card from Uno.
 */
public class UnoCard extends Card {
	private String color;

	/**
	 * Makes an Uno card.
	 * @param v its value
	 * @param c its color
	 */
	public UnoCard(int v, String c) {
		super(v);
		color = c;
	}

	/**
	 * Gets the color.
	 * @return the color
	 */
	public String getColor() {
		return color;
	}

	@Override
	public void play(Card topCard) {
		if (topCard instanceof UnoCard) {
			UnoCard top = (UnoCard) topCard;
			if (color.equalsIgnoreCase(top.getColor()) || value == top.value) {
				System.out.println("Playing " + toString());
			} else {
				System.out.println("Drawing 1");
			}
		} else {
			super.play(topCard);
		}
	}

	@Override
	public String toString() {
		return super.toString() + " " + color;
	}
}
