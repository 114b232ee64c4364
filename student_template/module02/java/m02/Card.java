package m02;

// Replace each throw with your own code, and add the doc comments. See TASK.md.
public abstract class Card implements Comparable<Card> {
    private int value;

    public Card(int v) {
        throw new UnsupportedOperationException("Write the Card constructor");
    }

    public int getValue() {
        throw new UnsupportedOperationException("Write Card.getValue");
    }

    public void play(Card topCard) {
        throw new UnsupportedOperationException("Write Card.play");
    }

    @Override
    public int compareTo(Card other) {
        throw new UnsupportedOperationException("Write Card.compareTo");
    }

    @Override
    public boolean equals(Object other) {
        throw new UnsupportedOperationException("Write Card.equals");
    }

    // Equal objects need equal hash codes. This method is finished, so leave it as it is.
    @Override
    public int hashCode() {
        return getValue();
    }

    @Override
    public String toString() {
        throw new UnsupportedOperationException("Write Card.toString");
    }
}
