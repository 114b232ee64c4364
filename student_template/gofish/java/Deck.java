// Add the constant and the fields, and replace each throw with your own code. See TASK.md.
public class Deck {
    public Deck() {
        throw new UnsupportedOperationException("Write the Deck constructor");
    }

    public void addToEnd(int rank, int suit) {
        throw new UnsupportedOperationException("Write Deck.addToEnd");
    }

    public int getSize() {
        throw new UnsupportedOperationException("Write Deck.getSize");
    }

    public Card get(int index) {
        throw new UnsupportedOperationException("Write Deck.get");
    }

    public void remove(int index) {
        throw new UnsupportedOperationException("Write Deck.remove");
    }

    public void insert(int rank, int suit, int index) {
        throw new UnsupportedOperationException("Write Deck.insert");
    }

    public Card deal() {
        throw new UnsupportedOperationException("Write Deck.deal");
    }

    public void shuffle() {
        throw new UnsupportedOperationException("Write Deck.shuffle");
    }

    public boolean containsDuplicates() {
        throw new UnsupportedOperationException("Write Deck.containsDuplicates");
    }

    @Override
    public String toString() {
        throw new UnsupportedOperationException("Write Deck.toString");
    }
}
