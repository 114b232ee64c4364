package m02;

/** A card with a value. Cards are compared and ordered by their text. */
public abstract class Card implements Comparable<Card> {
    private static final String WINNER_PREFIX = "AND THE WINNER IS.... ";

    private final int value;

    /**
     * Creates a card.
     *
     * @param value the number on the card
     */
    public Card(int value) {
        this.value = value;
    }

    /**
     * Returns the value of this card.
     *
     * @return the number on the card
     */
    public int getValue() {
        return value;
    }

    /**
     * Plays this card and prints the outcome: a match, a winner or a tie.
     *
     * @param topCard the card on top of the pile
     */
    public void play(Card topCard) {
        if (equals(topCard)) {
            System.out.println("I just played a " + this);
        } else if (value > topCard.value) {
            System.out.println(WINNER_PREFIX + this);
        } else if (value < topCard.value) {
            System.out.println(WINNER_PREFIX + topCard);
        } else {
            System.out.println("IT'S A TIE!!");
        }
    }

    /**
     * Orders cards by their text, so a 10 comes before a 2.
     *
     * @param other the card to compare with
     * @return -1 if this card comes first, 1 if the other does, and 0 if neither does
     */
    @Override
    public int compareTo(Card other) {
        // String.compareTo may return any int; signum keeps only its sign.
        return Integer.signum(toString().compareTo(other.toString()));
    }

    /**
     * Tells whether another object is a card that reads the same as this one.
     *
     * @param other the object to compare with
     * @return true if it is a card with the same text
     */
    @Override
    public boolean equals(Object other) {
        return other instanceof Card && toString().equals(other.toString());
    }

    /**
     * Hashes the same text that {@link #equals} compares, so equal cards hash alike.
     *
     * @return the hash code of this card
     */
    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /**
     * Describes this card. The type is looked up at run time, so each subclass gets its own name.
     *
     * @return the type and the value, such as {@code PokerCard: 7}
     */
    @Override
    public String toString() {
        return getClass().getSimpleName() + ": " + value;
    }
}
