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

    @Override
    public int hashCode() {
        throw new UnsupportedOperationException("Write Card.hashCode");
    }

    @Override
    public String toString() {
        throw new UnsupportedOperationException("Write Card.toString");
    }
}
