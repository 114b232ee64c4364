package m02;

/** A card with a suit. It plays by the general rules of {@link Card}. */
public class PokerCard extends Card {
    private final Suit suit;

    /**
     * Creates a poker card.
     *
     * @param value the number on the card
     * @param suit the suit of the card
     */
    public PokerCard(int value, Suit suit) {
        super(value);
        this.suit = suit;
    }

    /**
     * Returns the suit of this card.
     *
     * @return the suit it was created with
     */
    public Suit getSuit() {
        return suit;
    }

    /**
     * Describes this card.
     *
     * @return the type and the value, followed directly by the symbol of the suit
     */
    @Override
    public String toString() {
        return super.toString() + suit;
    }
}
