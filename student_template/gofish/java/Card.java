// Add the constants and the fields, and replace each throw with your own code. See TASK.md.
public class Card {
    public Card(int rank, int suit) {
        throw new UnsupportedOperationException("Write the Card constructor");
    }

    public int getRank() {
        throw new UnsupportedOperationException("Write Card.getRank");
    }

    public int getSuit() {
        throw new UnsupportedOperationException("Write Card.getSuit");
    }

    public Card getNext() {
        throw new UnsupportedOperationException("Write Card.getNext");
    }

    public void setNext(Card next) {
        throw new UnsupportedOperationException("Write Card.setNext");
    }

    @Override
    public boolean equals(Object other) {
        throw new UnsupportedOperationException("Write Card.equals");
    }

    // Equal objects need equal hash codes. This method is finished, so leave it as it is.
    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        throw new UnsupportedOperationException("Write Card.toString");
    }
}
