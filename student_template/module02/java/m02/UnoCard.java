package m02;

// Replace each throw with your own code, and add the doc comments. See TASK.md.
public class UnoCard extends Card {
    private String color;

    public UnoCard(int v, String c) {
        super(0); // Change this: 0 is only here so that the file compiles.
        throw new UnsupportedOperationException("Write the UnoCard constructor");
    }

    public String getColor() {
        throw new UnsupportedOperationException("Write UnoCard.getColor");
    }

    @Override
    public void play(Card topCard) {
        throw new UnsupportedOperationException("Write UnoCard.play");
    }

    @Override
    public String toString() {
        throw new UnsupportedOperationException("Write UnoCard.toString");
    }
}
