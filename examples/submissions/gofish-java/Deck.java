import acm.util.*;
import java.util.ArrayList;

public class Deck {
    public static final int MAX_CARDS = 52;

    private Card first;
    private int size;
    private RandomGenerator rgen = RandomGenerator.getInstance();

    public Deck() {
        for (int s = Card.SPADES; s <= Card.CLUBS; s++) {
            for (int r = Card.ACE; r <= Card.KING; r++) {
                addToEnd(r, s);
            }
        }
    }

    public void addToEnd(int rank, int suit) {
        if (size == MAX_CARDS) {
            return;
        }
        Card c = new Card(rank, suit);
        if (first == null) {
            first = c;
        } else {
            Card temp = first;
            while (temp.getNext() != null) {
                temp = temp.getNext();
            }
            temp.setNext(c);
        }
        size++;
    }

    public int getSize() {
        return size;
    }

    public Card get(int index) {
        Card temp = first;
        for (int i = 0; i < index; i++) {
            temp = temp.getNext();
        }
        return temp;
    }

    public void remove(int index) {
        if (index == 0) {
            first = first.getNext();
            return;
        }
        Card before = get(index - 1);
        before.setNext(before.getNext().getNext());
        size--;
    }

    public void insert(int rank, int suit, int index) {
        Card c = new Card(rank, suit);
        if (index == 0) {
            c.setNext(first);
            first = c;
        } else {
            Card before = get(index - 1);
            c.setNext(before.getNext())
            before.setNext(c);
        }
        size++;
    }

    public Card deal() {
        Card top = first;
        first = first.getNext();
        size--;
        return top;
    }

    // take all the cards out and put them back in a random order
    public void shuffle() {
        ArrayList<Card> pile = new ArrayList<Card>();
        while (first != null) {
            pile.add(deal());
        }
        while (pile.size() > 0) {
            Card c = pile.remove(rgen.nextInt(0, pile.size() - 1));
            addToEnd(c.getRank(), c.getSuit());
        }
    }

    public boolean containsDuplicates() {
        for (int i = 0; i < size; i++) {
            for (int j = i + 1; j < size; j++) {
                if (get(i).equals(get(j))) {
                    return true;
                }
            }
        }
        return false;
    }

    public String toString() {
        String s = "";
        for (Card temp = first; temp != null; temp = temp.getNext()) {
            s = s + temp + " ";
        }
        return s;
    }
}
