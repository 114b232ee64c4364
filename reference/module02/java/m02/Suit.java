package m02;

/** The suit of a poker card, which prints as its symbol. */
public enum Suit {
    SPADES("♠"),
    HEARTS("♥"),
    CLUBS("♣"),
    DIAMONDS("♦");

    private final String symbol;

    Suit(String symbol) {
        this.symbol = symbol;
    }

    /**
     * Shows this suit as it appears on a card.
     *
     * @return the symbol of the suit
     */
    @Override
    public String toString() {
        return symbol;
    }
}
