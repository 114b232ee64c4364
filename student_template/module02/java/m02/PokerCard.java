package m02;

// Replace each throw with your own code, and add the doc comments. See TASK.md.
public class PokerCard extends Card {
    private String suit;

    public PokerCard(int v, String s) {
        super(0); // Change this: 0 is only here so that the file compiles.
        throw new UnsupportedOperationException("Write the PokerCard constructor");
    }

    public String getSuit() {
        throw new UnsupportedOperationException("Write PokerCard.getSuit");
    }

    @Override
    public String toString() {
        throw new UnsupportedOperationException("Write PokerCard.toString");
    }
}
